import * as z from 'zod';
import { isGameFile } from '../../node/file-kinds.ts';
import { isSameFile } from '../../node/find-scenarios.ts';
import { basisOf, faultText, playedText, reproLines, verdictText } from '../../report/check.ts';
import { rangesFromHere, unreachedLines } from '../../report/unreached-text.ts';
import { unwiredLines } from '../../report/wiring-text.ts';
import type { CheckResult } from '../../server/api.ts';
import { PLAIN } from '../../text/step.ts';
import { formatValue } from '../../values/format.ts';
import { counted } from '../../values/plural.ts';
import { parseSeed } from '../../values/seed.ts';
import { fail } from '../../values/user-error.ts';
import type { Context } from '../context.ts';
import { waitForCheck } from '../running-check.ts';
import { noteFailed } from '../running-scenarios.ts';
import { branchText, briefTree } from '../session-text.ts';
import { flag, oneOf, page, seed, text, tool, whole } from '../tool.ts';
import { openWhole } from './play.ts';

export const game = text.describe('A game module to open first. Default: the open one.');

/** Many clients give up on a call after a minute, and a whole check can take longer. */
const WAIT_SECONDS = 45;
const RUN_IT = 'Call "check" with no arguments.';
/** So that a second page does not play everything again. */
const answers = new WeakMap<CheckResult, string[]>();

export const check = tool(
  "Run the game's scenarios, and play at random to find faults and unwired code. The first fault's shortest game becomes " +
    'the current branch. The work is done when this finds nothing.',
  {
    game,
    seed,
    runs: whole(1).describe('How many random games.'),
    search: z.number().min(0).max(1000).optional().describe('How much to search for deep faults. 1 is usual.'),
    wait: whole(0).describe(`Seconds, after which it answers that it goes on. Default ${WAIT_SECONDS}.`),
    fault: whole(1).describe('Go to this fault of the last check, and run nothing.'),
    unreached: flag.describe('List the lines that the last check did not reach, and run nothing.'),
    ...page,
  },
  {
    async run(context, args) {
      for (const option of ['game', 'seed', 'runs', 'search'] as const) oneOf(args, 'fault', 'unreached', option);
      if (args.fault !== undefined) return openFault(context, lastCheck(context), args.fault);
      if (args.unreached) {
        const ranges = rangesFromHere(lastCheck(context).unreached, context.game.host.path);
        return ranges.length > 0 ? unreachedLines(ranges, PLAIN, Infinity) : ['The check reached every line.'];
      }
      if (args.page !== undefined && args.page > 1) return answers.get(lastCheck(context)) ?? fail('BAD_INPUT', RUN_IT);
      await useGame(context, args.game);
      const options = { seed: parseSeed(String(args.seed ?? 0)), runs: args.runs, search: args.search };
      const done = await waitForCheck(context, options, args.wait ?? WAIT_SECONDS);
      if (!done) return ['The check has not ended, and goes on. Call "check" with the same arguments to wait for it.'];
      const { report, rows } = done;
      const failing = rows.filter(({ failures }) => failures!.length > 0);
      noteFailed(context, failing);
      const { faults, unwired, unreached, wiring, cutShort } = report;
      const module = context.game.host.path;
      const answer = [
        playedText(report, startText(context), PLAIN),
        failing.length > 0
          ? `${failing.length} of ${counted(rows.length, 'scenario')} failed. "test" says how.`
          : rows.length > 0
            ? `${counted(rows.length, 'scenario')} passed.`
            : 'It has no scenarios.',
        verdictText(report, PLAIN),
        ...new Set(cutShort),
        ...(unreached.length > 0
          ? [`No play reached ${counted(unreached.length, 'range')} of lines, which "unreached" lists.`]
          : []),
        ...(unwired.length > 0 ? unwiredLines(wiring, basisOf(report), PLAIN) : []),
        ...(faults.length > 0 ? ['', ...(await openFault(context, report, 1))] : []),
        ...(faults.length > 1 ? ['', 'Give "fault" to go to one of the others:'] : []),
        ...faults.slice(1).map((fault, index) => faultText(fault, index + 2, module, PLAIN)),
      ];
      answers.set(report, answer);
      return answer;
    },
  },
);

/** Makes sure that a game is open and on its newest code. */
export async function useGame(context: Context, path: string | undefined): Promise<void> {
  const open = context.workspace.session?.game?.host.path;
  if (path !== undefined && !isGameFile(path))
    fail('BAD_INPUT', `"game" must be a TypeScript or JavaScript module, not ${path}.`);
  if (path !== undefined && !(open && isSameFile(open, path))) await openWhole(context, { path });
  context.upToDateGame();
}

/** The games begin as the current branch did. */
function startText({ branch }: Context): string {
  const { from, options } = branch.history.header;
  return from === 'save' ? ', from the save' : options === undefined ? '' : `, options ${formatValue(options)}`;
}

function lastCheck({ api, game }: Context): CheckResult {
  const report = api.lastCheck() ?? fail('BAD_INPUT', `No check has been run on this session. ${RUN_IT}`);
  return report.version === game.version
    ? report
    : fail('BAD_INPUT', `The game has changed since the last check. ${RUN_IT}`);
}

async function openFault(context: Context, { faults }: CheckResult, number: number): Promise<string[]> {
  const fault = faults[number - 1] ?? fail('BAD_INPUT', `The last check found ${counted(faults.length, 'fault')}.`);
  const problem = faultText(fault, number, context.game.host.path, PLAIN);
  const repro = reproLines(fault, '', PLAIN);
  // A game whose `setup` fails has no step to go to.
  if (fault.chain[0]?.kind === 'setup' && fault.code !== 'NOT_A_NUMBER') return [problem, ...repro];
  const { step } = await context.api.openFinding(number - 1);
  const { branch } = context;
  const isInTree = step > 0 && branch.history.firstFailure === step;
  return [
    isInTree ? `Fault ${number}.` : problem,
    ...repro,
    `Now on ${branchText(branch)}.`,
    ...(await briefTree(context, step)),
  ];
}
