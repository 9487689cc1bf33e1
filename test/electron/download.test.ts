import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { downloadElectron } from '../../scripts/electron.js';
import { scratch } from '../cli/vera.ts';

/** Whether `npm start` runs the installer, which here only leaves a mark and fails. */
function downloads(args: string[], env: object, present = false): boolean {
  const folder = scratch();
  writeFileSync(join(folder, 'install.js'), `require('fs').writeFileSync(__dirname + '/ran', ''); process.exit(1)`);
  if (present) writeFileSync(join(folder, 'path.txt'), 'electron');
  downloadElectron(folder, args, { DISPLAY: ':0', ...env });
  return existsSync(join(folder, 'ran'));
}

test('npm start downloads Electron only for someone who would see it, and outlives a failure', () => {
  expect(downloads([], {})).toBe(true);
  expect(downloads([], {}, true)).toBe(false);
  expect(downloads([], { CI: 'true' })).toBe(false);
  expect(downloads(['--browser'], {})).toBe(false);
  expect(downloads(['--no-launch'], {})).toBe(false);
  expect(downloads([], { DISPLAY: '' })).toBe(process.platform !== 'linux');
});

test('the installer’s progress and error are shown, and standard output stays clean', () => {
  const folder = scratch();
  writeFileSync(join(folder, 'install.js'), `console.log('41%'); console.error('no route'); process.exit(1)`);
  const script = new URL('../../scripts/electron.js', import.meta.url);
  const code = `import('${script}').then((m) => m.downloadElectron(process.cwd(), [], { DISPLAY: ':0' }))`;
  const { stdout, stderr } = spawnSync(process.execPath, ['-e', code], { cwd: folder, encoding: 'utf8' });
  expect([stdout, stderr]).toEqual(['', expect.stringMatching(/41%\nno route\nElectron was not downloaded/)]);
});
