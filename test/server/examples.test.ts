import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, cpSync, existsSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { recentEntries } from '../../src/server/picker.ts';
import { ROOT, scratch } from '../cli/vera.ts';
import { launch } from './debugger.ts';

/** The package in a folder that cannot be written, and what launches it. Root can write anywhere, so it runs as nobody. */
function readOnlyInstall() {
  const [folder, home] = [scratch(), scratch()];
  for (const part of ['dist', 'fixtures/games', 'package.json'])
    cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  cpSync(join(folder, 'fixtures/games/starter'), join(folder, 'theirs'), { recursive: true });
  execFileSync('chmod', ['-R', 'a+rX', folder]);
  symlinkSync(realpathSync(join(ROOT, 'node_modules')), join(folder, 'node_modules'));
  execFileSync('chmod', ['-R', 'a-w', folder]);
  onTestFinished(() => void execFileSync('chmod', ['-R', 'u+w', folder]));
  chmodSync(home, 0o777);
  const uid = process.getuid() === 0 ? 65534 : undefined;
  return { folder, options: { home, uid, cwd: folder, cli: join(folder, 'dist/cli.js') } };
}

test.skipIf(process.platform === 'win32')('read-only examples open their scenarios, and take new tests', async () => {
  const { folder, options } = readOnlyInstall();
  const { rpc, send, branch } = await launch(['fixtures/games/cards/game.ts'], options);
  await send('EndTurn');
  const saved = await rpc.saveScenario(branch().id, 1, 'The rival answers');
  expect([saved.failures, resolve(folder, saved.file).startsWith(options.home)]).toEqual([[], true]);
  const scenarios = await rpc.scenarios();
  expect(scenarios.map(({ name }) => name)).toContain('The rival answers');
  expect((await rpc.openScenario(scenarios[0].file)).step).toBeGreaterThan(0);

  await rpc.open('fixtures/games/chess/tests/castling.scenario.yaml');
  expect(branch().steps).toBeGreaterThan(0);
  // This is no example, so it stays where it is.
  await rpc.open('theirs/kill.scenario.yaml');
  expect(branch().steps).toBeGreaterThan(0);
  await expect(rpc.saveScenario(branch().id, 1, 'No room')).rejects.toMatchObject({
    message: expect.stringContaining('permission denied'),
  });
});

test('each example opens as a copy, which keeps the user’s changes', async () => {
  const { rpc, home, status } = await launch([]);
  const { examples } = await rpc.home();
  expect(examples.map(({ name }) => name).sort()).toEqual(['cards', 'chess', 'dungeon', 'faulty', 'starter']);
  for (const { name } of examples) {
    await rpc.openExample(name);
    expect(status().session.game.problem).toBeUndefined();
  }
  const [{ name, path }] = (await rpc.home()).recent;
  expect([name, path.startsWith(home), existsSync(join(dirname(path), 'rules.ts'))]).toEqual([
    join('faulty', 'game.ts'),
    true,
    true,
  ]);
  appendFileSync(path, '// Mine.\n');
  await rpc.openExample('faulty');
  expect(readFileSync(path, 'utf8')).toContain('// Mine.');
});

test('recent files are named with as many folders as tell them apart', () => {
  const paths = ['/a/src/game.ts', '/b/src/game.ts', '/b/chess/game.ts', '/a/run.jsonl', '/a/x.jsonl', '/b/x.jsonl'];
  expect(recentEntries(paths.map((path) => resolve(path))).map(({ name }) => name)).toEqual(
    ['a/src/game.ts', 'b/src/game.ts', 'chess/game.ts', 'run.jsonl', 'a/x.jsonl', 'b/x.jsonl'].map((name) =>
      join(name),
    ),
  );
});
