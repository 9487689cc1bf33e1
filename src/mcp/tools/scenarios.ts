import * as z from 'zod';
import { hasFailed, type ScenarioResult } from '../../game-host/suite.ts';
import { isSameFile, shown } from '../../node/find-scenarios.ts';
import { scenarioFailureLines } from '../../report/step.ts';
import { PLAIN } from '../../text/step.ts';
import { counted } from '../../values/plural.ts';
import { fail } from '../../values/user-error.ts';
import { namedCode } from '../code.ts';
import type { Context } from '../context.ts';
import { noteFailed, runScenarios } from '../running-scenarios.ts';
import { branchText, briefTree } from '../session-text.ts';
import { oneOf, page, text, tool, whole } from '../tool.ts';
import { openWhole } from './play.ts';

export const test = tool(
  'Run scenario files. The first that fails becomes the current branch, ready for why and lines, unless another game is open.',
  {
    paths: z.array(z.string()).min(1).optional().describe('Files, folders or globs. Default: the working folder.'),
    filter: text.describe('Only those whose name or path holds this text.'),
    ...page,
  },
  {
    async run(context, { paths = ['.'], filter }) {
      const { results, notes } = await runScenarios(context, paths, { filter });
      const failing = results.filter(hasFailed);
      const [first, ...others] = failing;
      const opened = first ? await openFailure(context, first) : [];
      noteFailed(context, failing);
      return [
        `${first ? `${failing.length} failed, ` : ''}${results.length - failing.length} passed.`,
        ...results.flatMap(({ wrote }) => (wrote ? [`Wrote ${wrote}`] : [])),
        ...notes,
        ...opened,
        ...others.flatMap(failureLines),
      ];
    },
  },
);

function failureLines({ name, failures }: ScenarioResult): string[] {
  return [`FAIL ${name}`, ...failures.flatMap((failure) => scenarioFailureLines(failure, PLAIN))];
}

async function openFailure(context: Context, result: ScenarioResult): Promise<string[]> {
  const { file, game, trace, name } = result;
  const { session } = context.workspace;
  if (!trace || !game) return failureLines(result);
  if (!session) await openWhole(context, { path: file });
  else if (session.game && !session.game.problem && isSameFile(session.game.host.path, game))
    await context.api.openScenario(file);
  else return [...failureLines(result), `To look into it, call "open" with ${file}.`];
  const { history } = context.branch;
  const now = `Now on ${branchText(context.branch)}.`;
  const step = history.firstFailure;
  // A failed check is part of its step's tree. One of a golden trace or of the whole run may belong to no step.
  const isInTree = step !== undefined && history.step(step).unmet?.length === result.failures.length;
  // A reaction that did nothing is not in the tree, and its code says why.
  const source = result.failures.find((failure) => failure.step === step && failure.from)?.from;
  return [
    ...(isInTree ? [`FAIL ${name}`] : failureLines(result)),
    now,
    ...(await briefTree(context, step ?? 0)),
    ...(step && source ? await namedCode(context, step, source) : []),
  ];
}

export const save = tool(
  'Write the current branch to a file. "name" makes it a scenario in tests/ beside the game, which expects what it does ' +
    'now: fix the bug first. "trace" writes it as a trace.',
  {
    name: text.describe('What the test proves.'),
    steps: whole(1).describe('With name: only this many steps.'),
    trace: text.describe('A path that ends in .vera.jsonl.'),
  },
  {
    async run(context, args) {
      const { api, branch } = context;
      const { history, id } = branch;
      oneOf(args, 'trace', 'steps');
      if (!oneOf(args, 'name', 'trace')) fail('BAD_INPUT', 'Give the test a "name", or a path in "trace".');
      if (args.trace !== undefined) return [`Wrote ${shown(await api.exportTo(id, args.trace))}.`];
      context.upToDateGame();
      const { steps = history.stepCount } = args;
      if (steps === 0) fail('BAD_INPUT', 'The branch has no steps to test. Send some commands first.');
      history.step(steps);
      const { file } = await api.saveScenario(id, steps, args.name!);
      const failure = history.firstFailure ?? Infinity;
      const warning =
        failure <= steps
          ? [`It expects step ${failure} to go wrong as it does now. If that is the bug, delete the test.`]
          : [];
      return [`Wrote ${file} and its golden trace. It passes, in ${counted(steps, 'step')}.`, ...warning];
    },
  },
);
