import { identical } from '../../values/equal.ts';
import { kindOf, ValueError, type Fields } from '../../values/kind.ts';
import { formatPath, MISSING, type PathKey } from '../../values/path.ts';
import { Derives, type DeriveSlot } from '../derives.ts';
import { VeraError, within } from '../errors.ts';
import type { AnyTypes, Game } from '../game.ts';
import { canCopy } from '../game-data.ts';
import { ownValue } from './containers.ts';
import type { Guard } from './guard.ts';
import { nodeBehind, SHAPE, WHOLE, type Node } from './node.ts';
import type { Touch } from './touch.ts';

type Reads = Map<Node, Set<PathKey>>;

/** A write to something that a derive read, by an effect that its `on` list leaves out. */
interface Suspicion {
  type: string;
  effect: number;
  path: string;
}

/** Derives that run behind the guard, and whose `on` lists are held to what they read. */
export class CheckedDerives extends Derives {
  /** The effect that made a derive stale. */
  blamed: number | undefined;
  private readonly guard: Guard;
  private readonly reads = new Map<DeriveSlot, Reads>();
  private readonly suspects = new Map<DeriveSlot, Suspicion>();

  constructor(game: Game<AnyTypes>, guard: Guard) {
    super(game, guard.root.proxy as Fields);
    this.guard = guard;
  }

  /** Call after `changed`, with the effect's place in its dispatch. */
  written(touches: readonly Touch[], type: string, effect: number): void {
    for (const [slot, reads] of this.reads) {
      if (slot.computedAt < 0 || this.suspects.has(slot)) continue;
      for (const touch of touches) {
        const key = touch.written ? overlap(touch, reads.get(touch.node)) : MISSING;
        if (key === MISSING) continue;
        const path = this.guard.pathOf(touch.node);
        this.suspects.set(slot, { type, effect, path: formatPath(key === WHOLE ? path : [...path, key]) });
        break;
      }
    }
  }

  verifyAll(): void {
    if (this.suspects.size > 0) for (const slot of this.suspects.keys()) this.verify(slot, true);
  }

  protected override read(slot: DeriveSlot): unknown {
    if (this.suspects.size > 0) this.verify(slot, false);
    return super.read(slot);
  }

  /** A write to what was read need not alter the result, so the derive is run again to find out. */
  private verify(slot: DeriveSlot, blame: boolean): void {
    const suspicion = this.suspects.get(slot);
    this.suspects.delete(slot);
    if (!suspicion || slot.computedAt < 0) return;
    const cached = slot.value;
    slot.value = this.compute(slot);
    if (interchangeable(cached, slot.value)) return;
    if (blame) this.blamed = suspicion.effect;
    const { name } = slot;
    const detail = `The derive ${name} went stale: it reads ${suspicion.path}, which ${suspicion.type} changed.`;
    const error = new VeraError('STALE_DERIVE', `${detail} Add "${suspicion.type}" to its "on" list.`);
    this.guard.refusal ??= error;
    throw within([{ kind: 'derive', name }], error);
  }

  protected override compute(slot: DeriveSlot): unknown {
    return this.unobserved(() => {
      this.suspects.delete(slot);
      if (slot.narrowed) {
        const reads: Reads = new Map();
        this.reads.set(slot, reads);
        this.guard.onRead = (node, key) => void (reads.get(node)?.add(key) ?? reads.set(node, new Set([key])));
      }
      return super.compute(slot);
    });
  }

  /** Runs read-only and out of the hearing of whatever is listening to the caller's reads. */
  private unobserved<T>(run: () => T): T {
    const { guard } = this;
    const { onRead, writable } = guard;
    guard.onRead = undefined;
    guard.writable = false;
    try {
      return run();
    } finally {
      guard.onRead = onRead;
      guard.writable = writable;
    }
  }
}

/** Whether an unchecked engine, which keeps `cached`, would play on just as this one will with `fresh`. */
function interchangeable(cached: unknown, fresh: unknown): boolean {
  // Two equal parts of the state will go their own ways, and what a class hides cannot be compared.
  const opaque = (value: object): boolean =>
    nodeBehind(value) !== undefined ||
    (kindOf(value) === 'instance' && !canCopy(Object.getPrototypeOf(value) as object));
  try {
    return identical(cached, fresh, opaque);
  } catch (error) {
    if (error instanceof ValueError) return false;
    throw error;
  }
}

/** A key that was both read and written, `WHOLE` where no one key stands out, or `MISSING`. */
function overlap({ node, old, deleted }: Touch, keys: Set<PathKey> | undefined): PathKey {
  if (!keys) return MISSING;
  if (!old) return WHOLE;
  for (const [key, before] of old) {
    const reshaped = before === MISSING || deleted !== undefined || ownValue(node, key) === MISSING;
    if (keys.has(key) || keys.has(WHOLE) || (reshaped && keys.has(SHAPE))) return key;
  }
  return MISSING;
}
