import { statSync, type Stats } from 'node:fs';
import { withFileErrors } from './file-error.ts';

/** Whether a path is named like a TypeScript or JavaScript module. */
export function isGameFile(path: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(path);
}

/** What is at a path that the user gave, if anything is. Throws a `UserError` where the system will not say. */
export function entryAt(path: string, verb: 'read' | 'write' = 'read'): Stats | undefined {
  return withFileErrors(verb, path, () => statSync(path, { throwIfNoEntry: false }));
}
