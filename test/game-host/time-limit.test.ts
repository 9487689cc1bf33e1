import { beforeEach, expect, test, vi } from 'vitest';
import { tellParent } from '../../src/game-host/child/parent.ts';
import { limited, limitedBatch } from '../../src/game-host/child/time-limit.ts';

/** A clock that moves only when game code spends time, and the moment at which `vm` would stop that code. */
const clock = vi.hoisted(() => {
  const clock = { now: 0, deadline: Infinity };
  vi.spyOn(Date, 'now').mockImplementation(() => clock.now);
  vi.spyOn(performance, 'now').mockImplementation(() => clock.now);
  return clock;
});
const hooks = () => globalThis[Symbol.for('vera-kit.hooks')];

vi.mock('node:vm', () => ({
  Script: class {
    runInThisContext({ timeout }) {
      clock.deadline = clock.now + timeout;
      return hooks().job();
    }
  },
}));
vi.mock('node:worker_threads', () => ({
  Worker: vi.fn().mockImplementation(
    class {
      unref = vi.fn();
    },
  ),
}));
vi.mock('../../src/game-host/child/parent.ts', () => ({
  settings: { limits: { timeoutMs: 2000 } },
  tellParent: vi.fn(),
}));
vi.mock('../../src/game-host/child/locate.ts', () => ({ gameFrames: () => [{ file: 'game.ts', line: 3 }] }));

function spend(ms: number): void {
  clock.now += ms;
  if (clock.now > clock.deadline) throw Object.assign(new Error(), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
}

/** Runs dispatches that take these times, and gives how many finished. */
function dispatch(...times: number[]): number {
  let done = 0;
  while (limitedBatch(() => (spend(times[done]), ++done < times.length)));
  return done;
}

beforeEach(() => void vi.mocked(tellParent).mockClear());

test('the time limit is for each dispatch, not for the run', () => {
  expect(dispatch(2000, 30, 2000, 1, 1, 1999, 2000)).toBe(7);
  expect(() => dispatch(1, 2100)).toThrow('stopped after running for 2 s');
});

test('the stack is not sampled just before the limit, where the timer would end the sample and not the loop', () => {
  const samplesAfter = (ms: number) => limited(() => (spend(ms), hooks().sample(), tellParent.mock.calls.length));
  expect(samplesAfter(1900)).toBe(0);
  expect(samplesAfter(1500)).toBe(1);
});
