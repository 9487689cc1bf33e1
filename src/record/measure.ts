import { mapChildren, ownValue, shallowCopy } from '../core/checked/containers.ts';
import type { Touch } from '../core/checked/touch.ts';
import type { Change } from '../values/change.ts';
import { Differ, MOST_SHIFTS } from '../values/diff.ts';
import { isObject } from '../values/kind.ts';
import { entriesOf, MISSING, type PathKey } from '../values/path.ts';

/** The net changes of one effect, from its journal. The cost follows what was written, not the size of the state. */
export function measure(touches: readonly Touch[]): Change[] {
  if (touches.length === 0) return [];
  const measurer = new Measurer(touches);
  measurer.walk(touches[0]!);
  return measurer.changes;
}

class Measurer extends Differ {
  private readonly touches: readonly Touch[];
  private byTarget: Map<unknown, Touch> | undefined;
  private pasts: Map<unknown, unknown> | undefined;

  constructor(touches: readonly Touch[]) {
    super();
    this.touches = touches;
  }

  walk(touch: Touch): void {
    const { node, old, children, splice } = touch;
    if (splice && (node.kind === 'typed' || !children)) return this.spliced(touch);
    if (splice || node.kind === 'date' || this.needsWhole(touch))
      return this.values(this.past(node.target), node.target);
    if (old) {
      if (node.kind === 'array') this.elements(touch, old);
      else this.keys(touch, old);
    }
    if (!children) return;
    for (const child of children) {
      const key = keyOf(child, touch);
      if (key === MISSING) continue;
      this.path.push(key);
      this.walk(child);
      this.path.pop();
    }
  }

  /** Whether the written keys alone would tell the story badly, or could not tell it. */
  private needsWhole(touch: Touch): boolean {
    const { node, old, children, measure: length, deleted } = touch;
    if (node.kind === 'array') {
      if (!old || old.size < 2) return false;
      const now = (node.target as unknown[]).length;
      if (length - now > MOST_SHIFTS) return true;
      // Hand-written shifting or swapping: elements moved, though by assignment.
      const kept = [...old].filter(([index]) => (index as number) < Math.min(length, now));
      if (kept.length > 0 && now !== length) return true;
      const displaced = new Set(kept.map(([, item]) => item).filter(isObject));
      return kept.some(([index]) => displaced.has(ownValue(node, index) as object));
    }
    if (deleted && deleted.size > MOST_SHIFTS) return true;
    if (node.kind === 'set' && children) return true;
    if (node.kind !== 'map' && node.kind !== 'set') return false;
    for (const key of old?.keys() ?? []) if (isObject(key)) return true;
    return children?.some((child) => isObject(keyOf(child, touch))) ?? false;
  }

  private spliced({ node, splice }: Touch): void {
    const { start, removed, count } = splice!;
    const list = node.target as unknown[];
    if (node.kind === 'typed') for (let i = 0; i < count; i++) this.at(start + i, removed[i], list[start + i]);
    else if (removed.length === 1 && count === 0) this.remove(start, removed[0]);
    else if (removed.length === 0 && count === 1) this.insert(start, list[start]);
    else this.values(this.past(list), list);
  }

  private elements({ node, measure: length }: Touch, old: Map<PathKey, unknown>): void {
    const list = node.target as unknown[];
    const kept = Math.min(length, list.length);
    for (const [index, before] of old)
      if ((index as number) < kept) this.at(index, this.past(before), list[index as number]);
    for (let i = length - 1; i >= kept; i--) this.remove(i, this.past(old.get(i)));
    for (let i = kept; i < list.length; i++) this.insert(i, list[i]);
  }

  private keys({ node, deleted }: Touch, old: Map<PathKey, unknown>): void {
    if (deleted) for (const [key, at] of [...deleted].reverse()) this.remove(key, this.past(old.get(key)), at);
    for (const [key, before] of old)
      this.slot(key, deleted?.has(key) ? MISSING : this.past(before), ownValue(node, key));
  }

  /** A value as it was when the effect began. Parts that were not written are shared with the present. */
  private past(value: unknown): unknown {
    if (!isObject(value)) return value;
    this.origins = this.pasts ??= new Map();
    const touch = (this.byTarget ??= new Map(this.touches.map((each) => [each.node.target, each]))).get(value);
    if (!touch) return value;
    const copy = shallowCopy(touch.node);
    touch.undo(copy);
    if (touch.children) mapChildren(copy, touch.node.kind, (child) => this.past(child));
    this.pasts.set(copy, value);
    return copy;
  }
}

/** The key that has held `child` throughout, or `MISSING` if that key was written, which covers the child too. */
function keyOf({ node: child }: Touch, { node: holder, old }: Touch): PathKey {
  const hint = holder.pathKey(child.key);
  const usable = child.via === holder && typeof hint !== 'symbol';
  if (usable && !old?.has(hint) && ownValue(holder, hint) === child.target) return hint;
  for (const [key, item] of entriesOf(holder.target)) {
    if (key === child.target || (item === child.target && !old?.has(key))) return key;
  }
  return MISSING;
}
