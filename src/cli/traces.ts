import type { Cursor } from '../history/answers.ts';
import type { History } from '../history/history.ts';
import { openTrace } from '../host/traces/open.ts';
import { UserError } from '../host/user-error.ts';
import type { Header } from '../tracefile/step.ts';
import { printNote, progress } from './output.ts';

export interface MomentOptions {
  json?: boolean;
  step?: number;
  effect?: number;
  /** Look inside a failed step, where its effects would otherwise be skipped. */
  undone?: boolean;
}

export async function loadHistory(path: string): Promise<History> {
  const { history, notices, loaded } = await openTrace(path, { onProgress: progress(`Reading ${path}`) });
  await loaded;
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
