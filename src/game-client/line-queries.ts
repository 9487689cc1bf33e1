import type { History } from '../history/history.ts';
import type { Page } from '../queries/answers.ts';
import { inputOf } from '../sandbox/replay.ts';
import type { CallLines, CodeFile, CodeTarget, StackEntry, VariableRow } from '../stepping/answers.ts';
import { fileNumber, sitesByLine } from '../stepping/code-map.ts';
import type { RerunAnswer, RerunQuery } from '../stepping/rerun.ts';
import type { ChildrenQuery } from '../stepping/variables.ts';
import { didYouMean } from '../values/suggest.ts';
import { fail } from '../values/user-error.ts';
import { focusOf, queryFor, stepOf } from './code-targets.ts';
import { assertPlayable } from './input-source.ts';
import { isFatal } from './protocol.ts';
import { differenceFrom } from './rerun-check.ts';
import type { Stepper } from './stepper.ts';

export async function codeFile({ map, textOf }: Stepper, file: string): Promise<CodeFile> {
  const lines = [...sitesByLine(map, fileNumber(map, file)).keys()];
  return { file, text: textOf(file), lines };
}

/** What one call did. Fails with the code `DIFFERS` if today's code does not run its step as the trace has it. */
export async function callLines(
  stepper: Stepper,
  history: History,
  target: CodeTarget,
  whole = false,
): Promise<CallLines> {
  const query = queryFor(history, target);
  const [lines] = (await rerun(stepper, history, { ...query, whole })).calls;
  if (!lines) return fail('BAD_INPUT', 'No code of the game ran there: the command or effect was refused before that.');
  const focus = focusOf(history, target, query, lines);
  return focus === undefined ? lines : { ...lines, focus };
}

/** Every rule, reaction and apply handler of a step, in the order run, with whole values. */
export async function stepLines(stepper: Stepper, history: History, step: number): Promise<CallLines[]> {
  return (await rerunStep(stepper, history, step, { whole: true })).calls;
}

/** The call stack at a stop, innermost first, with each function's variables. */
export async function variables(
  stepper: Stepper,
  history: History,
  target: CodeTarget,
  stop: number,
  whole = false,
): Promise<StackEntry[]> {
  return (await look(stepper, history, target, { stop }, whole)) as StackEntry[];
}

export async function variableChildren(
  stepper: Stepper,
  history: History,
  target: CodeTarget,
  stop: number,
  children: ChildrenQuery,
): Promise<Page<VariableRow>> {
  return (await look(stepper, history, target, { stop, children })) as Page<VariableRow>;
}

async function look(
  stepper: Stepper,
  history: History,
  target: CodeTarget,
  at: RerunQuery['look'],
  whole = false,
): Promise<unknown> {
  const { seen } = await rerun(stepper, history, { ...queryFor(history, target), look: at, whole });
  return seen ?? fail('BAD_INPUT', `This call has no stop ${at!.stop}.`);
}

function rerun(stepper: Stepper, history: History, query: RerunQuery): Promise<RerunAnswer> {
  const { client } = stepper;
  const ref = query.call!;
  if (!('derive' in ref)) return rerunStep(stepper, history, stepOf(history, ref), query);
  const { derive, at } = ref;
  const { derives } = client.outline;
  assertPlayable(history);
  if (!derives.includes(derive)) fail('BAD_INPUT', `The game has no derive ${derive}.${didYouMean(derive, derives)}`);
  // This refuses a cursor that is outside the history.
  history.positionOf(at);
  return client.atCursor(history, at, (call, slot) => call.rerunDerive(slot, derive, at, query));
}

async function rerunStep(
  { client }: Stepper,
  history: History,
  number: number,
  query: RerunQuery,
): Promise<RerunAnswer> {
  assertPlayable(history);
  if (number === 0) return { calls: [] };
  const step = history.step(number);
  if (!step.command) return { calls: [] };
  if (isFatal(step.error) && step.error!.code !== 'TIMEOUT')
    fail('BAD_INPUT', "This step took the game's process down, so it is not run again.");
  const place = { step: number, firstEffect: history.firstEffect(number) };
  let answer!: RerunAnswer;
  await client.playIn('mirror', history, number - 1, async (call) => {
    const { bulk, ...found } = await call.rerunStep(inputOf(step), place, step.error, query);
    const how = differenceFrom(history, number, bulk);
    if (how)
      fail('DIFFERS', `Today's code runs step ${number} differently from the trace, so its lines are unknown. ${how}`);
    answer = found;
    return number;
  });
  return answer;
}
