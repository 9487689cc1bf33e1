// Reading a trace once with no index, so that memory does not follow its length: `vera state` holds 70 MB on ten
// million effects this way, where a whole history holds 330 MB. Only the state and the newest step are kept.
import { History, noSuchEffect, noSuchStep } from '../../history/history.ts';
import { misfitOf } from '../../history/misfit.ts';
import type { Cursor, Moment } from '../../queries/answers.ts';
import { cursorFor } from '../../queries/index.ts';
import { changesOf, type PlacedStep } from '../../trace/entries.ts';
import { tryChange } from '../../values/change.ts';
import { clone } from '../../values/clone.ts';
import type { TraceReader } from '../../reading/reader.ts';

type OnProgress = (fraction: number) => void;

/** A history that holds the state at one moment of a trace and nothing before it, and that moment's cursor in it. */
export async function readMoment(reader: TraceReader, moment: Moment, report: OnProgress): Promise<[History, Cursor]> {
  const { step = Infinity, effect = Infinity, undone } = moment;
  const state = clone(reader.header.state);
  let inside: PlacedStep | undefined;
  /** The step that was read last, if it failed. */
  let failed: PlacedStep | undefined;
  await reader.each((placed) => {
    if (effect < reader.effectCount) inside = placed;
    if (inside || step === 0) return false;
    advance(reader, state, placed);
    failed = placed.step.error && placed;
    return placed.number < step;
  }, report);
  if (moment.step !== undefined && step > reader.stepCount) throw noSuchStep(step, reader.stepCount);
  if (moment.effect !== undefined && !inside) throw noSuchEffect(effect, reader.effectCount);
  const history = historyFrom(reader, state, inside ?? failed);
  return [history, cursorFor(history, inside ? { effect: effect - inside.firstEffect, undone } : { undone })];
}

/** Takes `state`, in place, from before a step to after it, and tells the reader if the step does not follow. */
export function advance(reader: TraceReader, state: unknown, placed: PlacedStep): void {
  if (!placed.step.error) applyStep(reader, state, placed);
}

function applyStep(reader: TraceReader, state: unknown, { step, number }: PlacedStep): void {
  for (const change of changesOf(step)) {
    const replaced = tryChange(state, change);
    if (!reader.misfit) reader.noteMisfit(misfitOf(number, change, replaced));
  }
}

/** `state` is the state before `newest`, the step that the reader took last. */
function historyFrom(reader: TraceReader, state: unknown, newest: PlacedStep | undefined): History {
  const history = new History({ ...reader.header, state });
  if (!newest) return history;
  history.append(reader.line);
  // In that history it is step 1, so it is tried again under its own number.
  if (history.misfit) applyStep(reader, clone(state), newest);
  return history;
}
