import { realpathSync, rmSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { FileWatcher } from '../../src/node/file-watcher.ts';
import { foldersUnder } from '../../src/node/find-scenarios.ts';
import { folderOf } from '../scenario/folder.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, watch: vi.fn(fs.watch) };
});
beforeEach(() => void vi.mocked(watch).mockReset());

/** Watches the game and any new scenario, as `vera test --watch` does. */
async function watching(folder: string) {
  const changed = vi.fn();
  const watcher = new FileWatcher(changed);
  onTestFinished(() => watcher.close());
  watcher.track([join(folder, 'game.js')], Infinity, (path) => path.endsWith('.yaml'), await foldersUnder([folder]));
  return changed;
}

test('a folder takes one watcher, however many files it holds', async () => {
  await watching(folderOf(Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`art/${i}.png`, '']))));
  expect(watch).toHaveBeenCalledTimes(2);
});

test('a folder is watched by its full name, and its files are still known by the name given', async () => {
  const folder = folderOf({ 'runneradmin/game.js': '' });
  const short = join(folder, 'RUNNER~1');
  symlinkSync(join(folder, 'runneradmin'), short, 'junction');
  const native = vi.spyOn(realpathSync, 'native');
  const changed = await watching(short);
  expect(native).toHaveBeenCalledWith(short);
  expect(vi.mocked(watch).mock.calls.map(([path]) => path)).toEqual([realpathSync.native(short)]);
  writeFileSync(join(short, 'game.js'), 'saved');
  await vi.waitFor(() => expect(changed).toHaveBeenCalled(), 30_000);
});

test.each(['EMFILE', 'ENOSPC'])('changes are still seen when the system refuses a watcher with %s', async (code) => {
  vi.mocked(watch).mockImplementation(() => {
    throw Object.assign(new Error(code), { code });
  });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const folder = folderOf({ 'tests/a.png': '' });
  const changed = await watching(folder);
  const callsAfter = (change: () => void): number => {
    change();
    vi.advanceTimersByTime(5000);
    return changed.mock.calls.length;
  };
  expect(callsAfter(() => writeFileSync(join(folder, 'tests/b.png'), ''))).toBe(0);
  expect(callsAfter(() => writeFileSync(join(folder, 'tests/a.yaml'), ''))).toBe(1);
  expect(callsAfter(() => writeFileSync(join(folder, 'game.js'), 'saved'))).toBe(2);
  expect(callsAfter(() => rmSync(join(folder, 'tests'), { recursive: true }))).toBe(3);
});
