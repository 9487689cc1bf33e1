import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** Resolves as this package does: its own entry points, by name, and its dependencies. */
export const ownRequire = createRequire(import.meta.url);

/** A path inside this package, wherever it is installed. */
export function ownFile(...parts: string[]): string {
  return join(dirname(ownRequire.resolve('vera-kit/package.json')), ...parts);
}
