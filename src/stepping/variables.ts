// No variable is stored with the stops. To see them, the call is run again and these are asked on the way.
import { nodeBehind } from '../core/store/keys.ts';
import type { Page } from '../queries/answers.ts';
import { isAtom } from '../values/kind.ts';
import { sizeOf, type Path } from '../values/path.ts';
import type { ShownValue, StackEntry, VariableRow } from './answers.ts';
import type { CallRecorder } from './call-recorder.ts';
import { variablesAt, type CodeMap } from './code-map.ts';
import { childrenIn, unguarded } from './snapshot.ts';
import type { StackLevel } from './stop-list.ts';

/** The levels beyond these are listed without their variables. */
const MOST_LEVELS = 100;

/** The children of the variable at `path`, in the function that is `level` calls out from the innermost. */
export interface ChildrenQuery {
  level: number;
  path: Path;
  start: number;
  count: number;
}

/** Innermost first. */
export function stackAt(map: CodeMap, recorder: CallRecorder, stop: number): StackEntry[] {
  const { stops, frames } = recorder.list;
  return levelsAt(recorder, stop).map((level, index) => {
    const { file, line, frame } = stops[level.stop!]!;
    const variables = index < MOST_LEVELS ? [...variablesOf(map, level)] : [];
    return {
      ...{ name: frames[frame]!.name, file, line, stop: level.stop! },
      variables: variables.map(([name, { id, value }]) => {
        const known = level.known?.get(id);
        return { name, ...recorder.show(value, known && Object.is(known.value, value) ? known.place : undefined) };
      }),
    };
  });
}

export function childrenAt(
  map: CodeMap,
  recorder: CallRecorder,
  stop: number,
  query: ChildrenQuery,
): Page<VariableRow> {
  const level = levelsAt(recorder, stop)[query.level];
  const [name, ...keys] = query.path;
  let value = level && variablesOf(map, level).get(name as string)?.value;
  let { place } = recorder.show(value);
  // A proxy's children are read from its target and so are not proxies. Their places follow from its own.
  const show = (key: unknown, child: unknown): ShownValue =>
    recorder.show(
      child,
      place && !nodeBehind(child) && isAtom(key) ? { ...place, path: [...place.path, key] } : undefined,
    );
  for (const sought of keys) {
    const found = [...named(value)].find(([shownKey]) => Object.is(shownKey, sought));
    value = found?.[2];
    place = found && show(found[1], value).place;
  }
  const rows: VariableRow[] = [];
  let index = 0;
  for (const [shownKey, key, child] of named(value)) {
    if (rows.length >= query.count) break;
    if (index++ >= query.start) rows.push({ ...show(key, child), path: [...query.path, shownKey] });
  }
  return { total: sizeOf(unguarded(value)), rows };
}

/** An object that is a Map's key or a Set's member goes by its position. */
function* named(value: unknown): Generator<[shownKey: unknown, key: unknown, child: unknown]> {
  let index = 0;
  for (const [key, child] of childrenIn(value)) yield [isAtom(key) ? key : `#${index++}`, key, child];
}

function levelsAt({ list }: CallRecorder, stop: number): StackLevel[] {
  return list.stack
    .slice(0, list.stops[stop]!.depth + 1)
    .filter((level) => level.stop !== undefined)
    .reverse();
}

/** The function's own variables, and those from outside that it uses, other than functions. */
function variablesOf(map: CodeMap, { live }: StackLevel): Map<string, { id: number; value: unknown }> {
  const { fn, locals } = map.sites[live.site]!;
  const found = new Map<string, { id: number; value: unknown }>();
  for (const [name, id] of variablesAt(map, live.site)) {
    const isOwn = locals.includes(id);
    if (!isOwn && !map.functions[fn]!.uses.includes(id)) continue;
    try {
      const value = live.read(map, id);
      if (isOwn || typeof value !== 'function') found.set(name, { id, value });
    } catch {
      // It is declared further down, and has no value yet.
    }
  }
  return found;
}
