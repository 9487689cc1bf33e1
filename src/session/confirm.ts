// Finds out whether the running code gives the steps of a run that came from outside, or from other code. A long run
// takes seconds to replay, so that starts in the background when the game is chosen, and a file that is known to be
// this code's is not replayed at all.
import { verifySteps } from '../game-client/verify-steps.ts';
import type { History } from '../history/history.ts';
import { throwIfCancelled } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import type { Branch, CodeVersion } from './branch.ts';
import type { Session } from './session.ts';

/** A run with fewer steps is replayed in about the time that a second process takes to start. */
export const LONG_RUN = 2000;
const POLL_MS = 20;

interface Confirmed {
  version: CodeVersion;
  /** How many of the history's first steps that version has been seen to give. */
  steps: number;
  /** The replay in the background is still going on. */
  running: boolean;
}

const confirmed = new WeakMap<History, Confirmed>();

export function noteConfirmed(history: History, version: CodeVersion, steps: number): void {
  confirmed.set(history, { version, steps, running: false });
}

/** Starts to confirm the current branch, if it is long and that has not been tried on this code. */
export function startConfirming(session: Session): void {
  const { current, game } = session;
  const { history, version, origin, loading } = current;
  if (!game || version === game.version || confirmed.get(history)?.version === game.version) return;
  if (history.header.imported || origin.kind === 'scenario' || (!loading && history.stepCount < LONG_RUN)) return;
  const progress = { version: game.version, steps: -1, running: true };
  confirmed.set(history, progress);
  // Whatever goes wrong here goes wrong again in the full replay that playing on falls back to, and is reported there.
  void confirm(session, current, progress)
    .catch(() => {})
    .finally(() => (progress.running = false));
}

async function confirm({ game, store }: Session, branch: Branch, progress: Confirmed): Promise<void> {
  const { history, origin, version } = branch;
  await branch.loading;
  // A file's branch has a version once it holds anything but the file's steps.
  const file = origin.kind === 'file' && version === undefined ? { ...origin, steps: history.stepCount } : undefined;
  if (file && store.traceVersions?.get(file) === progress.version) return void (progress.steps = history.stepCount);
  await game!.client.inBackground(async (process) => {
    for await (const steps of verifySteps(process, history)) progress.steps = steps;
    if (file && progress.steps === file.steps) store.traceVersions?.set(file, progress.version);
  });
}

/** Whether the running code is known to give the current branch up to a step. It waits for a replay that is under way. */
export async function isConfirmed(session: Session, op: Operation, step: number): Promise<boolean> {
  if (step >= LONG_RUN) startConfirming(session);
  const progress = confirmed.get(session.current.history);
  if (progress?.version !== session.playing().version) return false;
  while (progress.running && progress.steps < step) {
    throwIfCancelled(op.signal);
    op.report(Math.max(0, progress.steps) / Math.max(1, step), 'Checking that today’s code gives this run');
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
  return progress.steps >= step;
}
