// Rebuilding the state takes a millisecond or two, which is too slow to do for each value that a path has had. But
// nearly every change tells by itself what it left at the path.
import { Draft } from '../values/draft.ts';
import { ANY_KEY, MISSING, type Path } from '../values/path.ts';
import { lookUp } from '../values/reach.ts';
import { IN_ARRAY, NUMBER, REMOVE, UNDONE, type LogPath } from './change-log.ts';
import type { History } from './history.ts';

/** Only the state can tell the value. */
export const UNKNOWN = Symbol('unknown');

/** What stands at a path with no `[*]` after a change that bears on it, given what stood there `before`, or `UNKNOWN`. */
export function valueLeftBy(history: History, change: number, path: Path, keys: LogPath, before: unknown): unknown {
  const { log } = history;
  const [relation, flags, depth] = [log.relation(change, keys), log.flags.at(change), log.depth(change)];
  if (relation === 'size' || (relation === 'at' && flags & NUMBER)) return log.amounts.at(change);
  if (relation === 'under') {
    if (before === UNKNOWN) return UNKNOWN;
    const [draft, inner] = [new Draft(before), history.change(change)];
    draft.apply({ ...inner, path: inner.path.slice(path.length) });
    return draft.root;
  }
  if (flags & IN_ARRAY && (relation === 'shift' || flags & REMOVE)) {
    const index = keys.fields[depth - 1]!;
    if (log.amounts.at(change) <= index) return MISSING;
    return log.lastKey(change) > index ? before : UNKNOWN;
  }
  // Once a Map has lost its key `size`, the same path stands for its count.
  if (flags & REMOVE) return path.at(-1) === 'size' ? UNKNOWN : MISSING;
  return lookUp(history.change(change).after, path.slice(depth));
}

/** The value at a path after each position, up to `last`, that may have changed it. Undone ones are left out. */
export function* pathValues(history: History, path: Path, last: number): Generator<[position: number, value: unknown]> {
  const { log, stepIndex } = history;
  const keys = log.keysOf(path);
  const many = path.includes(ANY_KEY);
  const end = stepIndex.changeStarts.at(last + 1);
  let value = lookUp(history.header.state, path);
  for (let change = 0, position = 0; (change = log.seek(change, end, keys)) < end;) {
    position = stepIndex.positionOfChangeFrom(position, change);
    const next = stepIndex.changeStarts.at(position + 1);
    let isWritten = false;
    for (; (change = log.seek(change, next, keys)) < next; change++) {
      if (log.flags.at(change) & UNDONE) continue;
      isWritten = true;
      value = many ? UNKNOWN : valueLeftBy(history, change, path, keys, value);
    }
    if (value === UNKNOWN) value = lookUp(history.stateAt(history.cursorAt(position)), path);
    if (isWritten) yield [position, value];
  }
}
