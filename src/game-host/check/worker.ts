// A process that plays a check's games. It keeps nothing from one call to the next but the compiled game.
import { closeSync, openSync, writeSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { declaredBy } from '../../check/declared.ts';
import type { Fault } from '../../check/fault.ts';
import { follow } from '../../check/follow.ts';
import { explore, type LaneJob } from '../../check/lane.ts';
import type { Rig } from '../../check/rig.ts';
import { trail, trial, type TrialOptions } from '../../check/trial.ts';
import type { Script } from '../../sandbox/lab.ts';
import type { Bundle } from '../bundle.ts';
import { openLab } from '../child/instances.ts';
import { explain } from '../child/load-game.ts';
import { serveParent } from '../child/parent.ts';
import { outlineOf } from '../child/questions.ts';
import { TimedOut } from '../child/time-limit.ts';
import { UserError } from '../../values/user-error.ts';

export type CheckCalls = typeof calls;

export interface CheckEvents {
  /** Games of the lane with this index have ended. */
  played(lane: number, games: number): void;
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
      throw new UserError(explain(thrown));
    }
  },

  /** A `journal` is given the count of calls of game code. */
  explore(job: LaneJob, journal?: string) {
    const played = (games: number): void => void parent.played.asEvent(job.index, games);
    if (journal === undefined) return explore(rig, job, { played });
    return withJournal(journal, (calling) => explore(rig, job, { calling, played }));
  },

  trail: (fault: Fault, journal: string) => withJournal(journal, (note) => trail(rig, fault, note)),

  trial: (fault: Fault, options: TrialOptions) => trial(rig, fault, options),

  follow: (scripts: Script[], first: number) => follow(rig, scripts, first),
};

/** The file's first line is always the last thing noted, in JSON, and so it outlives a call that is fatal. */
async function withJournal<T>(path: string, work: (note: (value: unknown) => void) => Promise<T>): Promise<T> {
  const fd = openSync(path, 'w');
  try {
    return await work((value) => void writeSync(fd, `${JSON.stringify(value)}\n`, 0));
  } finally {
    closeSync(fd);
  }
}

// V8 would take an engine for long-lived, and short games would then spend a quarter of their time on collection.
setFlagsFromString('--no-allocation-site-pretenuring');
// Thousands of games' worth of printing would bury the report.
for (const method of ['log', 'info', 'debug', 'warn', 'error', 'dir', 'trace', 'table'] as const)
  console[method] = () => {};
const parent = serveParent<CheckEvents>(calls);
// What a timer of the game's throws belongs to no step.
process.on('uncaughtException', () => {});
