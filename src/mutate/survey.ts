import { listingName, reactionsTo } from '../core/compile.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import type { Call, Step } from '../trace/step.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { valueAt } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';
import { changeableFields } from './fields.ts';
import { keyOf, type Mutant, type Mutation, type MutatedFunction } from './mutant.ts';

/** What one scenario reached on the whole game. */
export interface Survey {
  /** Each of them would make its trace differ. */
  mutants: Mutant[];
  /** The rules that accepted a command. */
  rules: string[];
}

// With two, there is one to put in place of any text.
const TEXTS_KEPT = 2;
// The bundler has laid the code out afresh, and left no comments in such a body.
const DOES_NOTHING = /^[^=]*\)\s*(=>\s*)?(\[\]|\{\s*(return \[\];\s*)?\})$/;

export function survey(game: Game<AnyTypes>, steps: readonly Step[]): Survey {
  const mutants = new Map<string, Mutant>();
  const rules = new Set<string>();
  const add = (target: MutatedFunction, mutation: Mutation): Mutant => {
    const mutant = { ...target, ...mutation };
    return getOrAdd(mutants, keyOf(mutant), () => mutant);
  };

  function addEffect(source: MutatedFunction, effect: Tagged): void {
    add(source, { kind: 'drop', effect: effect.type });
    add(source, { kind: 'double', effect: effect.type });
    for (const field of changeableFields(effect)) {
      const { texts } = add(source, { kind: 'change', effect: effect.type, field, texts: [] }) as { texts: string[] };
      const value = valueAt(effect, field);
      if (typeof value === 'string' && texts.length < TEXTS_KEPT && !texts.includes(value)) texts.push(value);
    }
  }

  for (const { calls, effects, rejected, error } of steps) {
    const known: (MutatedFunction | undefined)[] = [];
    /** Notes that a call gave something, and names its function. */
    const answered = (index: number): MutatedFunction => {
      const call = calls[index]!;
      if (call.kind === 'rule') return { part: 'rule', name: call.name };
      if (!known[index]) {
        const { here, everywhere } = listingsOf(game, call, effects[call.trigger!]!.effect.type);
        add(here, { kind: 'silence' });
        known[index] = everywhere;
      }
      return known[index];
    };
    for (const { effect, call, changes } of effects) {
      addEffect(answered(call!), effect);
      if (changes.length > 0) add({ part: 'handler', name: effect.type }, { kind: 'empty' });
    }
    for (const [index, call] of calls.entries()) {
      if (call.presentation) answered(index);
      if (call.kind !== 'rule') continue;
      if (!error && (index === 0 ? rejected : call.rejected) === undefined) rules.add(call.name);
      if (call.parent !== undefined) add(answered(call.parent), { kind: 'drop-follow-up', command: call.name });
    }
  }
  return { mutants: [...mutants.values()], rules: [...rules] };
}

/** A reaction is silenced under one trigger at a time, but what it returns is one piece of code under all of them. */
function listingsOf(
  game: Game<AnyTypes>,
  { name }: Call,
  type: string,
): Record<'here' | 'everywhere', MutatedFunction> {
  const { trigger, run } = reactionsTo(game, type).find((reaction) => reaction.name === name)!;
  const triggers = Object.keys(game.reactions!).filter((key) => game.reactions![key]?.[name] === run);
  return { here: { part: 'reaction', name, triggers: [trigger] }, everywhere: { part: 'reaction', name, triggers } };
}

/** What a game's tables tell, before any play: a mutant that takes out each function, but for those known to do nothing. */
export function mutantsOfTables({ rules, apply, reactions = {}, intended = {} }: Game<AnyTypes>): Mutant[] {
  const { silent = [], inert = [], unemitted = [], unsent = [], rejected = [] } = intended;
  const acting = (table: object = {}, excused: readonly string[]): string[] =>
    Object.entries(table).flatMap(([name, run]) =>
      excused.includes(name) || DOES_NOTHING.test(String(run)) ? [] : name,
    );
  const silenced = Object.entries(reactions).flatMap(([trigger, table]) =>
    acting(table, silent)
      .filter((name) => !silent.includes(listingName(name, trigger)))
      .map((name): Mutant => ({ part: 'reaction', name, triggers: [trigger], kind: 'silence' })),
  );
  const emptied = acting(apply, [...inert, ...unemitted]).map((name): Mutant => ({
    part: 'handler',
    name,
    kind: 'empty',
  }));
  const rejecting = acting(rules, [...unsent, ...rejected]).map((name): Mutant => ({
    part: 'rule',
    name,
    kind: 'reject',
  }));
  return [...rejecting, ...silenced, ...emptied];
}
