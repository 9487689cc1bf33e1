import { reactionsTo } from '../core/compile.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import { formatValue } from '../values/format.ts';
import type { EffectPattern } from '../match/match-effects.ts';
import { didYouMean } from '../values/suggest.ts';

type Problems = Record<'effect' | 'from' | 'causedBy', string | undefined>;

/** What is wrong with a name that is given and is not one of `names`. */
export function unknownName(name: unknown, names: string[], what: string): string | undefined {
  if (name === undefined || names.includes(name as string)) return undefined;
  const hint = didYouMean(String(name), names) || ` It has ${formatValue(names, 200)}.`;
  return `The game has no ${what} ${formatValue(name)}.${hint}`;
}

/** For each part of a pattern, why this game could never match it, if that is so. */
export function nameProblems({ effect, from, causedBy }: EffectPattern, game: Game<AnyTypes>): Problems {
  const effects = Object.keys(game.apply);
  const answering = (type: string): string[] => reactionsTo(game, type).map(({ name }) => name);
  const reactions = Object.values(game.reactions ?? {}).flatMap((table) => Object.keys(table ?? {}));
  const sources = new Set([...Object.keys(game.rules), ...reactions]);
  const cause = causedBy?.type as string | undefined;
  const problems = {
    effect: unknownName(effect.type, effects, 'effect type'),
    from: unknownName(from, [...sources], 'rule or reaction'),
    causedBy: unknownName(cause, effects, 'effect type'),
  };
  if (from && cause && !problems.from && !problems.causedBy && !answering(cause).includes(from)) {
    const triggers = effects.filter((type) => answering(type).includes(from));
    const truth = triggers.length > 0 ? `it reacts to ${triggers.join(' and ')}` : 'it is a rule';
    problems.causedBy = `Nothing from ${from} can be caused by ${cause}: ${truth}. "causedBy" is the direct trigger.`;
  }
  return problems;
}
