// A process that plays a check's games. It keeps nothing from one call to the next but the compiled game.
import { closeSync, openSync, writeSync } from 'node:fs';
import { declaredBy } from '../../runner/check/declared.ts';
import type { Fault } from '../../runner/check/fault.ts';
import { follow } from '../../runner/check/follow.ts';
import { explore, type LaneJob } from '../../runner/check/lane.ts';
import type { Rig } from '../../runner/check/rig.ts';
import { trial, type TrialOptions } from '../../runner/check/trial.ts';
import type { Script } from '../../runner/verify/lab.ts';
import type { Bundle } from '../bundle.ts';
import { openLab } from '../child/instances.ts';
import { explain } from '../child/load-game.ts';
import { serveParent } from '../child/parent.ts';
import { outlineOf } from '../child/questions.ts';
import { TimedOut } from '../child/time-limit.ts';
import { ProblemError } from '../problem.ts';

export type CheckCalls = typeof calls;

export interface CheckEvents {
  /** A game of the lane with this index has ended. */
  played(lane: number): void;
}

let rig: Rig;

const calls = {
  async load(bundle: Bundle) {
    const lab = await openLab(bundle);
    const { game } = await lab.fresh();
    const forms = new Map(outlineOf(game).commands.map(({ type, schema }) => [type, schema]));
    rig = { ...lab, forms, isTimeout: (thrown) => thrown instanceof TimedOut };
    try {
      return declaredBy(game);
    } catch (thrown) {
      throw new ProblemError(explain(thrown));
    }
  },

  /** With `journal`, that file always holds the count of calls of game code, and so survives the one that is fatal. */
  async explore(job: LaneJob, journal?: string) {
    const fd = journal === undefined ? undefined : openSync(journal, 'w');
    const calling = fd === undefined ? undefined : (count: number): void => void writeSync(fd, String(count), 0);
    try {
      return await explore(rig, job, { calling, played: () => void parent.played.asEvent(job.index) });
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  },

  trial: (fault: Fault, options: TrialOptions) => trial(rig, fault, options),

  follow: (scripts: Script[], first: number) => follow(rig, scripts, first),
};

// Thousands of games' worth of printing would bury the report.
for (const method of ['log', 'info', 'debug', 'warn', 'error', 'dir', 'trace', 'table'] as const)
  console[method] = () => {};
const parent = serveParent<CheckEvents>(calls);
// What a timer of the game's throws belongs to no step.
process.on('uncaughtException', () => {});
