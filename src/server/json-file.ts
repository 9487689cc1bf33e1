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

/** Replaces the file whole. These records are conveniences, so a disk that refuses one stops nothing. */
export function writeRecord(path: string, record: object): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, stringify(record), { mode: 0o600 });
    renameSync(draft, path);
  } catch {
    // The history's own writes report the state of the disk.
  }
}
