import { printable } from '../values/format.ts';

/** A path as one word of a command that the user can paste. */
export function quoted(path: string): string {
  const text = printable(path.startsWith('-') ? `./${path}` : path);
  if (/^[\w./:@+-]+$/.test(text)) return text;
  return process.platform === 'win32' ? `"${text}"` : `'${text.replaceAll("'", `'\\''`)}'`;
}
