// Values as the window is sent them: one line of text each, since a whole value can be megabytes.
import type { Change } from '../values/change.ts';
import { contrastValues } from '../values/contrast.ts';
import { formatValue } from '../values/format.ts';
import { kindOf } from '../values/kind.ts';
import { entriesOf, sizeOf, type Path } from '../values/path.ts';
import { lookUp } from '../values/reach.ts';
import type { ChangeRow, Located, Page, Preview, ValueRow, WhyAnswer } from './answers.ts';

const ROOM = 120;

export function previewOf(value: unknown): Preview {
  const preview: Preview = { kind: kindOf(value), text: formatValue(value, ROOM), size: sizeOf(value) };
  if (preview.size === 0 && !(typeof value === 'string' && value.length > 10 * ROOM)) preview.value = value;
  return preview;
}

export function previewPlaces({ total, rows }: Page<Located>): Page<ValueRow> {
  return { total, rows: rows.map(({ path, value }) => ({ ...previewOf(value), path })) };
}

export function previewWrites({ writes, more, undone }: WhyAnswer): WhyAnswer<ChangeRow> {
  const row = ({ change, ...writer }: WhyAnswer['writes'][number]) => ({ ...writer, ...changeRow(change) });
  return { writes: writes.map(row), more, ...(undone && { undone: row(undone) }) };
}

export function changeRow({ op, path, before, after }: Change, effect?: number): ChangeRow {
  const row: ChangeRow = { op, path };
  if (op !== 'insert') row.before = previewOf(before);
  if (op !== 'remove') row.after = previewOf(after);
  if (row.before && row.after) {
    const { first, second, where } = contrastValues(before, after, ROOM);
    [row.before.text, row.after.text] = [first, second];
    if (where) row.where = where;
  }
  if (effect !== undefined) row.effect = effect;
  return row;
}

export function changePage(changes: readonly Change[], start: number, count: number): Page<ChangeRow> {
  return { total: changes.length, rows: changes.slice(start, start + count).map((change) => changeRow(change)) };
}

/** A page of the children of the value at `path`. Nothing at the path gives no rows. */
export function childrenOf(root: unknown, path: Path, start: number, count: number): Page<ValueRow> {
  const value = lookUp(root, path);
  const rows: ValueRow[] = [];
  let index = 0;
  for (const [key, child] of entriesOf(value)) {
    if (rows.length >= count) break;
    if (index++ >= start) rows.push({ ...previewOf(child), path: [...path, key] });
  }
  return { total: sizeOf(value), rows };
}
