import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parse, stringify } from '../values/encode.ts';
import { isObject } from '../values/kind.ts';

/** One of our own small records. One that is missing or damaged is as good as empty. */
export function readRecord<T>(path: string): Partial<T> {
  try {
    const record = parse(readFileSync(path, 'utf8'));
    return isObject(record) ? record : {};
  } catch {
    return {};
  }
}

/** Replaces the file whole. A disk that refuses it stops nothing, and gives false. */
export function writeRecord(path: string, record: object): boolean {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, stringify(record), { mode: 0o600 });
    renameSync(draft, path);
    return true;
  } catch {
    // The history's own writes report the state of the disk.
    return false;
  }
}
