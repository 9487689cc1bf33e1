import type { History } from '../history/history.ts';
import type { CallLines, CodeTarget } from '../stepping/answers.ts';
import type { RerunQuery } from '../stepping/rerun.ts';
import { identical } from '../values/equal.ts';
import { formatPath, isIndex, type Path } from '../values/path.ts';
import { fail } from '../values/user-error.ts';

/** The call that a target lies in, with what a run must find out in order to place it. Refuses one that is not there. */
export function queryFor(history: History, target: CodeTarget): RerunQuery {
  if ('failed' in target) return failedCall(history, target.failed);
  if ('made' in target) {
    const { step } = history.cursorOf(target.made);
    return { call: { step, call: history.step(step).effects[target.made - history.firstEffect(step)]!.call! } };
  }
  if ('wrote' in target) {
    const changes = history.changesAt(history.positionOf(history.cursorOf(target.effect)));
    const exact = changes.findLastIndex(({ path }) => identical(path, target.wrote));
    const change = exact >= 0 ? exact : changes.findLastIndex(({ path }) => overlap(path, target.wrote));
    if (change < 0) fail('BAD_INPUT', `Effect ${target.effect} did not change ${formatPath(target.wrote)}.`);
    return { call: { effect: target.effect }, change };
  }
  const { run, ...call } = { run: undefined, ...target };
  if ('call' in call && !isIndex(call.call, history.step(call.step).calls.length || Infinity))
    fail('BAD_INPUT', `Step ${call.step} has no call ${call.call}.`);
  return { call, run };
}

/** The stop that a target names, where the run itself does not know. */
export function focusOf(
  history: History,
  target: CodeTarget,
  { change }: RerunQuery,
  lines: CallLines,
): number | undefined {
  if ('made' in target) return lines.made.find(({ effect }) => effect === target.made)?.stop;
  if ('wrote' in target) {
    const { path } = history.changesAt(history.positionOf(history.cursorOf(target.effect)))[change!]!;
    return lines.wrote.findLast((each) => identical(each.path, path))?.stop;
  }
  // A call can fail by what it returned.
  const last = lines.stops.findLastIndex(({ depth }) => depth === 0);
  return lines.focus ?? ('failed' in target && last >= 0 && !lines.cut ? last : undefined);
}

function failedCall(history: History, step: number): RerunQuery {
  const { error, calls } = history.step(step);
  if (!error) return fail('BAD_INPUT', `Step ${step} did not fail.`);
  if (error.call !== undefined) return { call: { step, call: error.call } };
  if (error.effect !== undefined) return { call: { effect: history.firstEffect(step) + error.effect } };
  if (calls.length === 0 && error.code === 'TIMEOUT') return { call: { step, call: 0 } };
  return fail('BAD_INPUT', `Step ${step} failed outside any rule, reaction or apply handler.`);
}

function overlap(a: Path, b: Path): boolean {
  return identical(a.slice(0, b.length), b.slice(0, a.length));
}
