import { missLines } from '../text/miss.ts';
import { stepLines, type Colors } from '../text/step.ts';
import type { ShownStep } from '../trace/entries.ts';

/** A step's source tree, and then each check of a scenario that failed there. */
export function* shownStepLines(shown: ShownStep, colors: Colors, mostChanges: number): Generator<string> {
  yield* stepLines(shown, { colors, mostChanges });
  for (const unmet of shown.step.unmet ?? [])
    yield* missLines({ ...unmet, message: `${unmet.file}:${unmet.line}: ${unmet.message}` }, colors);
}
