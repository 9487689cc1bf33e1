// Which code made a trace is kept beside the histories and not in the trace, so that equal runs still give equal files.
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import type { CodeVersion } from '../session/branch.ts';
import type { StampedFile, TraceVersions } from '../session/hosts.ts';
import { readRecord, writeRecord } from './json-file.ts';

const MOST_FILES = 200;

export function traceVersionsIn(home: string): TraceVersions {
  const record = join(home, 'trace-versions.json');
  const read = () => readRecord<Record<string, CodeVersion>>(record);
  // Another release of the engine may record the same game differently.
  const keyOf = ({ path, stamp, steps }: StampedFile): string =>
    `${manifest.version} ${stamp} ${steps} ${resolve(path)}`;
  return {
    get: (file) => read()[keyOf(file)],
    set(file, version) {
      const entries = Object.entries({ ...read(), [keyOf(file)]: version });
      writeRecord(record, Object.fromEntries(entries.slice(-MOST_FILES)));
    },
  };
}

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  try {
    const { size, mtimeMs } = statSync(path);
    return `${size} ${mtimeMs}`;
  } catch {
    return 'none';
  }
}
