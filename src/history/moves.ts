// A trace records no moves, only values that left one place and values that entered another. A move is the same entity
// doing both within a step. Where that could be chance, or could be told in more than one way, no move is claimed.
import { idOf } from '../values/entity.ts';
import { identical } from '../values/equal.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { childAt, holderOf, MISSING, sizeOf, valueAt, type Path } from '../values/path.ts';
import { keyIn } from '../values/reach.ts';
import { IN_ARRAY, INSERT, REMOVE } from './change-log.ts';
import { originOf } from './follow.ts';
import type { History } from './history.ts';
import { withOverwrites } from './overwrites.ts';
import { isNested, passagesOf, sourcesOf, type LoggedChange, type Passage } from './passages.ts';

export interface EntityMove {
  /** Where the entity left, or if `amongTwins`, where one of several equal ones did. */
  departure: Passage;
  amongTwins: boolean;
  /** The path of the value that was asked about inside the entity, as it was before the move. */
  inner: Path;
  /** It stayed in its container, as in a shuffle. */
  reordered: boolean;
}

/** An insert can pair with any effect of its step. Other writes are far more common, and do so only in a step this short. */
const SHORT_STEP = 64;

/** Finds the moves of one value, going back through a history. */
export class MoveFinder {
  /** The value has been seen to move, so it is an entity, even if it is a number or a string. */
  hasMoved = false;
  private readonly history: History;
  /** The lists, by their paths, that have turned out to hold cells or scores and not ids. */
  private readonly notPiles = new Set<string>();
  private effect: { position: number; changes: LoggedChange[] } | undefined;
  private removes: { position: number; any: boolean } | undefined;
  /** By the number of the change that brought it, where the entity came from in another effect. */
  private paired = new Map<number, Passage>();

  constructor(history: History) {
    this.history = history;
  }

  /** The change with this number, or the `set` of a whole element that it is part of (see `overwrites.ts`). */
  changeAt(number: number): LoggedChange {
    return this.changesAt(this.history.stepIndex.positionOfChange(number)).findLast((each) => each.number <= number)!;
  }

  /** Whether the effect at this position removed anything, which takes no decoding to tell. */
  removesAt(position: number): boolean {
    const { log, stepIndex } = this.history;
    if (this.removes?.position !== position) {
      let change = stepIndex.changeStarts.at(position);
      const end = stepIndex.changeStarts.at(position + 1);
      while (change < end && !(log.flags.at(change) & REMOVE)) change++;
      this.removes = { position, any: change < end };
    }
    return this.removes.any;
  }

  /** Whether a value at this path can be an entity. A field that holds a number or a string has a history of its own. */
  mayMove(path: Path, value: unknown): boolean {
    if (isObject(value)) return sizeOf(value) > 0;
    if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'bigint') return false;
    return this.hasMoved || typeof path.at(-1) === 'number' || path.at(-1) === value;
  }

  /** How the value at `rest` inside what a change put in came there, if it, or something that holds it, was moved. */
  find(change: LoggedChange, rest: Path): EntityMove | undefined {
    const path = [...change.path];
    for (let entity = change.after, depth = 0; entity !== MISSING; depth++) {
      const sources = this.sources(change, path, entity);
      const [departure] = sources;
      const inner = departure && originOf(departure.value, entity, rest.slice(depth));
      if (inner) {
        this.hasMoved ||= depth === rest.length;
        return { departure, amongTwins: sources.length > 1, inner, reordered: departure.holder === holderOf(path) };
      }
      if (depth === rest.length) break;
      path.push(keyIn(entity, rest[depth]));
      entity = childAt(entity, path.at(-1));
    }
    return undefined;
  }

  /** Whether what the change with this number put in came from another container. */
  comesFromElsewhere(number: number): boolean {
    const change = this.changeAt(number);
    const [departure] = this.sources(change, change.path, change.after);
    return departure !== undefined && departure.holder !== holderOf(change.path);
  }

  private sources(change: LoggedChange, path: Path, entity: unknown): Passage[] {
    if (!this.mayMove(path, entity)) return [];
    const position = this.history.stepIndex.positionOfChange(change.number);
    const changes = this.changesAt(position);
    if (!isObject(entity) && change.op === 'set' && changes.length === 1 && path.length === change.path.length)
      return [];
    const home = holderOf(path);
    const arrivals = passagesOf(changes, 'after', entity, home);
    const arrival = arrivals.find((each) => each.change.number === change.number && identical(each.path, path));
    if (!arrival) return [];
    const departures = passagesOf(changes, 'before', entity, home);
    const sources =
      departures.length > 0 ? sourcesOf(arrival, departures, arrivals) : this.acrossEffects(arrival, position);
    return sources.length > 0 && this.isBelievable(sources[0]!, arrival) ? sources : [];
  }

  /** Without an id, equal values turn up by chance, so the changes must look like a move too. */
  private isBelievable(departure: Passage, arrival: Passage): boolean {
    if (idOf(arrival.value) !== undefined) return true;
    const ends = [departure, arrival];
    // Loot that drops where a monster stood has its position, but that did not move.
    if (ends.every(isNested) && ends.some(({ change }) => change.op !== 'set')) return false;
    if (this.hasMoved) return true;
    const [left, came] = ends.map(({ change }) => this.history.stepIndex.positionOfChange(change.number));
    if (left !== came) return this.holdsNoTwins(departure, left! - 1, 1) && this.holdsNoTwins(arrival, came!, 1);
    // An overwritten value may be a board's cell, or one of two coordinates that swap. So its list must look like a pile.
    return (
      isObject(arrival.value) ||
      ends.some(({ other }) => other === MISSING) ||
      this.holdsNoTwins(arrival, came!, typeof arrival.value === 'string' ? 2 : 3)
    );
  }

  /** Whether the passage is in a list of at least `least` values that all differ, once `position` has happened. */
  private holdsNoTwins({ path, holder, value }: Passage, position: number, least: number): boolean {
    if (this.notPiles.has(holder)) return false;
    const list = valueAt(this.history.stateAt(this.history.cursorAt(position)), path.slice(0, -1));
    if (!Array.isArray(list) || list.length < least) return false;
    const allDiffer = new Set(list).size === list.length && list.filter((item) => identical(item, value)).length <= 1;
    if (!allDiffer) this.notPiles.add(holder);
    return allDiffer;
  }

  /** One effect may take an entity and another put it down, in either order. They are paired as they come. */
  private acrossEffects(arrival: Passage, position: number): Passage[] {
    const { stepIndex } = this.history;
    const step = stepIndex.stepOfPosition(position);
    const [first, end] = [stepIndex.positionEnds.at(step - 1), stepIndex.positionEnds.at(step)];
    if (end - first > SHORT_STEP && arrival.change.op !== 'insert') return [];
    if (!this.paired.has(arrival.change.number)) {
      this.paired = new Map();
      let [left, came] = [[], []] as [Passage[], Passage[]];
      for (let at = first; at < end; at++) {
        const changes = this.changesAt(at);
        const departures = passagesOf(changes, 'before', arrival.value, arrival.holder);
        const arrivals = passagesOf(changes, 'after', arrival.value, arrival.holder);
        if (departures.length === arrivals.length) continue;
        // An arrival that is undone by a departure from the same container needs no pairing.
        const emptied = new Set(departures.map(({ holder }) => holder));
        if (emptied.size > 0) came = came.filter(({ holder }) => !emptied.has(holder));
        for (const each of departures) left.push(each);
        for (const each of arrivals) came.push(each);
        if (left.length === 0 || came.length === 0) continue;
        if (left.length + came.length === 2) this.paired.set(came[0]!.change.number, left[0]!);
        [left, came] = [[], []];
      }
    }
    const departure = this.paired.get(arrival.change.number);
    if (!departure) return [];
    // An id may be used again for a new thing, and a number that comes back to its list may be a new roll.
    const isSame =
      idOf(arrival.value) === undefined
        ? departure.holder !== arrival.holder
        : mostlyEqual(departure.value as Fields, arrival.value as Fields);
    return isSame ? [departure] : [];
  }

  private changesAt(position: number): LoggedChange[] {
    if (this.effect?.position === position) return this.effect.changes;
    const { history } = this;
    const first = history.stepIndex.changeStarts.at(position);
    const logged = history.changesAt(position).map((change, index): LoggedChange => {
      const flags = history.log.flags.at(first + index);
      const inList = flags & (INSERT | REMOVE) ? (flags & IN_ARRAY) !== 0 : typeof change.path.at(-1) === 'number';
      return {
        op: change.op,
        path: change.path,
        before: change.before,
        after: change.after,
        number: first + index,
        inList,
      };
    });
    this.effect = { position, changes: withOverwrites(history, history.stepIndex.stepOfPosition(position), logged) };
    return this.effect.changes;
  }
}

function mostlyEqual(a: Fields, b: Fields): boolean {
  const shared = Object.keys(a).filter((name) => Object.hasOwn(b, name));
  return shared.filter((name) => identical(a[name], b[name])).length * 2 > shared.length;
}
