import type { History } from '../history/history.ts';
import type { Cursor } from '../queries/answers.ts';
import { inputOf, type StepInput } from '../sandbox/replay.ts';
import type { Hit, ScanProgress } from '../stepping/answers.ts';
import type { ProbeQuery } from '../stepping/probe.ts';
import type { GameClient } from './game-client.ts';
import { isFatal, type GameCalls, type SlotName } from './protocol.ts';
import { Queue } from './queue.ts';
import { differenceFrom } from './rerun-check.ts';

const FIRST_BATCH = 32;
const LARGEST_BATCH = 3000;

/** A replay of a history on the stepping bundle, a batch at a time. Counts and hits are kept only for steps that match the trace. */
export class Scan {
  /** For each site, if the query has none of its own. */
  readonly counts: number[] = [];
  scanned: number;
  private readonly client: GameClient;
  private readonly slot: SlotName;
  private readonly history: History;
  private readonly query: ProbeQuery;
  private readonly onHits: (hits: Hit[]) => void;
  private readonly queue = new Queue();
  private readonly skipped: number[] = [];
  /** The inputs of the steps after `scanned`. One that hung or crashed the game has none. */
  private readonly upcoming: (StepInput | undefined)[] = [];
  private size = FIRST_BATCH;
  /** The first step that today's code runs differently. */
  private differing: { step: number; how: string } | undefined;

  /** It starts after the step `after`. */
  constructor(
    client: GameClient,
    slot: SlotName,
    history: History,
    query: ProbeQuery,
    onHits: Scan['onHits'],
    after = 0,
  ) {
    this.client = client;
    this.slot = slot;
    this.history = history;
    this.query = query;
    this.onHits = onHits;
    this.scanned = after;
  }

  get progress(): ScanProgress {
    const { scanned, differing } = this;
    const progress: ScanProgress = { scanned, steps: this.history.stepCount, skipped: [...this.skipped] };
    if (scanned < this.end) return { ...progress, partial: true };
    if (!differing) return progress;
    const subject = this.query.expression ? "With this expression, today's code" : "Today's code";
    const differs = `${subject} runs step ${differing.step} differently from the trace, so nothing from there on is counted. ${differing.how}`;
    return { ...progress, differs };
  }

  /** Plays one more batch, of steps up to `last`. */
  advance(last = Infinity): Promise<void> {
    return this.queue.run(async () => {
      const count = Math.min(this.size, Math.min(this.end, last) - this.scanned);
      if (count <= 0) return;
      const inputs = this.readAhead(count).slice(0, count);
      const fatal = inputs.indexOf(undefined);
      if (fatal !== 0) return this.play((fatal < 0 ? inputs : inputs.slice(0, fatal)) as StepInput[], last);
      this.upcoming.shift();
      this.skipped.push(++this.scanned);
    });
  }

  /** Gives `upcoming`, with at least `count` inputs in it. */
  private readAhead(count: number): Scan['upcoming'] {
    const { upcoming } = this;
    while (upcoming.length < count) {
      const step = this.history.step(this.scanned + upcoming.length + 1);
      upcoming.push(isFatal(step.error) ? undefined : inputOf(step));
    }
    return upcoming;
  }

  private get end(): number {
    return this.differing ? this.differing.step - 1 : this.history.stepCount;
  }

  private play(inputs: StepInput[], last: number): Promise<void> {
    const { history, slot, scanned } = this;
    const first = scanned + 1;
    const job = async (call: GameCalls): Promise<Cursor | undefined> => {
      const answer = call.scan(slot, inputs, { step: first, firstEffect: history.firstEffect(first) }, this.query);
      // The next batch is decoded while the game's process plays this one.
      const decoded = sent().then(() => this.readAhead(Math.min(2 * this.size, Math.min(this.end, last) - scanned)));
      const [found] = await Promise.all([answer, decoded]);
      const lines = found.bulk ? found.bulk.split('\n') : [];
      if (found.hung) this.differing = { step: first + lines.length, how: 'It now runs too long.' };
      // An edit runs no code, and is applied as it was recorded.
      const agrees = lines.every((line, i) => {
        const how = 'command' in inputs[i]! && differenceFrom(history, first + i, line);
        if (how) this.differing = { step: first + i, how };
        return !how;
      });
      // The counts are of the whole batch, so the next one plays the steps that agreed again.
      if (found.hung || !agrees) return undefined;
      found.counts.forEach((count, site) => (this.counts[site] = (this.counts[site] ?? 0) + count));
      this.skipped.push(...found.skipped);
      this.size = Math.min(
        lines.length < inputs.length ? Math.ceil(1.25 * lines.length) : 2 * this.size,
        LARGEST_BATCH,
      );
      this.scanned += lines.length;
      this.upcoming.splice(0, lines.length);
      this.onHits(found.hits);
      return { step: this.scanned };
    };
    // The slot may have been another scan's.
    return this.client.playIn(slot, history, { step: scanned }, job, scanned === 0);
  }
}

/** Lets a call that was just made go out. */
const sent = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));
