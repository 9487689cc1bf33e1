import { formatValue } from '../values/format.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { entriesOf, sizeOf, valueAt, type Path, type PathKey } from '../values/path.ts';
import type { Page, Preview, ValueRow } from './answers.ts';
import type { Task } from '../history/task.ts';

const ROOM = 120;
const SEARCHED_AT_ONCE = 2048;

export function previewOf(value: unknown): Preview {
  const preview: Preview = { kind: kindOf(value), text: formatValue(value, ROOM), size: sizeOf(value) };
  if (preview.size === 0 && !(typeof value === 'string' && value.length > 10 * ROOM)) preview.value = value;
  return preview;
}

export function rowAt(root: unknown, path: Path): ValueRow {
  return { ...previewOf(valueAt(root, path)), path };
}

/** A page of the children of the value at `path`. Nothing at the path gives no rows. */
export function childrenOf(root: unknown, path: Path, start: number, count: number): Page<ValueRow> {
  const value = valueAt(root, path);
  const rows: ValueRow[] = [];
  let index = 0;
  for (const [key, child] of entriesOf(value)) {
    if (rows.length >= count) break;
    if (index++ >= start) rows.push({ ...previewOf(child), path: [...path, key] });
  }
  return { total: sizeOf(value), rows };
}

/** The first `most` places under `root` whose key or value holds the text, in any case, and how many there are. */
export function* searchState(root: unknown, text: string, most: number): Task<Page<Path>> {
  const wanted = text.trim().toLowerCase();
  const found: Page<Path> = { total: 0, rows: [] };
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
    if ((holds(child) || (!indexed && holds(key))) && found.total++ < most) found.rows.push([...path, key]);
    if (!isObject(child)) continue;
    path.push(key);
    stack.push(open(child));
  }
  return found;
}
