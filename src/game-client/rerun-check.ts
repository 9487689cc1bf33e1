import { compareStepsFrom } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { decodeStep } from '../trace/read.ts';
import type { Step, StepError } from '../trace/step.ts';

/** What a difference calls the recorded step and the one that was run again. */
export const RUNS = ['the trace', "today's run"] as const;

/** As `divergenceOfLine`, for a step that ran on a stepping bundle, which hangs and words its errors a little differently. */
export function differenceFrom(history: History, number: number, line: string): string | undefined {
  if (line === history.line(number)) return undefined;
  let recorded = history.step(number);
  const played = decodeStep(line);
  if (recorded.error?.code === 'TIMEOUT' && played.error?.code === 'TIMEOUT') {
    // A hang that took its process down left nothing to compare with.
    if (recorded.calls.length === 0) return undefined;
    recorded = withoutLastRolls(recorded);
  }
  if (recorded.error && played.error && differOnlyInQuotedCode(recorded.error, played.error))
    played.error = recorded.error;
  return compareStepsFrom(() => history.stateAt({ step: number - 1 }), recorded, played, RUNS)?.summary;
}

function withoutLastRolls(step: Step): Step {
  const calls = step.calls.map(({ rolls, ...call }, i) =>
    rolls && i !== step.error!.call ? { ...call, rolls } : call,
  );
  return { ...step, calls };
}

/** V8 quotes the bundle's text in these messages, and that differs once it has hooks. */
function differOnlyInQuotedCode(a: StepError, b: StepError): boolean {
  const quotesCode =
    /^(TypeError|ReferenceError): .*(is not (a function|a constructor|iterable)|destructure|before initialization)/;
  const [first, second] = [a, b].map(({ message }) => quotesCode.exec(message)?.slice(1).join());
  return first !== undefined && first === second && a.call === b.call && a.effect === b.effect;
}
