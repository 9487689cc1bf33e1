// A line that the game prints belongs to the history that was being played. That may be a replay which no branch has
// yet, and a reload may later hand it to another branch. So a line names its history by a number, its run, and each
// branch says which runs it holds.
import type { History } from '../history/history.ts';
import { getOrAdd } from '../values/get-or-add.ts';

/** A game prints again on each reload, so the lines of older runs than this are long out of the console. */
const MOST_RUNS = 100;

const runs = new WeakMap<History, number[]>();
const playing = new WeakMap<object, number>();
let lastRun = 0;

/** The history's own run, and then those of the equal histories that it took the place of. */
export function runsOf(history: History): number[] {
  return getOrAdd(runs, history, () => [++lastRun]);
}

export function takeOverRuns(history: History, old: History): void {
  runs.set(history, [...runsOf(history), ...runsOf(old)].slice(0, MOST_RUNS));
}

export function notePlaying(session: object, history: History): void {
  playing.set(session, runsOf(history)[0]!);
}

/** The run that a session's game plays, or played last. */
export function runPlayedBy(session: object | undefined): number | undefined {
  return session && playing.get(session);
}
