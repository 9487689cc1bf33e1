// Questions about the values at a path.
import type { History } from '../history/history.ts';
import { noSuchPlace } from '../values/missing-path.ts';
import { pathValues } from '../history/path-values.ts';
import { Series, type Plot } from '../history/series.ts';
import { finishInSlices, runBriefly } from '../history/task.ts';
import { identical } from '../values/equal.ts';
import { isObject, ValueError } from '../values/kind.ts';
import { parsePath } from '../values/parse-path.ts';
import { ANY_KEY, MISSING, sizeOf, type Path } from '../values/path.ts';
import { lookUp, placesAt } from '../values/reach.ts';
import type { Cursor, Located, Page, PathInput, RecordedRoot, SeriesPoint, ValueRow } from './answers.ts';
import { changeTree } from './changes.ts';
import { findText } from './find-text.ts';
import { childrenOf } from './previews.ts';
import { remember } from './remember.ts';

const seriesOf = remember(32, (history, path) => new Series(history, parsePath(path)));

export function pathOf(input: PathInput): Path {
  return typeof input === 'string' ? parsePath(input) : input;
}

function rootOf(history: History, root: RecordedRoot): unknown {
  if ('state' in root) return history.stateAt(root.state);
  if ('changes' in root) return changeTree(history, root);
  const { step } = history.cursorOf(root.effect);
  return history.step(step).effects[root.effect - history.firstEffect(step)]!.effect;
}

/** The whole value at a path. With `[*]` in the path, it is a list of values. */
export function value(history: History, root: RecordedRoot, input: PathInput): unknown {
  const [whole, path] = [rootOf(history, root), pathOf(input)];
  const found = lookUp(whole, path);
  if (found !== MISSING) return found;
  const spread = path.includes(ANY_KEY) && lookUp(whole, path.slice(0, path.indexOf(ANY_KEY)));
  if (isObject(spread) && sizeOf(spread) === 0) return [];
  throw new ValueError(noSuchPlace(whole, path));
}

/** A page of the children of a value. Nothing at the path gives no rows. */
export function children(
  history: History,
  root: RecordedRoot,
  path: PathInput,
  start: number,
  count: number,
): Page<ValueRow> {
  return childrenOf(rootOf(history, root), pathOf(path), start, count);
}

/** The first `most` places that a path such as `enemies[*].hp` stands for. */
export function watch(history: History, at: Cursor, path: PathInput, most: number): Page<Located> {
  const places = placesAt(history.stateAt(at), pathOf(path));
  return { total: places.length, rows: places.slice(0, most) };
}

/** The first `most` places under a path whose key or value holds the text, in any case. */
export async function search(
  history: History,
  at: Cursor,
  input: PathInput,
  text: string,
  most: number,
): Promise<Page<Located>> {
  const found = await finishInSlices(findText(value(history, { state: at }, input), text, most));
  const places = placesAt(history.stateAt(at), pathOf(input));
  // With `[*]`, what was searched is a list that has an element for each place.
  const whole = (inner: Path): Path =>
    pathOf(input).includes(ANY_KEY)
      ? [...places[inner[0] as number]!.path, ...inner.slice(1)]
      : [...places[0]!.path, ...inner];
  return { ...found, rows: found.rows.map((row) => ({ ...row, path: whole(row.path) })) };
}

/** Each value that a path has had, from the start up to the cursor. It scans only as far as it is read. */
export function* series(history: History, at: Cursor, text: string): Generator<SeriesPoint> {
  const path = parsePath(text);
  let previous = lookUp(history.header.state, path);
  let given = previous !== MISSING;
  const last = history.positionOf(at);
  if (given) yield { step: 0, value: previous };
  for (const [position, now] of pathValues(history, path, last)) {
    if (identical(now, previous)) continue;
    [previous, given] = [now, true];
    const cursor = history.cursorAt(position);
    yield now === MISSING ? { ...cursor, removed: true } : { ...cursor, value: now };
  }
  if (!given) throw new ValueError(noSuchPlace(history.header.state, path));
}

/** The same as numbers, for the buckets that `timeline` gives with the same arguments. */
export function plot(history: History, path: string, from: number, to: number, buckets: number): Plot {
  const course = seriesOf(history, path);
  runBriefly(course.run());
  return course.plot(from, to, buckets);
}
