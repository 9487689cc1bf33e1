import type { History } from '../history/history.ts';
import type { Cursor, Page } from '../queries/answers.ts';
import type { CallLines, CodeFile, CodeTarget, OpenedCall, StackEntry, VariableRow } from '../stepping/answers.ts';
import { fileNumber, sitesByLine } from '../stepping/code-map.ts';
import type { RerunQuery } from '../stepping/rerun.ts';
import type { ChildrenQuery } from '../stepping/variables.ts';
import { fail } from '../values/user-error.ts';
import { focusOf, queryFor } from './code-targets.ts';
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
  const [lines] = (await stepper.reruns.call(history, { ...query, whole })).calls;
  if (!lines) return fail('BAD_INPUT', 'No code of the game ran there: the command or effect was refused before that.');
  const focus = focusOf(history, target, query, lines);
  return focus === undefined ? lines : { ...lines, focus };
}

/**
 * A call's lines, with the variables at the stop that it opens on. Those take a second run, so a call that was cut comes
 * without them. So does one whose variables cannot be had: `variables` then says why.
 */
export async function openCall(stepper: Stepper, history: History, target: CodeTarget): Promise<OpenedCall> {
  const call = await callLines(stepper, history, target);
  if (call.cut || call.stops.length === 0) return call;
  return { ...call, variables: await variables(stepper, history, target, call.focus ?? 0).catch(() => undefined) };
}

/** What a derive read at a moment. Its lines can come to megabytes, and are left out. */
export async function deriveReads(
  stepper: Stepper,
  history: History,
  derive: string,
  at: Cursor,
): Promise<Pick<CallLines, 'name' | 'reads' | 'moreReads'>> {
  const [lines] = (await stepper.reruns.call(history, { call: { derive, at }, readsOnly: true })).calls;
  const { name, reads, moreReads } = lines!;
  return { name, reads, ...(moreReads && { moreReads }) };
}

/** Every rule, reaction and apply handler of a step, in the order run, with whole values. */
export async function stepLines(stepper: Stepper, history: History, step: number): Promise<CallLines[]> {
  return (await stepper.reruns.step(history, step, { whole: true })).calls;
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
  const { seen } = await stepper.reruns.call(history, { ...queryFor(history, target), look: at, whole });
  return seen ?? fail('BAD_INPUT', `This call has no stop ${at!.stop}.`);
}
