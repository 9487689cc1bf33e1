import type { History } from '../history/history.ts';
import { noSuchPlace } from '../values/missing-path.ts';
import { finishInSlices } from '../history/task.ts';
import { writesTo } from '../history/why.ts';
import type { ValueWrite } from '../history/write-finder.ts';
import type { Change } from '../values/change.ts';
import { ValueError } from '../values/kind.ts';
import { ANY_KEY, formatPath, MISSING } from '../values/path.ts';
import { lookUp, placesAt } from '../values/reach.ts';
import type { Cursor, Moment, PathInput, WhyAnswer, WhyWithCauses, Writer } from './answers.ts';
import { beforeUndoing, cursorFor } from './move.ts';
import { pathOf } from './state.ts';

/**
 * The newest `count` writes to the value that is at a path. With `removed`, it is about the value that the cursor's
 * effect or step removed from there, and not the one that slid into its place.
 */
export async function why(
  history: History,
  at: Cursor,
  path: PathInput,
  count: number,
  removed = false,
): Promise<WhyAnswer> {
  const found = await finishInSlices(writesTo(history, at, pathOf(path), count + 1, removed));
  const answer: WhyAnswer = {
    writes: found.slice(0, count).map((write) => writeRow(history, write)),
    more: found.length > count,
  };
  const inside = beforeUndoing(history, at);
  if (inside.effect === at.effect || removed) return answer;
  const [last] = (await why(history, inside, path, 1)).writes;
  return last?.undone ? { ...answer, undone: last } : answer;
}

/**
 * The same as `whyWithCauses`, at a moment as a user names it. A trace that ends in a failed step is asked about that
 * failure, so with no moment named, what that step wrote to the value counts.
 */
export async function whyAtMoment(
  history: History,
  moment: Moment,
  path: PathInput,
  count: number,
  removed = false,
): Promise<WhyWithCauses> {
  let at = cursorFor(history, moment);
  const inside = beforeUndoing(history, at);
  if (moment.step === undefined && moment.effect === undefined && inside.effect !== at.effect) {
    if ((await why(history, inside, path, 1, removed)).writes[0]?.undone) at = inside;
  }
  return whyWithCauses(history, at, path, count, removed);
}

/** The writes, with the value and the last writer's step. It refuses a path that never held a value. */
async function whyWithCauses(
  history: History,
  at: Cursor,
  input: PathInput,
  count: number,
  removed = false,
): Promise<WhyWithCauses> {
  const [state, typed] = [history.stateAt(at), pathOf(input)];
  // The path is given back as changes spell it: `stock["7"]` is `stock[7]` in an object.
  const path = typed.includes(ANY_KEY) ? typed : (placesAt(state, typed)[0]?.path ?? typed);
  const answer = {
    ...(await why(history, at, path, count, removed)),
    path,
    ...(at.effect !== undefined && history.failed(at.step) && { failedStep: at.step }),
  };
  const [last] = answer.writes;
  if (removed && (last?.change.op !== 'remove' || last.cursor.step !== at.step)) {
    const remedy = 'Name the step or the effect that removed it.';
    throw new ValueError(`Step ${at.step} removed nothing from ${formatPath(path)}. ${remedy}`);
  }
  const value = removed ? MISSING : lookUp(state, path);
  if (!last && !answer.undone && value === MISSING) throw new ValueError(noSuchPlace(state, path));
  if (!last) return { ...answer, value };
  const placed = history.placed(last.cursor.step);
  const only = new Set(last.cursor.effect === undefined ? [] : [last.cursor.effect - placed.firstEffect]);
  return { ...answer, value, cause: { ...placed, only } };
}

function writeRow(history: History, write: ValueWrite): Writer & { change: Change } {
  const { position, path, before, after, from, amongTwins } = write;
  const cursor = history.cursorAt(position);
  const { turn, kind, name, payload } = history.summary(cursor.step);
  const change: Change =
    before === MISSING
      ? { op: 'insert', path, after }
      : after === MISSING
        ? { op: 'remove', path, before }
        : { op: 'set', path, before, after };
  const row: Writer & { change: Change } = { cursor, turn, kind: 'edit', name, change };
  if (kind === 'restore') [row.kind, row.name] = [kind, `restore ${payload}`.trimEnd()];
  else if (kind !== 'edit') [row.kind, row.name] = ['effect', history.stepIndex.kindAt(position).type];
  if (history.failed(cursor.step)) row.undone = true;
  if (from) row.from = from;
  if (amongTwins) row.amongTwins = true;
  return row;
}
