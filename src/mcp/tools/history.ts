import { resolve } from 'node:path';
import * as z from 'zod';
import type { TraceDiff } from '../../queries/answers.ts';
import * as queries from '../../queries/index.ts';
import { DIFFERENCES_LISTED, diffLines } from '../../report/diff.ts';
import { shownStepLines } from '../../report/step.ts';
import { serve } from '../../server/serve.ts';
import { stampOf } from '../../server/trace-versions.ts';
import type { Branch } from '../../session/branch.ts';
import { runsOf } from '../../session/printing.ts';
import { PLAIN } from '../../text/step.ts';
import { formatAddress } from '../../trace/address.ts';
import { fail } from '../../values/user-error.ts';
import { plainFile, type Context } from '../context.ts';
import {
  branchText,
  MOST_CHANGES,
  MOST_EFFECTS,
  openedText,
  placedStep,
  printedText,
  titleOf,
} from '../session-text.ts';
import { flag, moment, oneOf, page, STYLE, text, tool, whole } from '../tool.ts';
import { branchWithId } from './branch.ts';

const LAST_STEPS = 20;
/** After the first difference, unless all are asked for. A hundred thousand steps take seconds. */
const STEPS_COMPARED = 200;

export const show = tool(
  "A step's tree of rules, reactions, effects and changes, and what it printed. With a filter, the matching effects of " +
    'every step. With neither, a list of the last steps.',
  {
    ...moment,
    filter: text.describe(
      'Terms that must all hold: type:Combat.* amount>5 changed:hero.hp hero.hp<5 reaction:slay step>10 is:failed',
    ),
    from: whole(1).describe('List the steps from this one on.'),
    ...page,
  },
  {
    readOnly: true,
    run(context, args) {
      const { history } = context.branch;
      const { filter, effect } = args;
      oneOf(args, 'step', 'effect', 'from');
      oneOf(args, 'filter', 'from');
      const step = effect === undefined ? args.step : history.cursorOf(effect).step;
      if (filter?.trim()) return matches(context, filter, step);
      return step === undefined ? titles(context, args.from) : wholeStep(context, step);
    },
  },
);

function* titles({ session, branch }: Context, from: number | undefined): Generator<string> {
  const { history } = branch;
  if (from !== undefined) history.step(from);
  const first = from ?? Math.max(1, history.stepCount - LAST_STEPS + 1);
  yield `${openedText(session)}${from === undefined && first > 1 ? ' Give "from" for the earlier ones.' : ''}`;
  for (let step = first; step <= history.stepCount; step++) yield titleOf(branch, step);
}

function* wholeStep(context: Context, step: number): Generator<string> {
  yield* shownStepLines(placedStep(context, step), PLAIN, Infinity);
  // A step prints again at each reload, and the newest run is the first.
  const [run] = runsOf(context.branch.history);
  yield* context.api
    .printed()
    .filter((line) => line.step === step && line.run === run)
    .map(printedText);
}

/** Searches only as far as the answer is read. */
async function* matches(context: Context, filter: string, only: number | undefined): AsyncGenerator<string> {
  const { history } = context.branch;
  const hint = queries.checkFilter(history, filter);
  const nextStep = (row: number): Promise<number | undefined> =>
    context.withProgress('Searching', ({ signal }) => queries.matchingStep(history, filter, row, signal));
  if (only !== undefined) history.step(only);
  let count = 0;
  for (let step; (step = only ?? (await nextStep(count))) !== undefined;) {
    const shown = queries.show(history, step, filter);
    if (shown) yield* shownStepLines(shown, PLAIN, only ? Infinity : MOST_CHANGES);
    if (shown) count++;
    if (only) break;
  }
  if (count === 0) yield `Nothing matches the filter. ${hint ?? ''}`.trim();
}

export const compare = tool(
  'Where the current branch differs from another: the first step with both trees, the state, and the later steps that play differently.',
  {
    with: z
      .union([whole(0).unwrap(), z.string()])
      .optional()
      .describe(
        "A branch's id or a trace's path. Default: the run before the last reload, or the branch that this one left.",
      ),
    all: flag,
    ...page,
  },
  {
    readOnly: true,
    async run(context, args) {
      const { branch, session, api } = context;
      const other = session.branch(await otherBranch(context, args.with));
      const answer = await (args.all
        ? api.diff(other.id, branch.id, Infinity)
        : api.diff(other.id, branch.id, DIFFERENCES_LISTED, STEPS_COMPARED));
      const name = (each: Branch): string =>
        `${branchText(each)}${each.version && each.version !== session.game?.version ? ', by earlier code' : ''}`;
      const short = narrowed(answer);
      const note =
        short === answer ? [] : ['The trees have only the first effect that differs. "show" has all of a step.'];
      // Runs that differ from the start have no trees for their names to head.
      const names = !answer.same && answer.step === 0 ? [`First: ${name(other)}`, `Second: ${name(branch)}`] : [];
      const { misfit } = other.history;
      const doubt = misfit && other !== branch ? [`In branch ${other.id}: ${misfit.notice}`] : [];
      return [...doubt, ...other.notes, ...note, ...names, ...diffLines(short, [name(other), name(branch)], STYLE)];
    },
  },
);

/** Two long trees would push the difference in state off the page. */
function narrowed(answer: TraceDiff): TraceDiff {
  if (answer.same || answer.effect === undefined) return answer;
  const { sides, effect } = answer;
  if (sides.every((side) => (side?.step.effects.length ?? 0) <= MOST_EFFECTS)) return answer;
  return {
    ...answer,
    sides: sides.map((side) => (side?.step.effects[effect] ? { ...side, only: new Set([effect]) } : side)),
  };
}

async function otherBranch(context: Context, given: number | string | undefined): Promise<number> {
  const { branch, session, api } = context;
  if (typeof given === 'string' && !/^\d+$/.test(given)) {
    const path = resolve(plainFile(given));
    const read = session.branches.find(
      ({ fixed, origin, notes }) =>
        fixed && notes.length === 0 && origin.kind === 'file' && origin.path === path && origin.stamp === stampOf(path),
    );
    return read?.id ?? api.addComparison(path);
  }
  const id = given ?? branch.reloaded?.old ?? branch.forkedFrom?.branch;
  return branchWithId(
    context,
    Number(id ?? fail('BAD_INPUT', 'Say what to compare with: give "with" a branch\'s id or a trace\'s path.')),
  );
}

export const window = tool(
  "The address of the debugger's window on this same session, at a step or an effect, for a person to open in a browser.",
  { ...moment, path: text.describe('Opens Why on this path.') },
  {
    readOnly: true,
    async run(context, args) {
      const { id, history } = context.branch;
      oneOf(args, 'step', 'effect');
      const at = queries.cursorFor(history, { ...args, undone: args.effect !== undefined });
      // These refuse a step that is not there, and a path that never held a value.
      history.positionOf(at);
      if (args.path !== undefined) await queries.whyAtMoment(history, { ...args, undone: true }, args.path, 1);
      const url = await (context.url ??= serve(context.workspace));
      return [
        url + formatAddress({ branch: id, ...at, path: args.path }),
        'It works on this computer while this server runs. Whoever has it can run code as the user, so give it to no one else.',
      ];
    },
  },
);
