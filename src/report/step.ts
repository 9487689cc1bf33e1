import type { ScenarioFailure } from '../scenario/model.ts';
import { missLines } from '../text/miss.ts';
import { stackLines, stepLines, type Colors } from '../text/step.ts';
import type { ShownStep } from '../trace/entries.ts';
import type { Step } from '../trace/step.ts';
import { printable } from '../values/format.ts';

/** A step's source tree, and then each check of a scenario that failed there. */
export function* shownStepLines(shown: ShownStep, colors: Colors, mostChanges: number): Generator<string> {
  yield* stepLines(shown, { colors, mostChanges });
  yield* unmetLines(shown.step, colors);
}

export function unmetLines({ unmet = [] }: Step, colors: Colors): string[] {
  return unmet.flatMap((each) => missLines({ ...each, message: `${each.file}:${each.line}: ${each.message}` }, colors));
}

/** A scenario's failed check, with its place in the scenario and any in the game's code. */
export function scenarioFailureLines(failure: ScenarioFailure, colors: Colors): string[] {
  const [first, ...rest] = missLines(failure, colors);
  const source = stackLines({ ...failure.source, ...(failure.stack && { stack: failure.stack }) });
  return [`${colors.cyan(`${printable(failure.file)}:${failure.line}`)}: ${first}`, ...rest, ...source];
}
