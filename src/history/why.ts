import { strangers } from '../values/entity.ts';
import { identical } from '../values/equal.ts';
import { ANY_KEY, MISSING, type Path, type PathKey } from '../values/path.ts';
import { asField, lookUp } from '../values/reach.ts';
import { IN_ARRAY, INSERT, REMOVE, UNDONE, type LogPath, type Relation } from './change-log.ts';
import { findMove, originOf } from './follow.ts';
import type { Cursor, History } from './history.ts';
import type { Task } from './task.ts';

/** What one effect or edit did to a value. `before` and `after` are `MISSING` where there was none. */
export interface ValueWrite {
  position: number;
  /** Where the value stood then. For a container, it is the last place inside it that was written. */
  path: Path;
  before: unknown;
  after: unknown;
  /** It wrote only a part of what was asked about, so it is not merged with the same effect's other writes. */
  partial?: true;
}

const SCANNED_AT_ONCE = 2 ** 17;

/**
 * The newest `count` writes to the value that is at `path` at the cursor, newest first. With `removed`, the value is
 * the one that the cursor's effect or step removed from there, and not the one that slid into its place.
 */
export function* writesTo(
  history: History,
  at: Cursor,
  path: Path,
  count: number,
  removed = false,
): Task<ValueWrite[]> {
  const writes: ValueWrite[] = [];
  let open: ValueWrite | undefined;
  const close = (): void => {
    if (open && (open.partial || !identical(open.before, open.after))) writes.push(open);
  };
  for (const write of new WriteFinder(history, at, path).writes(removed)) {
    if (!write) yield;
    else if (write.position !== open?.position) {
      close();
      if (writes.length >= count) return writes;
      open = write;
    } else if (!open.partial) open = write.partial ? write : { ...open, before: write.before };
  }
  close();
  return writes;
}

/** Walks the log backwards, keeping `path` as the place where the value stood at that time. */
class WriteFinder {
  private readonly history: History;
  private readonly path: PathKey[];
  private readonly keys: LogPath;
  /** A path with `[*]` stands for many values, so there is no one element to follow. */
  private readonly follows: boolean;
  /** The first change of the cursor's step. */
  private readonly stepStart: number;
  /** Undone changes count from here on: a cursor inside a failed step sees what that step had done so far. */
  private readonly undoneFrom: number;
  /** The change that is being looked at; -1 once there is nothing earlier to find. */
  private change: number;
  private lastMove = -1;
  /** The last restore that was met, and where the value stood after it. */
  private restore: { step: number; path: Path } | undefined;

  constructor(history: History, at: Cursor, path: Path) {
    const { changeStarts, positionEnds } = history.stepIndex;
    this.history = history;
    this.path = [...path];
    this.keys = history.log.keysOf(path);
    this.follows = !path.includes(ANY_KEY);
    this.change = changeStarts.at(history.positionOf(at) + 1) - 1;
    this.stepStart = changeStarts.at(positionEnds.at(Math.max(0, at.step - 1)));
    this.undoneFrom = at.effect === undefined ? Infinity : this.stepStart;
  }

  /** Yields `undefined` where it can be paused. */
  *writes(removed: boolean): Generator<ValueWrite | undefined> {
    const { log } = this.history;
    if (removed) yield this.removal();
    let looked = 0;
    while (this.change >= 0) {
      const end = Math.max(-1, this.change - SCANNED_AT_ONCE);
      this.change = log.seek(this.change, end, this.keys);
      if (this.change === end) {
        yield;
        continue;
      }
      const write = this.skips(this.change) ? undefined : this.look(log.relation(this.change, this.keys));
      this.change--;
      if (write || ++looked % 64 === 0) yield write;
    }
  }

  /** The change in the cursor's step that removed the value, or an element that held it. */
  private removal(): ValueWrite | undefined {
    const { log } = this.history;
    for (let change = this.change; change >= this.stepStart; change--) {
      const flags = log.flags.at(change);
      if (!(flags & REMOVE) || this.skips(change) || log.shared(change, this.keys) < log.depth(change)) continue;
      const before = lookUp(this.history.change(change).before, this.path.slice(log.depth(change)));
      if (before === MISSING) continue;
      this.change = change;
      const write = this.write(before, MISSING);
      this.change--;
      return write;
    }
    return undefined;
  }

  private skips(change: number): boolean {
    return (this.history.log.flags.at(change) & UNDONE) !== 0 && change < this.undoneFrom;
  }

  private look(relation: Relation): ValueWrite | undefined {
    const { history, change } = this;
    this.noteRestore();
    const flags = history.log.flags.at(change);
    const depth = history.log.depth(change);
    if (relation === 'size') {
      const size = history.log.amounts.at(change);
      return this.write(flags & INSERT ? size - 1 : size + 1, size);
    }
    if (this.follows && flags & IN_ARRAY && relation !== 'under') return this.resized(depth, (flags & INSERT) !== 0);
    if (relation === 'shift') return undefined;

    const { op, path, before, after } = history.change(change);
    const rest = this.path.slice(depth);
    const now = op === 'remove' ? MISSING : lookUp(after, rest);
    if (relation === 'under' || !this.follows) {
      const then = op === 'insert' ? MISSING : lookUp(before, rest);
      if (identical(then, now)) return undefined;
      return { ...this.write(then, now), path: [...path, ...rest], partial: true };
    }
    return op === 'insert' ? this.write(MISSING, now) : this.replaced(depth, before, op === 'set' ? after : MISSING);
  }

  /** The value at the path's first `depth` keys went from `before` to `after`. */
  private replaced(depth: number, before: unknown, after: unknown): ValueWrite {
    const rest = this.path.slice(depth);
    // An element with another id is new, and what was written to the one before it does not count.
    const isNew = rest.length > 0 && typeof asField(this.path[depth - 1]) === 'number' && strangers(before, after);
    const origin = isNew ? undefined : originOf(before, after, rest);
    const write = this.write(origin ? lookUp(before, origin) : MISSING, lookUp(after, rest));
    if (origin) origin.forEach((key, i) => key === rest[i] || this.moveTo(depth + i, key as number));
    else this.created();
    return write;
  }

  /** An element was put into, or taken from, the array that holds the path's key number `depth`. */
  private resized(depth: number, inserted: boolean): ValueWrite | undefined {
    const { log } = this.history;
    const index = this.keys.fields[depth - 1]!;
    const edited = log.lastKey(this.change);
    const length = log.amounts.at(this.change);
    if (index >= length) return !inserted && index === length ? this.vanished(depth) : undefined;
    if (inserted && edited === index) return this.arrived(depth);
    if (edited <= index) this.moveTo(depth - 1, inserted ? index - 1 : index + 1);
    return undefined;
  }

  /** The array became too short to have the index. What stood there before this effect's edits is what went. */
  private vanished(depth: number): ValueWrite {
    const { history } = this;
    const { stepIndex, log } = history;
    const position = stepIndex.positionOfChange(this.change);
    const first = stepIndex.changeStarts.at(position);
    const isInArray = (change: number): boolean =>
      log.depth(change) >= depth && log.shared(change, this.keys) >= depth - 1;
    while (this.change > first && isInArray(this.change - 1)) this.change--;
    return this.write(lookUp(history.stateBefore(this.change, stepIndex.stepOfPosition(position)), this.path), MISSING);
  }

  /** The element was inserted here: it is new, unless the same effect took it from elsewhere in the array. */
  private arrived(depth: number): ValueWrite {
    const { history } = this;
    const position = history.stepIndex.positionOfChange(this.change);
    const changes = history.changesAt(position);
    const insert = history.change(this.change);
    // A removal can come after its insertion, and following a second one could then go round for ever.
    const moved = position === this.lastMove ? -1 : findMove(changes, insert);
    const removal = changes[moved];
    if (!removal) {
      const write = this.write(MISSING, lookUp(insert.after, this.path.slice(depth)));
      this.created();
      return write;
    }
    this.lastMove = position;
    const at = (this.change = history.stepIndex.changeStarts.at(position) + moved);
    const write = { ...this.replaced(depth, removal.before, insert.after), position };
    // Where `replaced` found a new element, it has already said where to go on.
    if (this.change === at) this.moveTo(depth - 1, removal.path[depth - 1] as number);
    return write;
  }

  private noteRestore(): void {
    const { stepIndex } = this.history;
    if (stepIndex.restoredTo.size === 0) return;
    const step = stepIndex.stepOfPosition(stepIndex.positionOfChange(this.change));
    if (!stepIndex.restoredTo.has(step)) this.restore = undefined;
    else if (step !== this.restore?.step) this.restore = { step, path: [...this.path] };
  }

  /**
   * The element came to be at this change, so there are no earlier writes, unless a restore brought it back. The state
   * after a restore is the state at its mark, so then the search goes on from there, with the same path.
   */
  private created(): void {
    const { restore, history } = this;
    this.change = restore ? history.stepIndex.changesUpTo(history.stepIndex.restoredTo.get(restore.step)!) : 0;
    restore?.path.forEach((key, depth) => key === this.path[depth] || this.moveTo(depth, asField(key) as number));
  }

  private moveTo(depth: number, index: number): void {
    this.path[depth] = this.keys.typed[depth] = this.keys.fields[depth] = index;
  }

  private write(before: unknown, after: unknown): ValueWrite {
    return { position: this.history.stepIndex.positionOfChange(this.change), path: [...this.path], before, after };
  }
}
