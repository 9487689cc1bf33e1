import type { Task } from '../history/task.ts';
import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { entriesOf, type PathKey } from '../values/path.ts';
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
  const open = (parent: unknown) => ({
    entries: entriesOf(parent)[Symbol.iterator](),
    indexed: Array.isArray(parent) || ArrayBuffer.isView(parent),
  });
  const path: PathKey[] = [];
  const stack = wanted ? [open(root)] : [];
  for (let visited = 1; stack.length > 0; visited++) {
    if (visited % SEARCHED_AT_ONCE === 0) yield;
    const { entries, indexed } = stack[stack.length - 1]!;
    const next = entries.next();
    if (next.done) {
      stack.pop();
      path.pop();
      continue;
    }
    const [key, child] = next.value;
    if ((holds(child) || (!indexed && holds(key))) && found.total++ < most)
      found.rows.push({ path: [...path, key], value: child });
    if (!isObject(child)) continue;
    path.push(key);
    stack.push(open(child));
  }
  return found;
}
