// A script has no position of its own. Each branch notes which of its steps the script sent, so the command that is due
// after any step follows from the steps up to it. A command whose step was skipped counts as sent.
import type { Tagged } from '../values/tagged.ts';
import type { Branch } from './branch.ts';
import { upTo } from './origins.ts';
import type { Session } from './session.ts';

export interface ScriptPosition {
  length: number;
  sent: number;
  next: Tagged | undefined;
}

/** Puts a script in place of any earlier one. It starts at its first command on every branch. */
export function loadScript(session: Session, script: Session['script']): void {
  session.script = script;
  for (const branch of [...session.branches, ...session.removed]) branch.scripted = undefined;
}

/** Where the script stands after a step of a branch, by default its last. */
export function scriptPosition(
  script: readonly Tagged[],
  { scripted = [], history }: Branch,
  step = history.stepCount,
): ScriptPosition {
  const last = upTo(scripted, Math.min(step, history.stepCount)).at(-1);
  const sent = last ? last.first + last.count : 0;
  return { length: script.length, sent, next: script[sent] };
}

/** Notes that the next `count` steps of a branch will be the script's, from its command with the index `first`. */
export function noteScripted(branch: Branch, first: number, count: number): void {
  const after = branch.history.stepCount;
  const { scripted = [] } = branch;
  const last = scripted.at(-1);
  const goesOn = last && last.after + last.count === after && last.first + last.count === first;
  branch.scripted = goesOn
    ? scripted.with(-1, { ...last, count: last.count + count })
    : [...scripted, { after, first, count }];
}
