import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { run } from './setup.js';

/**
 * Packages dist/ round an empty file in Electron's place, so that nothing is downloaded, and gives the app's folder.
 * `output` should be outside the checkout, where a package that was left out cannot be found by accident.
 */
export function packageOnPlaceholder(output, target = 'dir', env = process.env) {
  const electron = join(output, 'electron');
  mkdirSync(join(electron, 'resources'), { recursive: true });
  writeFileSync(join(electron, 'electron'), '');
  const builder = createRequire(import.meta.url).resolve('electron-builder/cli.js');
  const settings = [`-c.electronDist=${electron}`, `-c.directories.output=${output}`];
  run(process.execPath, [builder, '--linux', target, '--x64', ...settings], { env });
  return join(output, 'linux-unpacked/resources/app');
}
