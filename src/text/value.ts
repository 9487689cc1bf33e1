import { formatValue, isIdentifier } from '../values/format.ts';
import { kindOf } from '../values/kind.ts';
import { entriesOf, sizeOf } from '../values/path.ts';

const WIDTH = 100;

/** The whole of a value: on one line where it fits, and otherwise as an indented outline. */
export function* valueLines(value: unknown, label = '', indent = ''): Generator<string> {
  const size = sizeOf(value);
  const short = formatValue(value, size === 0 ? Infinity : WIDTH);
  if (size === 0 || !short.includes('…')) return yield indent + label + short;
  const kind = kindOf(value);
  const listed = kind === 'array' || kind === 'typed';
  const opening = /^[^[{]*[[{]/.exec(short)![0];
  yield indent + label + opening;
  let row = '';
  for (const [key, child] of entriesOf(value)) {
    if (row && (row.length > WIDTH || kindOf(child) !== 'atom')) {
      yield `${indent} ${row}`;
      row = '';
    }
    const name = typeof key === 'string' && isIdentifier(key) ? key : formatValue(key, Infinity);
    if (listed && kindOf(child) === 'atom') row += ` ${formatValue(child, Infinity)},`;
    else yield* valueLines(child, kind === 'set' ? '' : `${name}: `, `${indent}  `);
  }
  if (row) yield `${indent} ${row}`;
  yield indent + (listed ? ']' : '}');
}
