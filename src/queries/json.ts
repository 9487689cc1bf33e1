import type { Entry } from '../trace/entries.ts';
import type { Change } from '../values/change.ts';
import { formatPath } from '../values/path.ts';

/** An effect as the command line's JSON has it, with each path as text that `state` and `why` take. */
export function entryJson(entry: Entry): object {
  return { ...entry, changes: entry.changes.map(changeJson) };
}

export function changeJson({ at, ...change }: Change): object {
  return { ...change, path: formatPath(change.path) };
}
