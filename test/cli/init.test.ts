import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, vera } from './vera.ts';

test('writes a game that passes test and check, in a folder with no package.json', async () => {
  const cwd = scratch();
  const { stdout } = await vera(['init', 'my game/é', '--json'], { cwd });
  expect(JSON.parse(stdout).files).toEqual(
    ['game.ts', 'kill.scenario.yaml', 'AGENTS.md'].map((name) => join('my game/é', name)),
  );
  expect(await vera(['test'], { cwd })).toMatchObject({ code: 0 });
  expect(await vera(['check', 'my game/é/game.ts'], { cwd })).toMatchObject({ code: 0 });
});

test.each(['game.ts', 'kill.scenario.yaml'])('writes nothing beside the user’s own %s', async (name) => {
  const cwd = scratch();
  writeFileSync(join(cwd, name), 'mine');
  expect(await vera(['init'], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(`${name} already`) });
  expect(readdirSync(cwd)).toEqual([name]);
  expect(readFileSync(join(cwd, name), 'utf8')).toBe('mine');
});

test('leaves a project’s own AGENTS.md as it is', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'AGENTS.md'), 'mine');
  expect(JSON.parse((await vera(['init', '--json'], { cwd })).stdout).files).toEqual(['game.ts', 'kill.scenario.yaml']);
  expect(readFileSync(join(cwd, 'AGENTS.md'), 'utf8')).toBe('mine');
});

test('explains a file in the folder’s place', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'notes'), '');
  expect(await vera(['init', 'notes'], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining('notes') });
});
