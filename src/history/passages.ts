// The places at which one entity leaves the state, or enters it, in the changes of one effect.
import type { Change } from '../values/change.ts';
import { idOf, sameEntity, sameEntityElsewhere } from '../values/entity.ts';
import { identical } from '../values/equal.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { childAt, entriesOf, holderOf, MISSING, type Path, type PathKey } from '../values/path.ts';

export interface LoggedChange extends Change {
  /** Its number in the log. */
  number: number;
  /** Its last key is an index in a list, or may be. */
  inList: boolean;
}

/** One departure or arrival of an entity. */
export interface Passage {
  change: LoggedChange;
  /** The change's own path, or a longer one if the entity is inside the value that the change holds. */
  path: Path;
  /** The container's path, as text. */
  holder: string;
  inList: boolean;
  value: unknown;
  /** What took its place, or what it took the place of: `MISSING` if nothing did. */
  other: unknown;
}

type Side = 'before' | 'after';
type Visitor = (path: Path, value: unknown, other: unknown, inList: boolean, change: LoggedChange) => boolean;

/** Visits each value on one side of the changes, and what is inside it for as long as `visit` gives true. */
function walk(changes: readonly LoggedChange[], side: Side, visit: Visitor): void {
  for (const change of changes) {
    if (change.op === (side === 'before' ? 'insert' : 'remove')) continue;
    const path: PathKey[] = [...change.path];
    const enter = (value: unknown, other: unknown, inList: boolean): void => {
      if (Object.is(value, other) || !visit(path, value, other, inList, change) || kindOf(value) === 'typed') return;
      for (const [key, child] of entriesOf(value)) {
        if (isObject(key)) continue;
        path.push(key);
        enter(child, childAt(other, key), Array.isArray(value));
        path.pop();
      }
    };
    enter(change[side], change.op === 'set' ? change[side === 'before' ? 'after' : 'before'] : MISSING, change.inList);
  }
}

export const isNested = ({ path, change }: Passage): boolean => path.length > change.path.length;

/**
 * The departures (`before`) or arrivals (`after`) of the entity that is in the container `home`. One that stays where it
 * is inside a replaced value has neither. If any are in a list, only those are given: a card that leaves the board and
 * also the set of ready cards has left the board.
 */
export function passagesOf(changes: readonly LoggedChange[], side: Side, entity: unknown, home: string): Passage[] {
  const found: Passage[] = [];
  walk(changes, side, (path, value, other, inList, change) => {
    if (!sameEntity(entity, value)) return isObject(value);
    const holder = holderOf(path);
    if (holder !== home && !sameEntityElsewhere(entity, value)) return true;
    if (!sameEntity(entity, other)) found.push({ change, path: [...path], holder, inList, value, other });
    return false;
  });
  const possible = isObject(entity) ? found : found.filter((passage) => mayBeBareId(passage, changes));
  const listed = possible.filter((passage) => passage.inList && (!isNested(passage) || passage.change.op === 'set'));
  return listed.length > 0 ? listed : possible;
}

/**
 * Whether a number or a string may be an id that moved. A number that was overwritten has usually just changed, so that
 * counts only if each value that was overwritten in its container went somewhere else, as in a swap.
 */
function mayBeBareId(passage: Passage, changes: readonly LoggedChange[]): boolean {
  const { change, path, holder, inList, value, other } = passage;
  const isMember = path.at(-1) === value;
  if (isNested(passage) && change.op !== 'set') return inList && typeof value === 'string';
  if (other === MISSING) return inList || isMember || typeof value === 'string';
  if (typeof other !== typeof value || (inList && typeof value === 'string')) return true;
  return !getOrAdd(rewritten, changes, () => rewrittenHolders(changes)).has(holder);
}

/** A new map has thousands of equal tiles, and each asks the same of one effect's changes. */
const rewritten = new WeakMap<readonly LoggedChange[], Set<string>>();

/** The containers in which a value was overwritten that went nowhere else, or by one that came from nowhere. */
function rewrittenHolders(changes: readonly LoggedChange[]): Set<string> {
  const holders = new Set<string>();
  for (const [side, opposite] of [
    ['before', 'after'],
    ['after', 'before'],
  ] as const) {
    const elsewhere = new Set<unknown>();
    walk(changes, opposite, (_, each) => {
      if (!isObject(each)) elsewhere.add(each);
      return isObject(each);
    });
    walk(changes, side, (path, each, other) => {
      if (!isObject(each) && typeof other === typeof each && !elsewhere.has(each)) holders.add(holderOf(path));
      return isObject(each);
    });
  }
  return holders;
}

/**
 * The departures that an arrival can have come from, among those of its effect: none, one, or equal twins that all left
 * one container.
 */
export function sourcesOf(arrival: Passage, departures: Passage[], arrivals: Passage[]): Passage[] {
  const gained = new Map<string, number>();
  for (const { holder } of departures) gained.set(holder, (gained.get(holder) ?? 0) - 1);
  for (const { holder } of arrivals) gained.set(holder, (gained.get(holder) ?? 0) + 1);
  // Another container that lost it and got it back was only reordered.
  const counts = ({ holder }: Passage): boolean => holder === arrival.holder || gained.get(holder) !== 0;
  let [left, came] = [departures.filter(counts), arrivals.filter(counts)];

  if (idOf(arrival.value) !== undefined) {
    // One object can stand in several containers, so only those in its own compete with it.
    came = came.filter(({ holder }) => holder === arrival.holder);
    const unchanged = ({ value }: Passage): boolean => identical(value, arrival.value);
    if (left.some(unchanged)) [left, came] = [left.filter(unchanged), came.filter(unchanged)];
    const nearest = left.find(({ holder }) => holder === arrival.holder) ?? left.find(unchanged);
    if (nearest) left = left.filter(({ holder }) => holder === nearest.holder);
  }
  return came.length <= left.length && left.every(({ holder }) => holder === left[0]!.holder) ? left : [];
}
