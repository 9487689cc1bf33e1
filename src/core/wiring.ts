import { isObject, type Fields } from '../values/kind.ts';
import { didYouMean } from '../values/suggest.ts';
import type { Tagged } from '../values/tagged.ts';
import { copierAt, type Copier } from './copiers.ts';
import type { Layout } from './effect-log.ts';
import { VeraError } from './errors.ts';
import type { AnyTypes, CommandSchema, Game, QueryContext } from './game.ts';
import type { Rng } from './rng.ts';

/** A rule or a reaction. What it returns is unchecked. */
export interface Decider {
  kind: 'rule' | 'reaction';
  name: string;
  run: (input: Tagged, ctx: QueryContext, rng: Rng) => unknown;
  schema: CommandSchema | undefined;
  /** Shared by all the trace entries of a rule. */
  source: { kind: 'rule'; name: string };
  /** By the types that it has returned. */
  outlets: Map<string, Outlet>;
}

/** All that hangs on one effect type. */
export interface EffectWiring {
  type: string;
  apply: (state: Fields, effect: Tagged) => unknown;
  reactions: Decider[];
  /** The derives that name this type in `on`. */
  derives: string[];
  copy: Copier;
}

/** The effects of one type that come from one rule or reaction. */
export interface Outlet {
  from: Decider;
  wiring: EffectWiring;
  /** That of the last one that held only atoms. */
  layout: Layout | undefined;
}

/** A game's tables, checked once and keyed so that `constructor` is a type like any other. */
export interface Wiring {
  rules: Map<string, Decider>;
  effects: Map<string, EffectWiring>;
}

const REQUIRED = ['setup', 'rules', 'apply'];
const FUNCTIONS = ['setup', 'turn', 'moves', 'view'];
const KEYS = [
  ...FUNCTIONS,
  'name',
  'rules',
  'apply',
  'reactions',
  'derives',
  'invariants',
  'schemas',
  'classes',
  'limits',
  'intended',
];

export function wire(game: Game<AnyTypes>): Wiring {
  if (!isObject(game)) invalid('A game is an object with name, setup, rules and apply.');
  const parts = game as unknown as Fields;
  for (const key of Object.keys(game)) {
    const meant = KEYS.includes(key)
      ? ''
      : didYouMean(
          key,
          KEYS.filter((known) => !(known in game)),
        );
    if (meant) invalid(`The game has an unknown key "${key}".${meant}`);
  }
  for (const key of REQUIRED) if (!parts[key]) invalid(`The game has no "${key}". It needs setup, rules and apply.`);
  for (const key of FUNCTIONS) if (parts[key] !== undefined) callable(parts[key], key);
  functionsOf(game.invariants, 'invariants');
  functionsOf(game.classes, 'classes');
  for (const [name, limit] of Object.entries(game.limits ?? {})) {
    if (!['depth', 'work'].includes(name) || limit < 0)
      invalid(`limits.${name}: the limits are two counts, depth and work.`);
  }

  const rules = new Map<string, Decider>();
  const effects = new Map<string, EffectWiring>();
  for (const [name, run] of functionsOf<Decider['run']>(game.rules, 'rules')) {
    rules.set(name, decider('rule', name, run));
  }
  for (const [type, apply] of functionsOf<EffectWiring['apply']>(game.apply, 'apply')) {
    effects.set(type, effectWiring(type, apply, effects.size));
  }
  for (const [type, schema] of Object.entries(game.schemas ?? {})) {
    callable(schema?.['~standard']?.validate, `schemas.${type}["~standard"].validate`);
    (rules.get(type) ?? unknownCommand(type, rules, '"schemas" names')).schema = schema;
  }
  for (const [type, table] of Object.entries(game.reactions ?? {})) {
    const { reactions } = effects.get(type) ?? unknownEffect(type, effects, '"reactions" names');
    for (const [name, run] of functionsOf<Decider['run']>(table, `reactions["${type}"]`)) {
      reactions.push(decider('reaction', name, run));
    }
  }
  for (const [name, derive] of Object.entries(game.derives ?? {})) {
    callable(derive?.run, `derives.${name}.run`);
    for (const type of derive.on ?? []) {
      (effects.get(type) ?? unknownEffect(type, effects, `derives.${name}.on names`)).derives.push(name);
    }
  }
  return { rules, effects };
}

/** For the first time that `from` returns a type. One with no handler fails in its turn, so that a recording shows it. */
export function openOutlet(from: Decider, type: string, { effects }: Wiring): Outlet {
  const known = effects.get(type);
  const refuse = (): never => unknownEffect(type, effects, `The ${from.kind} ${from.name} returned`);
  const outlet = { from, wiring: known ?? effectWiring(type, refuse, 0), layout: undefined };
  if (known) from.outlets.set(type, outlet);
  return outlet;
}

function effectWiring(type: string, apply: EffectWiring['apply'], index: number): EffectWiring {
  return { type, apply, reactions: [], derives: [], copy: copierAt(index) };
}

function decider(kind: Decider['kind'], name: string, run: Decider['run']): Decider {
  return { kind, name, run, schema: undefined, source: { kind: 'rule', name }, outlets: new Map() };
}

export function unknownCommand(type: string, rules: Wiring['rules'], lead: string): never {
  const hint = didYouMean(type, rules.keys()) || ' Add one to "rules".';
  throw new VeraError('UNKNOWN_COMMAND', `${lead} the command "${type}", which has no rule.${hint}`);
}

function unknownEffect(type: string, effects: Wiring['effects'], lead: string): never {
  const hint = didYouMean(type, effects.keys()) || ' Add one to "apply".';
  throw new VeraError('UNKNOWN_EFFECT', `${lead} the effect "${type}", which has no apply handler.${hint}`);
}

function functionsOf<F>(table: unknown = {}, where: string): [string, F][] {
  if (!isObject(table) || Array.isArray(table)) invalid(`${where} must be an object of named functions.`);
  const entries = Object.entries(table);
  for (const [name, value] of entries) callable(value, `${where}["${name}"]`);
  return entries;
}

function callable(value: unknown, where: string): void {
  if (typeof value !== 'function') invalid(`The game's ${where} must be a function.`);
}

function invalid(message: string): never {
  throw new VeraError('INVALID_GAME', message);
}
