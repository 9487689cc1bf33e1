/** An effect and the call that returned it, or a rule that returned a follow-up. Both are indexes into one step. */
export interface Link {
  effect?: number | undefined;
  call?: number | undefined;
}

/** As much of a step as says what led to what. */
interface Cascade {
  calls: readonly ({ kind: 'rule'; parent?: number } | { kind: 'reaction'; trigger: number | null })[];
  effects: readonly { call: number | null }[];
}

/** The effect that a call answered, if it was a reaction. */
export function triggerOf({ calls }: Cascade, call: number | null | undefined): number | undefined {
  const source = calls[call ?? -1];
  return source?.kind === 'reaction' ? (source.trigger ?? undefined) : undefined;
}

/** An effect or a call and all that led to it, nearest first: reactions' triggers, and then the rules of follow-ups. */
export function causesOf(step: Cascade, start: Link): Link[] {
  const chain: Link[] = [];
  let { effect, call } = start;
  while (effect !== undefined || call !== undefined) {
    if (effect !== undefined) call = step.effects[effect]?.call ?? undefined;
    chain.push({ effect, call });
    const source = step.calls[call ?? -1];
    effect = triggerOf(step, call);
    call = source?.kind === 'rule' ? source.parent : undefined;
  }
  return chain;
}
