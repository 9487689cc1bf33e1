import { divergenceFrom } from '../history/compare.ts';
import { replayHistory, withTraceAndGame } from '../game-host/replay-trace.ts';
import { finish } from '../history/task.ts';
import { exportTrace } from '../node/traces/writer.ts';
import { diff } from '../queries/index.ts';
import { fail, UserError } from '../values/user-error.ts';
import { printDiff } from './diff.ts';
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
    withTraceAndGame(path, game, options, async ({ history, notices }, client) => {
      for (const notice of notices) printNote(notice);
      const report = progress('Replaying');
      let from = 0;
      const replayed = await replayHistory(client, history, {
        keepStart,
        stop(sofar) {
          report(sofar.stepCount / history.stepCount);
          if (update) return false;
          if (finish(divergenceFrom(history, sofar, from))) return true;
          from = sofar.stepCount + 1;
          return false;
        },
      });
      if (update && replayed.stepCount < history.stepCount) {
        const problem = describeProblem(replayed.step(replayed.stepCount).error!, game);
        fail(
          'REPLAY_STOPPED',
          `${path} is left as it was, since the replay stopped at step ${replayed.stepCount}.\n${problem}`,
        );
      }
      const exitCode = await printDiff(await diff(history, replayed, from), [path, `replayed on ${game}`], flags);
      if (!update || exitCode === 0) return exitCode;
      await exportTrace(path, replayed.lines());
      printNote(`Updated ${path}.`);
      return 0;
    }),
  );
}
