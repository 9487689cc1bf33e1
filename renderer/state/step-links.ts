import type { BranchInfo, Cursor, GameLocations, SourceLocation, StepDetail } from '../../src/server/api.ts';
import { causesOf, type CauseLink } from '../../src/trace/causes.ts';

/** A moment, or one run of a rule or reaction: an index into the step's calls. */
export interface TracePlace extends Cursor {
  call?: number;
}

function linkOf(detail: StepDetail, { effect, call }: TracePlace): CauseLink {
  return effect === undefined ? { call } : { effect: effect - detail.firstEffect };
}

export function placeOf({ step, firstEffect }: StepDetail, { effect, call }: CauseLink): TracePlace {
  if (effect !== undefined) return { step, effect: firstEffect + effect };
  return call === undefined ? { step } : { step, call };
}

/**
 * The effect that triggered this one; for a rule's own effect, the rule; for the first rule, its command; and for a
 * restore, the step that it went to.
 */
export function causeOf(detail: StepDetail, place: TracePlace): TracePlace {
  if (detail.restoredTo !== undefined) return { step: detail.restoredTo };
  const [own, next] = causesOf(detail, linkOf(detail, place));
  const fromRule = own?.effect !== undefined && next?.effect === undefined;
  return placeOf(detail, fromRule ? { call: own.call } : (next ?? {}));
}

/** The first effect that the selection led to. */
export function consequenceOf(detail: StepDetail, place: TracePlace): TracePlace | undefined {
  const from = linkOf(detail, place);
  // The whole chain, as a reaction may lead to an effect only through a follow-up.
  const effect = detail.effects.findIndex(({ call }) => {
    if (from.effect === undefined && from.call === undefined) return true;
    const causes = causesOf(detail, { call: call ?? undefined });
    return causes.some((cause) =>
      from.effect === undefined ? cause.call === from.call : cause.effect === from.effect,
    );
  });
  return effect < 0 ? undefined : placeOf(detail, { effect });
}

/** The indexes of the calls that returned something: an effect, a cue or a follow-up. */
export function answeringCalls({ calls, effects }: StepDetail): Set<number | null | undefined> {
  return new Set([
    ...effects.map(({ call }) => call),
    ...calls.flatMap((call, index) => [call.presentation && index, call.kind === 'rule' ? call.parent : undefined]),
  ]);
}

/** The moment at which a call ran, and so the state that it read. */
export function momentOfCall(detail: StepDetail, call: number): Cursor {
  const effect = detail.effects.findLastIndex((record) => record.call !== null && record.call < call);
  return effect < 0 ? { step: detail.step - 1 } : placeOf(detail, { effect });
}

export function locationOfCall(
  locations: GameLocations | undefined,
  detail: StepDetail,
  index: number,
): SourceLocation | undefined {
  const call = detail.calls[index];
  if (call?.kind !== 'reaction') return call && locations?.rules.get(call.name);
  const trigger = detail.effects[call.trigger ?? -1];
  return trigger && locations?.reactions.get(trigger.effect.type)?.get(call.name);
}

/** The branch that holds the run which printed a line, unless that has been removed. */
export function branchOfRun(branches: readonly BranchInfo[], run: number | undefined): BranchInfo | undefined {
  return branches.find(({ runs }) => runs.includes(run!));
}

/** Negative where `a` comes first. A step's own cursor stands after all of its effects. */
export function compareCursors(a: Cursor, b: Cursor): number {
  return a.step - b.step || (a.effect ?? Number.MAX_SAFE_INTEGER) - (b.effect ?? Number.MAX_SAFE_INTEGER);
}

/** Where a call is in another run of its step: the call of the same function that has as many such calls before it. */
export function sameCall(was: StepDetail, call: number, now: StepDetail): number | undefined {
  const { kind, name } = was.calls[call] ?? {};
  const alike = ({ calls }: StepDetail): number[] =>
    calls.flatMap((each, index) => (each.kind === kind && each.name === name ? index : []));
  return alike(now)[alike(was).indexOf(call)];
}
