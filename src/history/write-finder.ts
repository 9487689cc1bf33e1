import { idOf, isPile, strangers } from '../values/entity.ts';
import { identical } from '../values/equal.ts';
import { hasFields, kindOf } from '../values/kind.ts';
import { ANY_KEY, formatPath, MISSING, type Path, type PathKey } from '../values/path.ts';
import { asField, lookUp, placesAt } from '../values/reach.ts';
import { chanceSlide } from './chance-slide.ts';
import { IN_ARRAY, INSERT, REMOVE, UNDONE, type LogPath } from './change-log.ts';
import { originOf } from './follow.ts';
import type { Cursor, History } from './history.ts';
import { MoveFinder, type EntityMove } from './moves.ts';
import type { LoggedChange } from './passages.ts';

/** What one effect or edit did to a value. `before` and `after` are `MISSING` where there was none. */
export interface ValueWrite {
  position: number;
  /** Where the value stood then. For a container, it is the last place inside it that was written. */
  path: Path;
  before: unknown;
  after: unknown;
  /** It wrote only a part of what was asked about, so it is not merged with the same effect's other writes. */
  partial?: true;
  /** It moved the value, or something that holds it, and this is the path that the value had before. */
  from?: Path;
  /** It was one of several equal values, so `from` is only their container, and nothing earlier is known. */
  amongTwins?: boolean;
  /** The move was within one container. */
  reordered?: boolean | undefined;
}

const SCANNED_AT_ONCE = 2 ** 17;

/** Walks the log backwards, keeping `path` as the place where the value stood at that time. */
export class WriteFinder {
  private readonly history: History;
  private readonly moves: MoveFinder;
  private path!: PathKey[];
  private keys!: LogPath;
  /** How many keys lead to the value from the list element that holds it, if that has no id and may be overwritten. */
  private readonly keysInElement: number | undefined;
  /** The path of that element, or else of the value: only changes that bear on it are looked at. */
  private sought!: LogPath;
  /** A path with `[*]` stands for many values, so there is no one element to follow. */
  private readonly follows: boolean;
  /** The first change of the cursor's step. */
  private readonly stepStart: number;
  /** Undone changes count from here on: a cursor inside a failed step sees what that step had done so far. */
  private readonly undoneFrom: number;
  /** The change that is being looked at; -1 once there is nothing earlier to find. */
  private change: number;
  /** The arrivals that led on to a later change. Following one again could go round for ever. */
  private readonly followed = new Set<number>();
  /** The position of the last move. What was written later to the place that it left is not about this value. */
  private movedAt = Infinity;
  /** The last restore that was met, and where the value stood after it. */
  private restore: { step: number; path: Path } | undefined;
  /** The value is known to be an entity's id. */
  private readonly isId: boolean;

  constructor(history: History, at: Cursor, path: Path, isId = false) {
    const { changeStarts, positionEnds } = history.stepIndex;
    this.history = history;
    this.isId = isId;
    this.moves = new MoveFinder(history);
    this.follows = !path.includes(ANY_KEY);
    this.keysInElement = this.follows ? keysInElement(history, at, path) : undefined;
    this.goTo(path);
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
      this.change = log.seek(this.change, end, this.sought);
      if (this.change === end) {
        yield;
        continue;
      }
      if (!this.skips(this.change)) {
        const write = this.follows ? this.look() : yield* this.eachPlace();
        if (write && write.position <= this.movedAt) yield write;
        // Finding a write may have gone through a whole map.
        if (write) yield;
      }
      this.change--;
      if (++looked % 64 === 0) yield;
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

  private look(): ValueWrite | undefined {
    const { history, change } = this;
    this.noteRestore();
    const depth = history.log.depth(change);
    const overwrite = this.overwrite();
    if (overwrite) return ((this.change = overwrite.number), this.put(overwrite));
    const relation = history.log.relation(change, this.keys);
    const flags = history.log.flags.at(change);
    if (relation === 'size') return this.resize();
    if (relation !== 'none' && relation !== 'under' && flags & IN_ARRAY)
      return this.slidByChance() ?? this.resized(depth, (flags & INSERT) !== 0);
    if (relation === 'none' || relation === 'shift') return undefined;

    const { op, path, before, after } = history.change(change);
    const [then, now] = [op === 'insert' ? MISSING : before, op === 'remove' ? MISSING : after];
    if (relation === 'under')
      return identical(then, now) ? undefined : { ...this.write(then, now), path, partial: true };
    // Most writes set a field to an atom, and need none of the work of looking for a move.
    const mayHaveMoved = this.moves.mayMove(path, now);
    return mayHaveMoved ? this.put(this.moves.changeAt(change)) : this.replaced(depth, then, now);
  }

  /** For a path with `[*]`: what the change did at each place that the path stands for. */
  private *eachPlace(): Generator<ValueWrite, undefined> {
    const relation = this.history.log.relation(this.change, this.keys);
    if (relation === 'shift') return;
    const { op, path, before, after } = this.history.change(this.change);
    if (relation === 'size') return void (yield { ...this.resize(), path: [...path.slice(0, -1), this.path.at(-1)] });
    const sides = [op === 'insert' ? MISSING : before, op === 'remove' ? MISSING : after];
    const places = sides.flatMap((side) => placesAt(side, this.path.slice(path.length)).map((place) => place.path));
    for (const inner of [...new Map(places.map((place) => [formatPath(place), place])).values()].reverse()) {
      const [then, now] = sides.map((side) => lookUp(side, inner));
      if (!identical(then, now)) yield { ...this.write(then, now), path: [...path, ...inner] };
    }
  }

  /** The write to a container's `length` or `size`. */
  private resize(): ValueWrite {
    const { flags, amounts } = this.history.log;
    const size = amounts.at(this.change);
    return this.write(flags.at(this.change) & INSERT ? size - 1 : size + 1, size);
  }

  /** The `set` of a whole element that this change is part of, if that element is the value or holds it. */
  private overwrite(): LoggedChange | undefined {
    const { log, stepIndex } = this.history;
    if (this.keysInElement === undefined) return undefined;
    const position = stepIndex.positionOfChange(this.change);
    if (!this.moves.removesAt(position)) return undefined;
    const whole = this.moves.changeAt(this.change);
    const depth = whole.path.length;
    return depth < log.depth(this.change) && log.shared(this.change, this.keys) >= depth ? whole : undefined;
  }

  /** The change put the value, or something that holds it, in its place. */
  private put(change: LoggedChange): ValueWrite {
    const depth = change.path.length;
    const rest = this.path.slice(depth);
    const now = lookUp(change.after, rest);
    const move = now === MISSING || this.followed.has(change.number) ? undefined : this.moves.find(change, rest);
    if (move) return this.moved(move, now);
    if (change.op === 'set') return this.replaced(depth, change.before, change.after);
    const write = this.write(MISSING, now);
    // A field or a key that is added may have been there before, but an element of a list is new.
    if (change.inList) this.created();
    return write;
  }

  private moved({ departure, amongTwins, inner, reordered }: EntityMove, now: unknown): ValueWrite {
    const from = [...departure.path, ...inner];
    const write = this.write(lookUp(departure.value, inner), now);
    if (amongTwins) {
      this.created();
      return { ...write, from: departure.path.slice(0, -1), amongTwins, reordered };
    }
    if (departure.change.number > this.change) this.followed.add(this.change);
    // A move within one container is reported for the card itself, but not for a field in it such as its cost.
    const isReported = !reordered || (inner.length === 0 && formatPath(from) !== formatPath(this.path));
    this.change = departure.change.number;
    this.movedAt = Math.min(this.movedAt, write.position);
    this.goTo(from);
    return isReported ? { ...write, from, reordered } : write;
  }

  /** The value at the path's first `depth` keys went from `before` to `after`. */
  private replaced(depth: number, before: unknown, after: unknown): ValueWrite {
    const rest = this.path.slice(depth);
    // An element with another id is new, and what was written to the one before it does not count.
    const isNew = rest.length > 0 && typeof asField(this.path[depth - 1]) === 'number' && strangers(before, after);
    const origin = isNew ? undefined : originOf(before, after, rest);
    const write = this.write(origin ? lookUp(before, origin) : MISSING, lookUp(after, rest));
    if (!origin) this.created();
    else if (!identical(origin, rest)) this.goTo([...this.path.slice(0, depth), ...origin]);
    return write;
  }

  /** The effect counts as a writer. A pile's element is followed on, and any other keeps the history of its place. */
  private slidByChance(): ValueWrite | undefined {
    const slide =
      this.isId || this.moves.hasMoved ? undefined : chanceSlide(this.history, this.change, this.path, this.keys);
    // What is refilled from another pile holds ids.
    if (!slide || slide.inserts.some((each) => this.moves.comesFromElsewhere(each))) return undefined;
    const { first, before, after, index } = slide;
    const former = isPile(before, after) ? before.indexOf(after[index]) : -1;
    this.change = first;
    if (former < 0 || former === index) return this.write(before[index], after[index]);
    const write = { ...this.write(after[index], after[index]), from: this.path.with(-1, former), reordered: true };
    this.goTo(write.from);
    return write;
  }

  /** An element was put into, or taken from, the array that holds the path's key number `depth`. */
  private resized(depth: number, inserted: boolean): ValueWrite | undefined {
    const { log } = this.history;
    const index = this.keys.fields[depth - 1]!;
    const edited = log.lastKey(this.change);
    const length = log.amounts.at(this.change);
    if (index >= length) return !inserted && index === length ? this.vanished(depth) : undefined;
    if (inserted && edited === index) return this.put(this.moves.changeAt(this.change));
    if (edited <= index) this.shift(depth - 1, inserted ? index - 1 : index + 1);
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
    if (restore) this.goTo(restore.path);
  }

  private goTo(path: Path): void {
    this.path = [...path];
    const { typed, fields } = (this.keys = this.history.log.keysOf(path));
    // Views of the same numbers, so that `shift` moves both.
    const length = Math.max(1, path.length - (this.keysInElement ?? 0));
    this.sought = { typed: typed.subarray(0, length), fields: fields.subarray(0, length) };
  }

  private shift(depth: number, index: number): void {
    this.path[depth] = this.keys.typed[depth] = this.keys.fields[depth] = index;
  }

  private write(before: unknown, after: unknown): ValueWrite {
    return { position: this.history.stepIndex.positionOfChange(this.change), path: [...this.path], before, after };
  }
}

function keysInElement(history: History, at: Cursor, path: Path): number | undefined {
  if (!path.some((key) => typeof asField(key) === 'number')) return undefined;
  const state = history.stateAt(at);
  for (let depth = path.length; depth > 0; depth--) {
    const element = lookUp(state, path.slice(0, depth));
    if (idOf(element) !== undefined) break;
    if (hasFields(kindOf(element)) && Array.isArray(lookUp(state, path.slice(0, depth - 1))))
      return path.length - depth;
  }
  return undefined;
}
