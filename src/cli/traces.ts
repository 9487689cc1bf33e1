import type { Cursor } from '../queries/answers.ts';
import type { History } from '../history/history.ts';
import { openTrace } from '../node/traces/open.ts';
import { UserError } from '../values/user-error.ts';
import type { Header } from '../trace/step.ts';
import { printNote, progress } from './output.ts';

export interface MomentOptions {
  json?: boolean;
  step?: number;
  effect?: number;
  /** Look inside a failed step, where its effects would otherwise be skipped. */
  undone?: boolean;
}

/** Reads no further than it must to reach the moment. `grown` is awaited as steps come in, and at the end. */
export async function loadHistory(
  path: string,
  { step, effect }: MomentOptions,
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

export function cursorFor(history: History, { step, effect, undone }: MomentOptions): Cursor {
  if (effect === undefined) return { step: step ?? history.stepCount };
  const cursor = history.cursorOf(effect);
  return history.failed(cursor.step) && !undone ? { step: cursor.step } : cursor;
}

export function requireState({ imported }: Header, path: string): void {
  if (imported) throw new UserError(`${path} is a Rust trace: it has effects, but no state. Use vera show.`);
}
