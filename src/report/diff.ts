import type { TraceDiff } from '../queries/answers.ts';
import { changeLines, stepLines } from '../text/step.ts';
import { printable } from '../values/format.ts';
import { counted } from '../values/plural.ts';
import type { Style } from './style.ts';

/** How many differences are listed after the first, unless all are asked for. */
export const DIFFERENCES_LISTED = 20;

/** The first divergence, both source trees and the difference in state, and then a line for each later one. */
export function* diffLines(answer: TraceDiff, names: string[], { colors, option }: Style): Generator<string> {
  if (answer.same)
    return yield `The traces are the same: ${counted(answer.steps, 'step')}, ${counted(answer.effects, 'effect')}.`;
  const { step, summary, sides, state, later, more, onlyNext } = answer;
  yield colors.bold(step === 0 ? 'The traces differ from the start.' : `The traces first differ at step ${step}.`);
  yield summary;
  for (const [side, placed] of sides.entries()) {
    if (!placed) continue;
    yield `\n${colors.bold(side === 0 ? 'First' : 'Second')}: ${printable(names[side]!)}`;
    yield* stepLines(placed, { colors });
  }
  yield state.length > 0 ? '\nState, from the first to the second:' : '\nThe states are the same at that point.';
  for (const line of changeLines(state, { colors })) yield `  ${line}`;
  // Where one run has ended, there are no later steps to compare.
  if (!later || answer.kind === 'length') return;
  yield later.length > 0
    ? '\nLater differences, by step in the first and in the second:'
    : `\n${onlyNext ? `The next ${counted(onlyNext, 'step')}` : 'All later steps'} play the same.`;
  for (const { first, second, summary } of later)
    yield `  ${colors.bold(`${first ?? '-'} / ${second ?? '-'}`)}  ${summary}`;
  if (onlyNext) yield `  Only ${counted(onlyNext, 'later step')} were compared. ${option('all')} compares every one.`;
  if (more) yield `  There are more. ${option('all')} lists every one.`;
}
