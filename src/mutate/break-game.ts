import type { Handler } from '../core/compile.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { isTagged } from '../values/tagged.ts';
import { withChangedField } from './fields.ts';
import { subjectOf, type Mutant, type MutatedFunction } from './mutant.ts';

type GameFunction = Handler['run'];

/** A game that differs from `game` by this mutant alone. It keeps no state of its own. */
export function breakGame(game: Game<AnyTypes>, mutant: Mutant): Game<AnyTypes> {
  const { part, name, triggers = [] } = mutant;
  const broken = { [name]: brokenFunction(functionOf(game, mutant) as GameFunction, mutant) } as object;
  if (part === 'handler') return { ...game, apply: { ...game.apply, ...broken } };
  if (part === 'rule') return { ...game, rules: { ...game.rules, ...broken } };
  const tables = triggers.map((trigger) => [trigger, { ...game.reactions![trigger], ...broken }] as const);
  return { ...game, reactions: { ...game.reactions, ...Object.fromEntries(tables) } };
}

export function functionOf(game: Game<AnyTypes>, { part, name, triggers }: MutatedFunction): unknown {
  return (part === 'handler' ? game.apply : part === 'rule' ? game.rules : game.reactions![triggers![0]!]!)[name];
}

function brokenFunction(run: GameFunction, mutant: Mutant): GameFunction {
  if (mutant.kind === 'empty') return () => {};
  if (mutant.kind === 'silence') return () => [];
  if (mutant.kind === 'reject') return () => ({ rejected: 'mutant' });
  const type = subjectOf(mutant);
  const tamper = (item: unknown): unknown[] => {
    if (!isTagged(item) || item.type !== type) return [item];
    if (mutant.kind === 'change') return [withChangedField(item, mutant.field, mutant.texts)];
    return mutant.kind === 'double' ? [item, item] : [];
  };
  const key = mutant.kind === 'drop-follow-up' ? 'commands' : 'effects';
  return (input, ctx, rng) => {
    const output = run(input, ctx, rng);
    if (Array.isArray(output)) return key === 'effects' ? output.flatMap(tamper) : output;
    const list = isObject(output) && (output as Fields)[key];
    return Array.isArray(list) ? { ...(output as Fields), [key]: list.flatMap(tamper) } : output;
  };
}
