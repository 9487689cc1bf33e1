import type { CodeTarget, SourceLocation, StepDetail } from '../../../src/server/api.ts';
import type { TracePlace } from '../step-links.ts';

/** What the Code pane is to show: one call, or else just a file, at a line. */
export interface Subject {
  target?: CodeTarget | undefined;
  /** With a target, the line to open the call on, if it ran there. */
  at?: SourceLocation | undefined;
}

/** An effect has two calls: the rule or reaction that made it, and the handler that applied it. */
export type EffectSide = 'made' | 'applied';

/** The call that stands for a place in the history. An edit has none, and nor has a command that its schema refused. */
export function targetAt(detail: StepDetail, { effect, call }: TracePlace, side: EffectSide): CodeTarget | undefined {
  const { step, error, calls, effects, firstEffect } = detail;
  const failed = failedTarget(detail);
  if (effect !== undefined && effects[effect - firstEffect]) {
    if (side === 'made') return { made: effect };
    return error?.call === undefined && error?.effect === effect - firstEffect ? failed : { effect };
  }
  if (call !== undefined && calls[call]) return call === error?.call ? failed : { step, call };
  return failed ?? (calls.length > 0 ? { step, call: 0 } : undefined);
}

/** Nothing for a step that did not fail, or that failed outside any call, as in an invariant. */
export function failedTarget({ step, error, command }: StepDetail): CodeTarget | undefined {
  const inCall = error && (error.call !== undefined || error.effect !== undefined || error.code === 'TIMEOUT');
  return inCall && command ? { failed: step } : undefined;
}

export function sameLine(a: SourceLocation, b: SourceLocation): boolean {
  return a.file === b.file && a.line === b.line;
}
