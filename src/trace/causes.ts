// What led to what within one step: upwards as a cause chain, and downwards as a source tree.

/** An effect or a call, as an index into its step. In a cause chain, an effect comes with the call that returned it. */
export interface CauseLink {
  effect?: number | undefined;
  call?: number | undefined;
}

/** As much of a step as says what led to what. */
interface Cascade {
  calls: readonly ({ kind: 'rule'; parent?: number } | { kind: 'reaction'; trigger: number | null })[];
  effects: readonly { call: number | null }[];
}

/** An effect or a call, with what it led to directly. The root, which stands for the step, is neither. */
export interface SourceNode extends CauseLink {
  children: SourceNode[];
}

/** An effect's call, a reaction's trigger, or the rule or reaction that returned a follow-up. Empty at the top. */
export function parentOf({ calls, effects }: Cascade, { effect, call }: CauseLink): CauseLink {
  if (effect !== undefined) return { call: effects[effect]?.call ?? undefined };
  const made = calls[call ?? -1];
  return made?.kind === 'reaction' ? { effect: made.trigger ?? undefined } : { call: made?.parent };
}

/** An effect or a call and all that led to it, nearest first. */
export function causesOf(step: Cascade, start: CauseLink): CauseLink[] {
  const chain: CauseLink[] = [];
  let { effect, call } = start;
  while (effect !== undefined || call !== undefined) {
    if (effect !== undefined) call = parentOf(step, { effect }).call;
    chain.push({ effect, call });
    ({ effect, call } = parentOf(step, { call }));
  }
  return chain;
}

/** The effects and calls that are `wanted`, and all that led to them. A call's effects come before its follow-ups. */
export function sourceTree(step: Cascade, wanted: (link: CauseLink) => boolean = () => true): SourceNode {
  const root: SourceNode = { children: [] };
  const effects = step.effects.map((_, effect): SourceNode => ({ effect, children: [] }));
  const calls = step.calls.map((_, call): SourceNode => ({ call, children: [] }));
  const above = (node: SourceNode): SourceNode => {
    const { effect = -1, call = -1 } = parentOf(step, node);
    return effects[effect] ?? calls[call] ?? root;
  };
  const all = [...effects, ...calls];
  const kept = new Set([root]);
  for (const each of all.filter(wanted)) for (let node = each; !kept.has(node); node = above(node)) kept.add(node);
  for (const node of all) if (kept.has(node)) above(node).children.push(node);
  return root;
}
