// What the commands that ask a trace have in common.
import type { History } from '../history/history.ts';
import type { Misfit } from '../history/misfit.ts';
import { openTrace } from '../node/traces/open.ts';
import type { Cursor, Moment } from '../queries/answers.ts';
import { cursorFor } from '../queries/index.ts';
import type { Header } from '../trace/step.ts';
import { UserError } from '../values/user-error.ts';
import { drained, print, printJson, printNote, progress } from './output.ts';

export type MomentFlags = Moment & { json?: boolean; anyway?: boolean };

/** Reads no further than it must to reach the moment. `grown` is awaited as steps come in, and at the end. */
export async function loadHistory(
  path: string,
  { step, effect }: Moment,
  grown?: (history: History) => Promise<void>,
): Promise<History> {
  const report = progress(`Reading ${path}`);
  const enough = new AbortController();
  // The first call comes before there is a history to look at.
  let look = async (): Promise<void> => {};
  const onProgress = (fraction: number): Promise<void> => (report(fraction), look());
  const { history, notices, loaded } = await openTrace(path, { onProgress, signal: enough.signal });
  look = async () => {
    const reached = effect === undefined ? history.stepCount >= (step ?? Infinity) : history.effectCount > effect;
    if (reached) enough.abort();
    await grown?.(history);
  };
  await loaded;
  await look();
  for (const notice of notices) printNote(notice);
  return history;
}

/** The first two arguments of a question about state. */
export async function historyAt(path: string, flags: MomentFlags): Promise<[History, Cursor]> {
  const history = await loadHistory(path, flags);
  requireState(history.header, path);
  const at = cursorFor(history, flags);
  if (history.misfit && history.misfit.step <= at.step) refuseMisfit(history.misfit, flags);
  return [history, at];
}

/** A script would take the answer for true, so a note is not enough. The note, printed before, has the reason. */
export function refuseMisfit({ step }: Misfit, { anyway }: MomentFlags): void {
  if (anyway) return;
  const remedy = `Ask with --step ${step - 1} or earlier, or add --anyway to see what the trace's changes lead to.`;
  throw new UserError(`The state from step ${step} on cannot be trusted. ${remedy}`);
}

export function requireState({ imported }: Header, path: string): void {
  if (imported) throw new UserError(`${path} is a Rust trace: it has effects, but no state. Use vera show.`);
}

/** Prints each part of an answer as lines of text, or with `--json` as one line of JSON. */
export async function printAnswer<T>(
  { json }: { json?: boolean },
  parts: Iterable<T>,
  toLines: (part: T) => Iterable<string>,
  toJson: (part: T) => unknown = (part) => part,
): Promise<void> {
  for (const part of parts) {
    if (json) printJson(toJson(part));
    else for (const line of toLines(part)) print(line);
    await drained();
  }
}
