import { compareStepsFrom } from '../../history/compare.ts';
import { compareHeaders, compareLengths, type Outcome } from '../../trace/divergence.ts';
import { changesOf, type PlacedStep } from '../../trace/entries.ts';
import { applyChanges } from '../../values/change.ts';
import { clone } from '../../values/clone.ts';
import { diff } from '../../values/diff.ts';
import type { TraceReader } from './reader.ts';

/** Reads two traces side by side up to their first divergence. Equal lines are decoded once, and none is kept. */
export async function compareTraces(
  a: TraceReader,
  b: TraceReader,
  onProgress: (fraction: number) => void,
): Promise<Outcome> {
  const { state } = a.header;
  const start = compareHeaders(a.header, b.header);
  if (start) return { ...start, step: 0, sides: [undefined, undefined], state: diff(state, b.header.state) };
  for (let step = 1; ; step++) {
    const first = await a.next();
    const second = await b.next(first && { line: a.line, step: first.step });
    if (!first && !second) return { kind: 'same', steps: a.stepCount, effects: a.effectCount };
    const unequal = first && second && first.step !== second.step;
    let found = !unequal ? undefined : compareStepsFrom(() => state, first.step, second.step);
    if (first && second && !found) {
      advance(a, state, first);
      if (step % 64 === 0) onProgress(a.bytes.fraction());
      continue;
    }
    const changes = diff(advance(a, clone(state), first), advance(b, state, second));
    if (!found) await (first ? a : b).each(() => {}, onProgress);
    found ??= compareLengths(a.stepCount, b.stepCount)!;
    return { ...found, step, sides: [first, second], state: changes };
  }
}

function advance(reader: TraceReader, state: unknown, placed: PlacedStep | undefined): unknown {
  try {
    if (placed && !placed.step.error) applyChanges(state, changesOf(placed.step));
    return state;
  } catch (error) {
    throw reader.blame(error);
  }
}
