import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Tells of each file that is read whole, once. A map or a card list is as much the game's as a module is. */
export function reportFileReads(report: (path: string) => void): void {
  const seen = new Set<string>();
  const reporting = <Read extends object>(read: Read): Read =>
    new Proxy(read, {
      apply(target, self, args: unknown[]) {
        const [file] = args;
        const path = file instanceof URL ? fileURLToPath(file) : typeof file === 'string' ? resolve(file) : undefined;
        if (path && !seen.has(path)) report(path);
        if (path) seen.add(path);
        return Reflect.apply(target as () => unknown, self, args);
      },
    });
  fs.readFileSync = reporting(fs.readFileSync);
  fs.promises.readFile = reporting(fs.promises.readFile);
  syncBuiltinESMExports();
}
