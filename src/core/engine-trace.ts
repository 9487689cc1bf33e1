import type { EffectLog } from './effect-log.ts';
import { Trace, type TraceEntry } from './trace.ts';

/** Dispatches that follow one another in a log. */
interface Stretch {
  log: EffectLog;
  end: number;
  turn: number;
  /** Pairs of a place in the log and the turn that starts there. */
  turns: number[];
}

/** An engine's trace. It leaves effects in their logs until `entries` is first read, and keeps up from then on. */
export class EngineTrace extends Trace {
  #waiting: Stretch[] = [];
  #last: Stretch | undefined;
  #live: TraceEntry[] | undefined;

  /** Adds the effects of a finished dispatch, which stand in `log` from `start` to its end. */
  follow(log: EffectLog, start: number, turn: number): void {
    const { end } = log;
    const last = this.#last;
    if (this.#live) addEntries(this.#live, log, start, end, turn);
    else if (last?.log === log && last.end === start) {
      if (turn !== last.turn) last.turns.push(start, (last.turn = turn));
      last.end = end;
    } else if (start < end) {
      log.held = true;
      this.#waiting.push((this.#last = { log, end, turn, turns: [start, turn] }));
    }
  }

  protected override catchUp(entries: TraceEntry[]): void {
    if (this.#live) return;
    for (const { log, end, turns } of this.#waiting.splice(0)) {
      for (let i = 0; i < turns.length; i += 2) addEntries(entries, log, turns[i]!, turns[i + 2] ?? end, turns[i + 1]!);
    }
    this.#last = undefined;
    this.#live = entries;
  }
}

function addEntries(entries: TraceEntry[], log: EffectLog, start: number, end: number, turn: number): void {
  log.each(start, end, (effect, { from: { name, source } }, back) => {
    const id = entries.length;
    entries.push({
      id,
      turn,
      effect,
      parent: back > 0 ? id - back : null,
      source: back > 0 ? { kind: 'reaction', name, trigger: entries[id - back]!.effect } : source,
    });
  });
}
