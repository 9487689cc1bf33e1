import { LONGEST_BY_CHANCE } from '../history/chance-slide.ts';
import type { History } from '../history/history.ts';
import type { Change } from '../values/change.ts';
import { identical } from '../values/equal.ts';
import { ifReadable } from '../values/if-readable.ts';
import { isObject } from '../values/kind.ts';
import { parsePath } from '../values/parse-path.ts';
import { valueAt, type Path } from '../values/path.ts';
import type { Cursor } from './answers.ts';

/** A view names much the same paths at every step, and to read them again would be most of the work. */
let lastParsed = new Map<string, Path | undefined>();

/**
 * Those of `paths` whose value the cursor's effect changed, or without an effect its whole step. An element that only
 * slid along its array has not changed, and neither has a path that cannot be read.
 */
export function changedPaths(history: History, at: Cursor, paths: string[]): string[] {
  // This refuses a cursor that is outside the history.
  history.positionOf(at);
  if (at.step === 0 || (at.effect === undefined && history.failed(at.step))) return [];
  const { effects, edit } = history.step(at.step);
  const index = at.effect === undefined ? undefined : at.effect - history.firstEffect(at.step);
  const writers = index === undefined ? (edit ? [edit] : effects) : [effects[index]!];
  const shifts = writers
    .flatMap(({ changes }) => changes)
    .filter(({ op, path }) => op !== 'set' && typeof path.at(-1) === 'number')
    .reverse();
  const before = history.stateAt(index ? { step: at.step, effect: at.effect! - 1 } : { step: at.step - 1 });
  const after = history.stateAt(at);

  const known = lastParsed;
  lastParsed = new Map(paths.map((text) => [text, known.get(text) ?? ifReadable(() => parsePath(text))]));
  return paths.filter((text) => {
    const path = lastParsed.get(text);
    if (!path) return false;
    const former = formerPath(path, shifts, after);
    if (!former) return true;
    const now = valueAt(after, path);
    const [oldList, list] = [valueAt(before, former.slice(0, -1)), valueAt(after, path.slice(0, -1))];
    // Dice and scores keep their places, even where a slide would explain their new values.
    const isRow =
      Array.isArray(oldList) &&
      Array.isArray(list) &&
      list.length === oldList.length &&
      list.length <= LONGEST_BY_CHANCE;
    return !identical(isRow && !isObject(now) ? valueAt(oldList, path.slice(-1)) : valueAt(before, former), now);
  });
}

/** Where the value at `path` stood before some inserts and removals, given newest first. Nothing if one put it there. */
function formerPath(path: Path, shifts: Change[], state: unknown): Path | undefined {
  const former = [...path];
  for (const { op, path: place } of shifts) {
    const depth = place.length - 1;
    const [index, shifted] = [former[depth], place[depth] as number];
    if (typeof index !== 'number' || index < shifted) continue;
    if (!place.every((key, i) => i === depth || key === former[i])) continue;
    // A Map or an object may have numbers for keys too, and those stay as they are.
    if (!Array.isArray(valueAt(state, path.slice(0, depth)))) continue;
    if (op === 'insert' && index === shifted) return undefined;
    former[depth] = index + (op === 'insert' ? -1 : 1);
  }
  return former;
}
