// Conditions on the state as an effect left it, such as `player.hp < 5` and `player.hp == player.maxHp`.
import { equal } from '../../values/equal.ts';
import { ANY_KEY, MISSING, type Path } from '../../values/path.ts';
import { lookUp, placesAt } from '../../values/reach.ts';
import { UNDONE } from '../change-log.ts';
import { Column } from '../column.ts';
import type { History } from '../history.ts';
import { UNKNOWN, valueLeftBy } from '../path-values.ts';
import { changedTest } from './changed.ts';
import { conditionTest, inOrder, isOrdered, type Condition } from './condition.ts';

type Test = (position: number) => boolean;

/** Whether the condition is true after a position. With `[*]`, one place that meets it is enough. */
export function holdsTest(history: History, path: Path, condition: Condition): Test {
  if (path.includes(ANY_KEY)) {
    const meeting = placesMeeting(history, path, condition);
    return (position) => meeting(position).length > 0;
  }
  const meets = pairTest(condition);
  const left = valueReader(history, path);
  const right = condition.other && valueReader(history, condition.other);
  return (position) => meets(left(position), right?.(position));
}

/** Whether a position changed a value that the condition names, and left it true. */
export function reachedTest(history: History, path: Path, condition: Condition): Test {
  const { other } = condition;
  if (!other) return changedTest(history, path, condition);
  const [left, right] = [changedTest(history, path), changedTest(history, other)];
  if (!path.includes(ANY_KEY)) {
    const holds = holdsTest(history, path, condition);
    return (position) => (left(position) || right(position)) && holds(position);
  }
  const meeting = placesMeeting(history, path, condition);
  // In `foes[*].hp == foes[*].maxHp`, it must be the foe that changed which meets the condition.
  const wrote = (position: number, place: Path, pattern: Path): boolean => {
    const element = place.slice(0, pattern.lastIndexOf(ANY_KEY) + 1);
    return history
      .changesAt(position)
      .some(
        ({ op, path: written }) =>
          (op !== 'remove' || written.length > element.length) &&
          element.every((key, depth) => depth >= written.length || equal(key, written[depth])),
      );
  };
  return (position) => {
    const [onLeft, onRight] = [left(position), right(position)];
    if (!onLeft && !onRight) return false;
    return meeting(position).some(
      (place) =>
        (onLeft && wrote(position, place, path)) || (onRight && wrote(position, follow(other, path, place), other)),
    );
  };
}

/** Tests a value, given that of the condition's `other` path if it has one. */
function pairTest(condition: Condition): (value: unknown, otherValue: unknown) => boolean {
  const { operator, operands, other } = condition;
  if (!other) return conditionTest(condition);
  return (value, otherValue) => {
    if (value === MISSING || otherValue === MISSING) return false;
    if (isOrdered(operator)) return inOrder(value, operator, otherValue);
    // The operand may have been meant as text after all, as in `phase = next` where the state has a `next`.
    return (value === otherValue || value === operands[0] || equal(value, otherValue)) === (operator === '=');
  };
}

/** Whether a state meets the condition. */
export function holdsIn(path: Path, condition: Condition): (state: unknown) => boolean {
  const meeting = placesMeetingIn(path, condition);
  return (state) => meeting(state).length > 0;
}

function placesMeeting(history: History, path: Path, condition: Condition): (position: number) => Path[] {
  const meeting = placesMeetingIn(path, condition);
  return (position) => meeting(history.stateAt(history.cursorAt(position)));
}

function placesMeetingIn(path: Path, condition: Condition): (state: unknown) => Path[] {
  const meets = pairTest(condition);
  const { other } = condition;
  return (state) =>
    placesAt(state, path)
      .filter((place) => meets(place.value, other && lookUp(state, follow(other, path, place.path))))
      .map((place) => place.path);
}

/** `other`, with each `[*]` replaced by the key that `place` has for the same `[*]` of `pattern`. */
function follow(other: Path, pattern: Path, place: Path): Path {
  const keys = place.filter((_, depth) => pattern[depth] === ANY_KEY);
  return other.map((key) => (key === ANY_KEY ? keys.shift() : key));
}

/** Gives the value at a path after any position. The state is rebuilt only where the last change does not tell the value. */
function valueReader(history: History, path: Path): (position: number) => unknown {
  const keys = history.log.keysOf(path);
  /** The changes that bear on the path and were not undone, among the first `scanned`. */
  const changes = new Column();
  let scanned = 0;
  let last = { change: -1, value: lookUp(history.header.state, path) };
  const rebuild = (position: number): unknown => lookUp(history.stateAt(history.cursorAt(position)), path);
  return (position) => {
    const { log, stepIndex } = history;
    if (history.failed(stepIndex.stepOfPosition(position))) return rebuild(position);
    const end = stepIndex.changeStarts.at(position + 1);
    while (scanned < end && (scanned = log.seek(scanned, end, keys)) < end) {
      if (!(log.flags.at(scanned) & UNDONE)) changes.push(scanned);
      scanned++;
    }
    const count = changes.countUpTo(end - 1);
    const change = count > 0 ? changes.at(count - 1) : -1;
    if (change === last.change) return last.value;
    const left = change < 0 ? UNKNOWN : valueLeftBy(history, change, path, keys, UNKNOWN);
    last = { change, value: left === UNKNOWN ? rebuild(position) : left };
    return last.value;
  };
}
