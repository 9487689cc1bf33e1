import type { Run } from '../scenario/model.ts';
import { changesOf, cuesOf } from '../trace/entries.ts';
import type { Step } from '../trace/step.ts';
import { contrastValues, whereText } from '../values/contrast.ts';
import { diff } from '../values/diff.ts';
import { Draft } from '../values/draft.ts';
import { equal, identical } from '../values/equal.ts';
import { formatValue } from '../values/format.ts';
import { formatPath, type Path } from '../values/path.ts';

/** What a mutant got wrong in a run that passed all the same. */
export interface Difference {
  /** Counted from 0. */
  step: number;
  /** As in `player.xp is 26, not 25`. */
  text: string;
}

/**
 * The first step after which a player could tell two runs of one scenario apart: by the state, the presentation, or how
 * the command ended. Effects that leave all those the same are no difference, nor is the order of an object's keys.
 */
export function firstDifference(right: Run, wrong: Run): Difference | undefined {
  // Both begin with the same objects, so that comparing them passes over all that neither wrote.
  const [expected, actual] = [new Draft(right.header!.state), new Draft(right.header!.state)];
  for (const [step, a] of right.steps.entries()) {
    const b = wrong.steps[step]!;
    const [ours, theirs] = [a.error ? [] : changesOf(a), b.error ? [] : changesOf(b)];
    for (const change of ours) expected.apply(change);
    for (const change of theirs) actual.apply(change);
    const text =
      contrast('the command', endingOf(a), endingOf(b)) ??
      (identical(ours, theirs) ? undefined : differenceIn([], expected.root, actual.root)) ??
      differenceIn(['presentation'], cuesOf(a), cuesOf(b));
    if (text) return { step, text };
  }
  return undefined;
}

function endingOf({ error, rejected }: Step): unknown {
  return error ? { error: error.code } : rejected === undefined ? 'accepted' : { rejected };
}

/** The first place inside two values at which they differ. */
function differenceIn(root: Path, expected: unknown, actual: unknown): string | undefined {
  if (equal(expected, actual)) return undefined;
  const { op, path, before, after } = diff(expected, actual)[0]!;
  const name = formatPath([...root, ...path]) || 'the state';
  if (op === 'insert') return `there is an extra ${name}: ${formatValue(after)}`;
  if (op === 'remove') return `${name} is missing: ${formatValue(before)}`;
  return contrast(name, before, after) ?? `${name} differs`;
}

function contrast(name: string, expected: unknown, actual: unknown): string | undefined {
  if (equal(expected, actual)) return undefined;
  const sides = contrastValues(expected, actual);
  return `${name} is ${sides.second}, not ${sides.first}${whereText(sides)}`;
}
