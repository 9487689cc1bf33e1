import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { utilityProcess } from 'electron';
import { expect, test, vi } from 'vitest';
import { spawnUtility } from '../../electron/spawn.ts';

vi.mock('electron', () => ({ utilityProcess: { fork: vi.fn() } }));

function spawned() {
  const utility = Object.assign(new EventEmitter(), { stdout: new PassThrough(), stderr: new PassThrough() });
  utility.kill = vi.fn(() => false);
  vi.mocked(utilityProcess.fork).mockReturnValue(utility);
  return { utility, child: spawnUtility('game.js', [], []) };
}

test('keeps V8’s last message, and output that comes after the exit', async () => {
  const { utility, child } = spawned();
  const { stderr } = utility;
  await setImmediate();
  utility.emit('error', 'FatalError', 'Reached heap limit', '{"event": "Allocation failed"}');
  utility.emit('exit', 1);
  stderr.removeAllListeners();
  await setImmediate();
  stderr.end('late');
  expect(await text(child.stderr)).toBe('\nFATAL ERROR: Reached heap limit Allocation failed\nlate');
});

test('kills a process that had not started when it was told to', () => {
  const { utility, child } = spawned();
  child.kill();
  utility.emit('spawn');
  expect(utility.kill).toHaveBeenCalledTimes(2);
});
