import { readFileSync } from 'node:fs';

/** A file's bytes. One that is missing or cannot be read counts as empty. */
export function contentOf(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch {
    return Buffer.alloc(0);
  }
}
