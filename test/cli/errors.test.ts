import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { writeGame } from '../game-host/faulty-game.ts';
import { scratch, vera } from './vera.ts';

test('an error that is not a mistake of the user is reported as ours, with its stack', async () => {
  const folder = scratch();
  const preload = join(folder, 'break.mjs');
  writeFileSync(
    preload,
    `import processes from 'node:child_process';
    import { syncBuiltinESMExports } from 'node:module';
    processes.fork = function broken() { throw new TypeError('out of order'); };
    syncBuiltinESMExports();`,
  );
  const env = { NODE_OPTIONS: `--import=${pathToFileURL(preload)}` };
  const { code, stdout, stderr } = await vera(['run', writeGame(folder), '--random', '1', '--json'], { env });
  expect([code, JSON.parse(stdout).error.code]).toEqual([3, 'INTERNAL']);
  expect(stderr).toMatch(/^error: This is a bug in vera-kit.*\nTypeError: out of order\n +at \S*broken/);
});

test.each([['run', '--random', '1'], ['test'], ['check']])(
  'a path that the system refuses is bad input to vera %s',
  async (command, ...flags) => {
    const { code, stderr } = await vera([command, `${'x'.repeat(300)}.ts`, ...flags]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: (Cannot read|There is no) /)]);
  },
);
