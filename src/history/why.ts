// Why a value is what it is. `write-finder.ts` walks the log of changes backwards from the cursor, and keeps track of
// where the value stood at each time. Where it was put there, `moves.ts` says whether it came from somewhere else.
import { identical } from '../values/equal.ts';
import { ANY_KEY, MISSING, type Path } from '../values/path.ts';
import { placesOfBareId } from './bare-ids.ts';
import type { Cursor, History } from './history.ts';
import type { Task } from './task.ts';
import { WriteFinder, type ValueWrite } from './write-finder.ts';

/**
 * The newest `count` writes to the value that is at `path` at the cursor, newest first. With `removed`, the value is
 * the one that the cursor's effect or step removed from there, and not the one that slid into its place. An entity's
 * writes include the moves of its bare id from one pile to another.
 */
export function* writesTo(
  history: History,
  at: Cursor,
  path: Path,
  count: number,
  removed = false,
): Task<ValueWrite[]> {
  const found = new WriteFinder(history, at, path).writes(removed);
  if (path.includes(ANY_KEY)) return yield* take(found, count);
  const writes = yield* take(byEffect(found), count);
  if (removed) return writes;
  const oldest = writes.at(-1);
  // Earlier moves are either past the count, or those of another entity that had the id before this one was made.
  const since =
    oldest && (writes.length >= count || (oldest.before === MISSING && !oldest.partial)) ? oldest.position : -1;
  for (const place of placesOfBareId(history.stateAt(at), path)) {
    const moves = movesSince(byEffect(new WriteFinder(history, at, place, true).writes(false)), since);
    for (const move of yield* take(moves, count)) writes.push(move);
  }
  return writes.sort((a, b) => b.position - a.position).slice(0, count);
}

/** Writes, newest first, and `undefined` wherever the search can be paused. */
type FoundWrites = Iterable<ValueWrite | undefined>;

function* take(found: FoundWrites, count: number): Task<ValueWrite[]> {
  const writes: ValueWrite[] = [];
  for (const write of found) {
    if (!write) yield;
    else if (writes.push(write) >= count) break;
  }
  return writes;
}

function* movesSince(found: FoundWrites, position: number): FoundWrites {
  for (const write of found) {
    // Where the id was overwritten, what came before is about another id.
    if (write && (write.position < position || !write.from)) return;
    yield write?.reordered ? undefined : write;
  }
}

/** Merges each effect's writes to the value into one, and drops that if the value ended as it began. */
function* byEffect(found: FoundWrites): FoundWrites {
  let open: ValueWrite | undefined;
  const counts = (write: ValueWrite): boolean =>
    Boolean(write.partial ?? write.from) || !identical(write.before, write.after);
  for (const write of found) {
    if (!write) yield;
    else if (write.position === open?.position) open = merged(write, open);
    else {
      if (open && counts(open)) yield open;
      open = write;
    }
  }
  if (open && counts(open)) yield open;
}

function merged(earlier: ValueWrite, later: ValueWrite): ValueWrite {
  if (later.partial) return earlier.from ? earlier : later;
  if (earlier.partial) return later.from ? later : earlier;
  return {
    ...later,
    ...earlier,
    path: later.path,
    after: later.after,
    reordered: earlier.reordered && later.reordered,
  };
}
