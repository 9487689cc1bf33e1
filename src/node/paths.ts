import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

/** The way from a folder to a path, with forward slashes on every system. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** A file that is named from its game module's folder, as a path from the working folder. */
export function gameFilePath(module: string, file: string): string {
  return relative('', resolve(dirname(module), file));
}

/** The nearest file with one of these names, in `folder` or above it. */
export function findUp(folder: string, names: string[]): string | undefined {
  const found = names.map((name) => join(folder, name)).find((path) => existsSync(path));
  return found ?? (dirname(folder) === folder ? undefined : findUp(dirname(folder), names));
}
