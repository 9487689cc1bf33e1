// Reading a trace once with no index, so that memory does not follow its length: `vera state` holds 70 MB on ten
// million effects this way, where a whole history holds 330 MB. Only the state and the newest step are kept.
import { divergenceFrom, type Comparable } from '../../history/compare.ts';
import { History, noSuchEffect, noSuchStep } from '../../history/history.ts';
import { applyFollowing } from '../../history/misfit.ts';
import { finish } from '../../history/task.ts';
import type { Cursor, Moment, TraceDiff } from '../../queries/answers.ts';
import { cursorFor, diff } from '../../queries/index.ts';
import { compareLengths } from '../../trace/divergence.ts';
import { changesOf, type PlacedStep } from '../../trace/entries.ts';
import { clone } from '../../values/clone.ts';
import type { TraceReader } from './reader.ts';

type OnProgress = (fraction: number) => void;

/** A history that holds the state at one moment of a trace and nothing before it, and that moment's cursor in it. */
export async function readMoment(reader: TraceReader, moment: Moment, report: OnProgress): Promise<[History, Cursor]> {
  const { step = Infinity, effect = Infinity, undone } = moment;
  const state = clone(reader.header.state);
  let inside: PlacedStep | undefined;
  await reader.each((placed) => {
    if (effect < reader.effectCount) inside = placed;
    if (inside || step === 0) return false;
    advance(reader, state, placed);
    return placed.number < step;
  }, report);
  if (moment.step !== undefined && step > reader.stepCount) throw noSuchStep(step, reader.stepCount);
  if (moment.effect !== undefined && !inside) throw noSuchEffect(effect, reader.effectCount);
  const history = historyFrom(reader, state, inside, true);
  return [history, cursorFor(history, inside ? { effect: effect - inside.firstEffect, undone } : {})];
}

/** Reads two traces side by side up to their first divergence. Equal lines are decoded once. */
export async function diffReaders(first: TraceReader, second: TraceReader, report: OnProgress): Promise<TraceDiff> {
  // One state serves both, as they agree so far.
  const state = clone(first.header.state);
  let [a, b] = [comparable(first, state), comparable(second, state)];
  let step = 0;
  while (step <= Math.min(a.stepCount, b.stepCount) && !finish(divergenceFrom(a, b, step))) {
    if (step > 0) advance(first, state, a.placed(step));
    if (++step % 64 === 0) report(first.bytes.fraction());
    const next = await first.next();
    a = comparable(first, state, next);
    b = comparable(second, state, await second.next(next && { line: first.line, step: next.step }));
  }
  const answer = await diff(a, b, step);
  if (answer.same || answer.kind !== 'length') return answer;
  // Only now is the rest of the longer trace read, to count its steps.
  await (a.stepCount > b.stepCount ? first : second).each(() => {}, report);
  return { ...answer, ...compareLengths(first.stepCount, second.stepCount) };
}

// In each of these, `state` is the state before `newest`, the step that the reader took last.

export function advance(reader: TraceReader, state: unknown, { step: newest }: PlacedStep): void {
  if (!newest.error) reader.blaming(() => applyFollowing(state, changesOf(newest)));
}

function historyFrom(reader: TraceReader, state: unknown, newest: PlacedStep | undefined, strict: boolean): History {
  const history = new History({ ...reader.header, state });
  if (newest) reader.blaming(() => history.append(reader.line, strict));
  return history;
}

function comparable(reader: TraceReader, state: unknown, newest?: PlacedStep): Comparable {
  const { header, stepCount, effectCount, line } = reader;
  const stateAt = ({ step }: Cursor): unknown => {
    if (step === 0) return header.state;
    if (step !== newest?.number) return state;
    // A wrong `before` may be the very difference, so it is reported and not refused.
    const history = historyFrom(reader, state, newest, false);
    if (!history.reversible)
      reader.notices.push(
        `Step ${step} of ${reader.name} does not follow from those before it. One may be missing, doubled or out of order.`,
      );
    return history.stateAt({ step: 1 });
  };
  return { header, stepCount, effectCount, stateAt, line: () => line, placed: () => newest! };
}
