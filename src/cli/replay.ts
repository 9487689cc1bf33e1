import { divergenceAt } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { replayHistory, withTraceAndGame } from '../game-host/replay-trace.ts';
import { exportTrace } from '../node/traces/writer.ts';
import { fail, UserError } from '../values/user-error.ts';
import { compareHeaders } from '../trace/divergence.ts';
import { printComparison } from './diff.ts';
import type { GameFlags } from './game-options.ts';
import { describeProblem, gameOptions, reportingProblems } from './game-problems.ts';
import { printNote, progress } from './output.ts';

interface ReplayFlags extends GameFlags {
  game: string;
  update?: boolean;
  keepStart?: boolean;
}

export function replay(path: string, flags: ReplayFlags): Promise<number> {
  const { game, update, keepStart } = flags;
  if (update && path === '-') throw new UserError('--update rewrites a file, so it needs the path of one.');
  const options = { ...gameOptions(game, flags), onProgress: progress('Reading') };
  return reportingProblems(game, flags, () =>
    withTraceAndGame(path, game, options, async ({ history, notices }, stage) => {
      for (const notice of notices) printNote(notice);
      const report = progress('Replaying');
      const differs = divergenceWatch(history);
      const replayed = await replayHistory(stage, history, {
        keepStart,
        stop(sofar) {
          report(sofar.stepCount / history.stepCount);
          return !update && differs(sofar);
        },
      });
      if (update && replayed.stepCount < history.stepCount) {
        const problem = describeProblem(replayed.step(replayed.stepCount).error!, game);
        fail(
          'REPLAY_STOPPED',
          `${path} is left as it was, since the replay stopped at step ${replayed.stepCount}.\n${problem}`,
        );
      }
      const exitCode = printComparison(history, replayed, [path, `replayed on ${game}`], Boolean(flags.json));
      if (!update || exitCode === 0) return exitCode;
      await exportTrace(path, replayed.lines());
      printNote(`Updated ${path}.`);
      return 0;
    }),
  );
}

/** Tells whether a growing history has left `old` yet, looking at each step once. */
function divergenceWatch(old: History): (growing: History) => boolean {
  let checked = 0;
  return (growing) => {
    if (checked === 0 && compareHeaders(old.header, growing.header)) return true;
    while (checked < growing.stepCount) if (divergenceAt(old, growing, ++checked)) return true;
    return false;
  };
}
