import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { locateTyped } from '../../src/server/picker.ts';
import { scratch } from '../cli/vera.ts';
import { writeFiles } from '../game-host/faulty-game.ts';

test('a typed name is looked for in the folder on show, and ~ is the home folder', async () => {
  const [home, shown] = [scratch(), scratch()];
  writeFiles(home, { 'games/mine.ts': '' });
  writeFiles(shown, { 'package.json': '', '~draft.ts': '' });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await locateTyped('package.json', shown)).toMatchObject({ path: join(shown, 'package.json') });
  expect(await locateTyped('~draft.ts', shown)).toMatchObject({ path: join(shown, '~draft.ts') });
  expect(await locateTyped('~', shown)).toMatchObject({ path: home, kind: 'folder' });
  expect(await locateTyped(' "~/games/mine.ts" ', shown)).toMatchObject({ path: join(home, 'games/mine.ts') });
  await expect(locateTyped('README.md', shown)).rejects.toThrow(join(shown, 'README.md'));
});
