import type { GameOutline } from '../game-client/protocol.ts';
import { divergenceFrom } from '../history/compare.ts';
import { replayOf } from '../game-client/input-source.ts';
import { History } from '../history/history.ts';
import { finish } from '../history/task.ts';
import { FileLines } from '../node/traces/file-lines.ts';
import { exportTrace } from '../node/traces/writer.ts';
import { diffReplay } from '../queries/index.ts';
import { startOf } from '../sandbox/replay.ts';
import { describeProblem } from '../report/problem.ts';
import { formatValue } from '../values/format.ts';
import { fail, UserError } from '../values/user-error.ts';
import { printDiff, sameSoFar } from './diff.ts';
import type { GameFlags } from './games.ts';
import { writePage } from './export.ts';
import { printNote, progress } from './output.ts';
import { withTraceAndGame } from './trace-and-game.ts';

interface ReplayFlags extends GameFlags {
  game: string;
  update?: boolean;
  all?: boolean;
  keepStart?: boolean;
}

export function replay(path: string, flags: ReplayFlags): Promise<number> {
  const { game, update, all, keepStart } = flags;
  if (update && path === '-') throw new UserError('--update rewrites a file, so it needs the path of one.');
  return withTraceAndGame(path, flags, async (history, client, opened) => {
    if (update) opened.reader.assertWhole('It is left as it was. Use a whole copy, or remove the cut line.');
    const doubt = whyAnotherGame(history, client.outline, game);
    if (doubt && update) fail('BAD_INPUT', `${path} is left as it was: ${doubt}`);
    if (doubt) printNote(`${path} may be of another game: ${doubt}`);
    const start = keepStart ? history.header : startOf(history.header);
    const replayed = await client.begin(start, (header) => new History(header, FileLines.temporary(header)));
    const report = progress('Replaying');
    /** The first step that has not been found to be the same. */
    let from = 0;
    const hasDiverged = (): boolean => {
      report(replayed.stepCount / history.stepCount);
      // These need the whole replay.
      if (update || all) return false;
      if (finish(divergenceFrom(history, replayed, from))) return true;
      from = replayed.stepCount + 1;
      return false;
    };
    const steps = replayOf(history, 0);
    if (!hasDiverged())
      await client.appendSteps(replayed, { ...steps, stop: (done, error) => hasDiverged() || steps.stop(done, error) });
    if (update && replayed.stepCount < history.stepCount) {
      const problem = describeProblem(replayed.step(replayed.stepCount).error!, game);
      fail(
        'REPLAY_STOPPED',
        `${path} is left as it was, since the replay stopped at step ${replayed.stepCount}.\n${problem}`,
      );
    }
    const answer = await diffReplay(history, replayed, from, all);
    if (answer.same) opened.reader.assertWhole(sameSoFar(answer.steps));
    const exitCode = await printDiff(answer, [path, `replayed on ${game}`], flags);
    if (!update || exitCode === 0) return exitCode;
    // Windows refuses to rename onto a file that is open.
    opened.lines.close();
    const { page } = opened.reader;
    // The old views are of the old run.
    if (page) await writePage(path, { ...opened, views: undefined }, replayed, page.views && client, flags);
    else await exportTrace(path, replayed.lines());
    printNote(`Updated ${path}.`);
    return 0;
  });
}

/** Why a trace seems not to be a recording of this game, if it does. Games that give no name all have the same one. */
function whyAnotherGame(
  { header, stepIndex }: History,
  { name, commands }: GameOutline,
  module: string,
): string | undefined {
  if (header.game !== name) {
    const names = `it was recorded from ${formatValue(header.game)}, and ${module} is ${formatValue(name)}.`;
    return `${names} If the game was renamed, change "game" in the trace's first line.`;
  }
  const sent = [...stepIndex.commands.keys()].filter(Boolean);
  if (sent.length === 0 || commands.some(({ type }) => sent.includes(type))) return undefined;
  return `${module} has a rule for none of its commands, ${formatValue(sent)}.`;
}
