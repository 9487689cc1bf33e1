// The lines that a step ran.
import { dirname, resolve } from 'node:path';
import { callLines, stepLines, variables } from '../game-client/line-queries.ts';
import type { Stepper } from '../game-client/stepper.ts';
import type { History } from '../history/history.ts';
import { pathFrom } from '../node/paths.ts';
import type { Moment } from '../queries/answers.ts';
import { cursorFor } from '../queries/index.ts';
import { LINE_BREAK, type CallLines, type CodeTarget, type StackEntry } from '../stepping/answers.ts';
import type { Colors } from '../text/step.ts';
import { printable } from '../values/format.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { fail } from '../values/user-error.ts';
import { callText, stackText, type Sources } from './code-text.ts';

/** A whole step, one call of it, the two calls behind an effect, or a derive. With `stop`, the variables there. */
export interface LinesQuestion extends Moment {
  call?: number | undefined;
  /** Only the calls of the step that have this name: a rule's, a reaction's, or the type of an applied effect. */
  name?: string | undefined;
  derive?: string | undefined;
  /** Only the call in which the step failed. */
  failed?: boolean;
  stop?: number | undefined;
}

/** `stack` is at the stop that was asked for, and then there are no `calls`; or else where the call `failed` did. */
interface LinesAnswer {
  step: number;
  calls?: CallLines[];
  failed?: CallLines | undefined;
  stack: StackEntry[] | undefined;
  /** Why the step failed, if none of `calls` threw. A rule can fail by what it returns. */
  error?: string | undefined;
}

export async function askLines(stepper: Stepper, history: History, question: LinesQuestion): Promise<LinesAnswer> {
  const { call, effect, derive, stop } = question;
  const at = cursorFor(history, { ...question, undone: effect !== undefined });
  const { step } = at;
  let targets: CodeTarget[] | undefined;
  if (derive !== undefined && call !== undefined) fail('BAD_INPUT', 'Give either the name of a derive or a call.');
  if (derive !== undefined) targets = [{ derive, at }];
  else if (question.failed) targets = [{ failed: step }];
  else if (call !== undefined) targets = [{ step, call }];
  else if (effect !== undefined) targets = [{ made: effect }, { effect }];

  if (stop !== undefined) {
    const target =
      targets?.at(-1) ??
      fail('BAD_INPUT', 'A stop belongs to one call. Also give a call, an effect or the name of a derive.');
    return { step, stack: await variables(stepper, history, target, stop, true) };
  }
  const calls = targets ? [] : named(await stepLines(stepper, history, step), step, question.name);
  for (const target of targets ?? []) calls.push(await callLines(stepper, history, target, true));
  // What went wrong is usually plain from the variables there.
  const failed = calls.find(({ failure }) => failure?.stop !== undefined);
  const stack = failed && (await variables(stepper, history, failed.call, failed.failure!.stop!, true));
  const isExplained = derive !== undefined || step === 0 || calls.some(({ failure }) => failure);
  return { step, calls, failed, stack, error: isExplained ? undefined : history.step(step).error?.message };
}

function named(calls: CallLines[], step: number, name: string | undefined): CallLines[] {
  if (name === undefined) return calls;
  const names = new Set(calls.map((call) => call.name));
  if (names.has(name)) return calls.filter((call) => call.name === name);
  return fail('BAD_INPUT', `Step ${step} did not call "${name}". It called: ${[...names].join(', ') || 'nothing'}.`);
}

export function* linesText(
  { step, calls, failed, stack, error }: LinesAnswer,
  sources: Sources,
  colors: Colors,
  narrow = false,
): Generator<string> {
  if (!calls) return yield* stackText(stack!, sources, colors);
  for (const [index, call] of calls.entries()) {
    if (index > 0) yield '';
    yield* callText(call, sources, colors, narrow);
    if (call === failed) for (const line of stackText(stack!, sources, colors)) yield `  ${line}`;
  }
  if (error) yield colors.red(`Step ${step} failed: ${printable(error)}`);
}

export function sourcesOf({ client, textOf }: Stepper): Sources {
  const once = <T>(make: (file: string) => T): ((file: string) => T) => {
    const made = new Map<string, T>();
    return (file) => getOrAdd(made, file, () => make(file));
  };
  return {
    linesOf: once((file) => textOf(file).split(LINE_BREAK)),
    nameOf: once((file) => pathFrom('', resolve(dirname(client.bundle.entry), file))),
  };
}
