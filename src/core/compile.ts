import { isObject, type Fields } from '../values/kind.ts';
import { isIndex } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';
import { domainOf, type Tagged } from '../values/tagged.ts';
import { VeraError } from './errors.ts';
import type { AnyTypes, CommandSchema, Game, QueryContext } from './game.ts';
import type { Rng } from './rng.ts';

/** A rule or a reaction. What it returns is unchecked. */
export interface Handler {
  kind: 'rule' | 'reaction';
  name: string;
  run: (input: Tagged, ctx: QueryContext, rng: Rng) => unknown;
  schema: CommandSchema | undefined;
}

/** All that hangs on one effect type. */
export interface EffectHandler {
  type: string;
  apply: (state: Fields, effect: Tagged) => unknown;
  reactions: Handler[];
  /** For each of the game's derives in turn, whether this type can change it. */
  derives: boolean[];
}

/** A game's tables, checked once and keyed so that `constructor` is a type like any other. */
export interface CompiledGame {
  rules: Map<string, Handler>;
  effects: Map<string, EffectHandler>;
}

const REQUIRED = ['setup', 'rules', 'apply'];
const FUNCTIONS = ['setup', 'turn', 'moves', 'label', 'view', 'outcome', 'migrate'];
const TABLES = ['rules', 'apply', 'reactions', 'derives', 'invariants', 'schemas', 'classes', 'limits', 'intended'];
export const GAME_KEYS = [...FUNCTIONS, ...TABLES, 'name', 'version', 'sharedObjects'];

/** Whether a key of `reactions` or an item of `on`, which is an effect type or `Domain.*`, covers an effect type. */
export function covers(trigger: string, type: string): boolean {
  return trigger === type || trigger === `${domainOf(type)}.*`;
}

/** The reactions to an effect type in the order in which they run, each with the key that it is listed under. */
export function reactionsTo(
  game: Game<AnyTypes>,
  type: string,
): { trigger: string; name: string; run: Handler['run'] }[] {
  const tables = new Map(Object.entries(game.reactions ?? {}));
  return [...new Set([type, `${domainOf(type)}.*`])].flatMap((trigger) =>
    functionsOf<Handler['run']>(tables.get(trigger), `reactions["${trigger}"]`).map(([name, run]) => ({
      trigger,
      name,
      run,
    })),
  );
}

export function compileGame(game: Game<AnyTypes>): CompiledGame {
  if (!isObject(game)) invalid('A game is an object with name, setup, rules and apply.');
  const parts = game as unknown as Fields;
  const absent = GAME_KEYS.filter((key) => !(key in game));
  for (const key of Object.keys(game)) {
    const meant = !GAME_KEYS.includes(key) && didYouMean(key, absent);
    if (meant) invalid(`The game has an unknown key "${key}".${meant}`);
  }
  for (const key of REQUIRED) if (!parts[key]) invalid(`The game has no "${key}". It needs setup, rules and apply.`);
  for (const key of FUNCTIONS) if (parts[key] !== undefined) callable(parts[key], key);
  for (const key of ['reactions', 'derives', 'schemas']) if (parts[key]) assertTable(parts[key], key);
  if (game.version !== undefined && !(isIndex(game.version, Infinity) && game.version > 0)) {
    invalid(`The game's version must be a whole number from 1.`);
  }
  functionsOf(game.invariants, 'invariants');
  functionsOf(game.classes, 'classes');
  for (const [name, limit] of Object.entries(game.limits ?? {})) {
    if (!['depth', 'work'].includes(name) || limit < 0)
      invalid(`limits.${name}: the limits are two counts, depth and work.`);
  }

  const derives = Object.entries(game.derives ?? {});
  const rules = new Map<string, Handler>();
  const effects = new Map<string, EffectHandler>();
  for (const [name, run] of functionsOf<Handler['run']>(game.rules, 'rules')) {
    rules.set(name, { kind: 'rule', name, run, schema: undefined });
  }
  for (const [name, derive] of derives) callable(derive?.run, `derives.${name}.run`);
  for (const [type, apply] of functionsOf<EffectHandler['apply']>(game.apply, 'apply')) {
    effects.set(type, {
      type,
      apply,
      reactions: reactionsTo(game, type).map(({ name, run }) => ({ kind: 'reaction', name, run, schema: undefined })),
      derives: derives.map(([, { on }]) => !on || [...on].some((trigger) => covers(trigger, type))),
    });
  }
  for (const [type, schema] of Object.entries(game.schemas ?? {})) {
    callable(schema?.['~standard']?.validate, `schemas.${type}["~standard"].validate`);
    (rules.get(type) ?? unknownCommand(type, rules, '"schemas" names')).schema = schema;
  }
  const assertKnown = (triggers: readonly string[], lead: string): void => {
    for (const trigger of triggers) {
      if (!effects.has(trigger) && ![...effects.keys()].some((type) => covers(trigger, type))) {
        unknownEffect(trigger, effects, lead);
      }
    }
  };
  assertKnown(Object.keys(game.reactions ?? {}), '"reactions" names');
  for (const [name, { on = [] }] of derives) assertKnown(on, `derives.${name}.on names`);
  return { rules, effects };
}

/** For a type that has no handler. It fails in its turn, so that a recording shows it. */
export function missingHandler(type: string, { kind, name }: Handler, { effects }: CompiledGame): EffectHandler {
  return {
    type,
    apply: () => unknownEffect(type, effects, `The ${kind} ${name} returned`),
    reactions: [],
    derives: [],
  };
}

export function unknownCommand(type: string, rules: CompiledGame['rules'], lead: string): never {
  const hint = didYouMean(type, rules.keys()) || ' Add one to "rules".';
  throw new VeraError('UNKNOWN_COMMAND', `${lead} the command "${type}", which has no rule.${hint}`);
}

function unknownEffect(type: string, effects: CompiledGame['effects'], lead: string): never {
  const types = [...effects.keys()];
  const meant = String(type).endsWith('*') ? types.map((each) => `${domainOf(each)}.*`) : types;
  const hint = didYouMean(type, meant) || ' Add one to "apply".';
  throw new VeraError('UNKNOWN_EFFECT', `${lead} the effect "${type}", which has no apply handler.${hint}`);
}

function functionsOf<F>(table: unknown = {}, where: string): [string, F][] {
  assertTable(table, where);
  const entries = Object.entries(table);
  for (const [name, value] of entries) callable(value, `${where}["${name}"]`);
  return entries;
}

/** Only a table's own fields are read, so a Map, or a class with methods, would count as empty. */
function assertTable(table: unknown, where: string): asserts table is object {
  if (!isObject(table) || inheritsMembers(table))
    invalid(`The game's ${where} must be a plain object, with a field for each entry: { name: … }.`);
}

function inheritsMembers(object: object): boolean {
  const prototype = Object.getPrototypeOf(object) as object | null;
  if (!prototype || prototype === Object.prototype) return false;
  return Reflect.ownKeys(prototype).some((key) => key !== 'constructor') || inheritsMembers(prototype);
}

function callable(value: unknown, where: string): void {
  if (typeof value !== 'function') invalid(`The game's ${where} must be a function.`);
}

function invalid(message: string): never {
  throw new VeraError('INVALID_GAME', message);
}

/** How `intended.silent` names a reaction under one of its triggers. */
export function listingName(reaction: string, trigger: string): string {
  return `${reaction} under ${trigger}`;
}
