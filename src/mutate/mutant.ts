// A mutant is the game, broken in one way. Its code is not edited: one of its functions is wrapped or replaced, so
// nothing is built again. Each scenario is first played on the whole game, and its steps tell which mutants it reaches
// (survey.ts). Each mutant is then played on those scenarios until one fails (mutate.ts). One that they all pass is
// missed, unless nothing that a scenario could check came out differently (difference.ts).
import { formatPath } from '../values/path.ts';

/** The function that is broken. A handler's name is its effect type. */
export interface MutatedFunction {
  part: 'rule' | 'reaction' | 'handler';
  name: string;
  /** For a reaction: the keys of `reactions` under which it is broken. */
  triggers?: string[];
}

export type Mutation =
  | { kind: 'drop' | 'double'; effect: string }
  /** `texts` are values that the field was seen to have, to put in place of one another. */
  | { kind: 'change'; effect: string; field: string[]; texts: string[] }
  | { kind: 'drop-follow-up'; command: string }
  /** Only for a rule that no scenario gets to accept a command, as what it would return is not known. */
  | { kind: 'reject' }
  | { kind: 'silence' }
  | { kind: 'empty' };

export type Mutant = MutatedFunction & Mutation;

/** The same for one mutant, whichever scenario it was found in. */
export function keyOf(mutant: Mutant): string {
  const { part, name, triggers, kind } = mutant;
  return JSON.stringify([part, name, triggers, kind, subjectOf(mutant), kind === 'change' && mutant.field]);
}

/** The type of the effect or follow-up that is tampered with. */
export function subjectOf(mutation: Mutation): string | undefined {
  return 'effect' in mutation ? mutation.effect : 'command' in mutation ? mutation.command : undefined;
}

/** What was done, as in `drop Combat.Kill` or `change amount of Player.Heal`. */
export function describeMutant(mutant: Mutant): string {
  switch (mutant.kind) {
    case 'drop':
    case 'double':
      return `${mutant.kind} ${mutant.effect}`;
    case 'change':
      return `change ${formatPath(mutant.field)} of ${mutant.effect}`;
    case 'drop-follow-up':
      return `drop the follow-up ${mutant.command}`;
    case 'reject':
      return 'reject what it would accept';
    case 'silence':
      return `silence it on ${mutant.triggers!.join(' and ')}`;
    case 'empty':
      return 'empty it';
  }
}
