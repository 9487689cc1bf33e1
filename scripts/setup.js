// What `npm start` and `npm test` need on a fresh machine. It imports only Node's own modules, as none are installed yet.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');

/** Runs a program from the project's root, and stops this one if it fails. */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export function node(...args) {
  run(process.execPath, args);
}

export function npm(...args) {
  // npm is a batch file on Windows, so it is run by its script where npm has said where that is.
  if (process.env.npm_execpath) node(process.env.npm_execpath, ...args);
  else run('npm', args);
}

/** Installs a folder's locked packages, unless they are newer than its lock file. */
export function install(folder = root) {
  const installed = join(folder, 'node_modules/.package-lock.json');
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(folder, 'package-lock.json')).mtimeMs)
    return;
  npm('ci', '--prefix', folder, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
}
