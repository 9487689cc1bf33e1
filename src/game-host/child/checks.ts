import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Job, JobEvents } from '../../check/batch.ts';
import type { CheckCalls, GameEvents } from '../../game-client/protocol.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Hooks } from '../../stepping/hooks.ts';
import type { StepError } from '../../trace/step.ts';
import { tellParent } from './parent.ts';

/** `sandbox` and `hooks` give those of the game that is loaded. Most processes never check, so each call loads its own code. */
export function checkCalls(
  sandbox: () => Sandbox,
  hooks: () => Hooks,
  progressed: GameEvents['progressed'],
): CheckCalls {
  function eventsFor({ index }: Job, counting: boolean): JobEvents {
    // V8 would take an engine for long-lived, and short games would then spend a quarter of their time on collection.
    setFlagsFromString('--no-allocation-site-pretenuring');
    const calling = counting ? (note: number) => tellParent({ note }) : undefined;
    calling?.(0);
    return {
      calling,
      progress: (fraction, causes = []) => (progressed(index, fraction, causes), setImmediate()),
      seconds: () => process.cpuUsage().user / 1e6,
    };
  }

  return {
    async playBatch(batch, counting) {
      const { playBatch } = await import('../../check/batch.ts');
      return playBatch(sandbox(), hooks(), batch, eventsFor(batch, counting));
    },

    async findPlay(job, counting) {
      const { findPlay } = await import('../../check/find/find.ts');
      return findPlay(sandbox(), hooks(), job, eventsFor(job, counting));
    },

    follow: async (scripts) => (await import('../../check/follow.ts')).follow(sandbox(), hooks(), scripts),

    async reproduce(fault, options) {
      const { reproduce } = await import('../../check/repro/reproduce.ts');
      return reproduce(sandbox(), options.stalling && hooks(), fault, options);
    },

    async findCrashSite(fault) {
      const { reproduce } = await import('../../check/repro/reproduce.ts');
      let last: StepError | undefined;
      const note = (place: StepError): void => {
        if (!last || place.file !== last.file || place.line !== last.line) tellParent({ note: (last = place) });
      };
      await reproduce(sandbox(), hooks(), fault, { stalling: [fault.stalled!] }, note);
      return last;
    },
  };
}
