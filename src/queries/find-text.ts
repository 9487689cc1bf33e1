import type { Task } from '../history/task.ts';
import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { entriesOf, type Path } from '../values/path.ts';
import type { Located, Page } from './answers.ts';

const SEARCHED_AT_ONCE = 2048;

/** The first `most` places under `root` whose key or value holds the text, in any case, and how many there are. */
export function* findText(root: unknown, text: string, most: number): Task<Page<Located>> {
  const wanted = text.trim().toLowerCase();
  const found: Page<Located> = { total: 0, rows: [] };
  const holds = (value: unknown): boolean => {
    const shown = value instanceof Date ? formatValue(value) : isObject(value) ? '' : String(value);
    return shown.toLowerCase().includes(wanted);
  };
  let visited = 0;
  function* visit(parent: unknown, path: Path): Task<void> {
    const indexed = Array.isArray(parent) || ArrayBuffer.isView(parent);
    for (const [key, value] of entriesOf(parent)) {
      if (++visited % SEARCHED_AT_ONCE === 0) yield;
      const matches = holds(value) || (!indexed && holds(key));
      if (matches && found.total++ < most) found.rows.push({ path: [...path, key], value });
      if (isObject(value)) yield* visit(value, [...path, key]);
    }
  }
  if (wanted) yield* visit(root, []);
  return found;
}
