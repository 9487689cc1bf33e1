// An output replaces only an earlier output of its own kind, so that a slip in a file's name destroys nothing.
import { closeSync, openSync, readSync } from 'node:fs';
import { constants, gunzipSync } from 'node:zlib';
import { isGzip } from '../reading/bytes.ts';
import { isPageStart } from '../reading/page.ts';
import { isHeaderLine } from '../trace/read.ts';
import { fail } from '../values/user-error.ts';
import { withFileErrors } from './file-error.ts';
import { entryAt, isGameFile } from './file-kinds.ts';
import { SCENARIO } from './find-scenarios.ts';

const SAMPLED = 2 ** 16;

export interface OutputKind {
  /** As in "it is not a trace". */
  name: string;
  /** Whether a file is of this kind, from the text at its start and at its end. */
  recognises(start: string, end: string): boolean;
}

export const TRACE: OutputKind = { name: 'a trace', recognises: (start) => isHeaderLine(start.split('\n', 1)[0]!) };
export const PAGE: OutputKind = { name: 'an exported page', recognises: isPageStart };

export function isPageName(path: string): boolean {
  return /\.html?$/i.test(path);
}

/** Whether writing there loses nothing but such an output. An empty file, a pipe and a device hold nothing to lose. */
export function isReplaceable(path: string, kind: OutputKind): boolean {
  const entry = entryAt(path, 'write');
  if (!entry?.isFile()) return !entry?.isDirectory();
  if (entry.size === 0) return true;
  const [start, end] = withFileErrors('read', path, () => readEnds(path, entry.size));
  return (start === '' && entry.size <= 2) || kind.recognises(start, end);
}

/** Throws a `UserError` unless an output of this kind may be written at the path. Call it before doing the work. */
export function assertReplaceable(path: string, kind: OutputKind): void {
  const refuse = (why: string): never => fail('BAD_INPUT', `Cannot write ${path}: ${why}.`);
  if (entryAt(path, 'write')?.isDirectory()) refuse('it is a folder, not a file');
  if (!isReplaceable(path, kind))
    refuse(`it is not ${kind.name}, so it is left as it is. Give another name, or delete it first`);
  if (isGameFile(path) || SCENARIO.test(path))
    refuse(`that is a name for code or a scenario, not for ${kind.name}. Give another name`);
  if (kind === TRACE && isPageName(path))
    refuse('that is a name for a page. Write a .vera.jsonl file, and give it to vera export');
}

/** Throws a `UserError` unless the path is a folder, or can become one. */
export function assertFolder(path: string): void {
  if (entryAt(path, 'write')?.isDirectory() === false)
    fail('BAD_INPUT', `Cannot write in ${path}: it is a file, not a folder. Give another name.`);
}

/** The text at both ends of a file, trimmed. The start of a packed file is unpacked. */
function readEnds(path: string, size: number): [start: string, end: string] {
  const fd = openSync(path, 'r');
  try {
    const readAt = (position: number): Buffer => {
      const buffer = Buffer.alloc(Math.min(size, SAMPLED));
      return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, position));
    };
    return [
      unpacked(readAt(0)).toString().trim(),
      readAt(Math.max(0, size - SAMPLED))
        .toString()
        .trim(),
    ];
  } finally {
    closeSync(fd);
  }
}

function unpacked(start: Buffer): Buffer {
  try {
    return isGzip(start) ? gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }) : start;
  } catch {
    // Damaged, so nothing will recognise it.
    return start;
  }
}
