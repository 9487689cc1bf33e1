import type { CallRef, CodeTarget, SourceLocation, StepDetail } from '../../../src/server/api.ts';
import { sameCall, type TracePlace } from '../step-links.ts';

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

/** A call as another run numbers it. `was` and `now` are the selected step in the two runs, and nothing at the start. */
export function callAgain(ref: CallRef, was: StepDetail | undefined, now: StepDetail | undefined): CallRef | undefined {
  const effectAgain = (id: number | undefined): number | undefined => {
    if (!was || !now || id === undefined) return undefined;
    const { type } = was.effects[id - was.firstEffect]?.effect ?? {};
    const alike = ({ effects, firstEffect }: StepDetail): number[] =>
      effects.flatMap(({ effect }, index) => (effect.type === type ? firstEffect + index : []));
    return alike(now)[alike(was).indexOf(id)];
  };
  if ('derive' in ref) {
    const step = Math.max(0, ref.at.step + (now?.step ?? 0) - (was?.step ?? 0));
    return { derive: ref.derive, at: { step, effect: effectAgain(ref.at.effect) } };
  }
  if ('effect' in ref) {
    const effect = effectAgain(ref.effect);
    return effect === undefined ? undefined : { effect };
  }
  const call = was?.step === ref.step && now ? sameCall(was, ref.call, now) : undefined;
  return call === undefined ? undefined : { step: now!.step, call };
}

export function sameLine(a: SourceLocation, b: SourceLocation): boolean {
  return a.file === b.file && a.line === b.line;
}
