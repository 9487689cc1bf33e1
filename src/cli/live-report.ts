import { existsSync, statSync } from 'node:fs';
import { TraceWriter } from '../node/traces/writer.ts';
import { describeHeader } from '../trace/describe.ts';
import { UserError } from '../values/user-error.ts';
import type { Feed, FeedListener } from '../server/live/feeds.ts';
import { stepLines } from '../text/step.ts';
import type { PlacedStep } from '../trace/entries.ts';
import type { Step } from '../trace/step.ts';
import { encodeHeader, encodeStep } from '../trace/write.ts';
import { printable } from '../values/format.ts';
import { defined } from '../values/kind.ts';
import { changeJson, effectsJson, restoredToJson } from '../queries/json.ts';
import { colors, print, printError, printJson } from './output.ts';

interface ReportOptions {
  json: boolean;
  /** Print each step, and not only the runs that come and go. */
  steps: boolean;
  out: string | undefined;
}

interface OutFile {
  path: string;
  writer: TraceWriter;
}

/** Prints what `vera listen` receives, and writes each run to a file of its own. */
export class LiveReport implements FeedListener {
  /** A file could not be written. */
  failed = false;
  private readonly options: ReportOptions;
  private readonly files = new Map<Feed, OutFile>();
  /** Made before the first run, so that a path which cannot be written is refused at once. */
  private spare: OutFile | undefined;
  private lastPrinted: Feed | undefined;

  constructor(options: ReportOptions) {
    this.options = options;
    if (options.out !== undefined) this.spare = createUnused(options.out);
  }

  began(feed: Feed): void {
    const { header } = feed.branch.history;
    const { out } = this.options;
    if (out !== undefined) this.attempt(feed, () => this.files.set(feed, this.spare ?? createUnused(out)));
    this.spare = undefined;
    this.attempt(feed, (file) => (file?.writer.write(encodeHeader(header)), file?.writer.flush()));
    const file = this.files.get(feed)?.path;
    const { game, seed, options, from } = header;
    const text = `${describeHeader(header)}${file ? `, into ${file}` : ''}`;
    this.tell(feed, defined({ event: 'run', game, seed, options, from, file }), text);
  }

  step(feed: Feed, step: Step): void {
    this.attempt(feed, (file) => file?.writer.write(encodeStep(step)));
    if (!this.options.steps) return;
    const { history } = feed.branch;
    const placed = history.placed(history.stepCount, step);
    if (this.options.json) return printJson(stepJson(feed.number, placed));
    if (this.lastPrinted !== feed) this.tell(feed, {}, 'goes on');
    for (const line of stepLines(placed, { colors })) print(line);
    print();
  }

  settled(feed: Feed): void {
    this.attempt(feed, (file) => file?.writer.flush());
  }

  connection(feed: Feed): void {
    const event = feed.branch.feed!.connected ? 'connected' : 'disconnected';
    this.tell(feed, { event }, event);
  }

  close(): void {
    this.spare?.writer.abandon();
    for (const feed of this.files.keys()) this.attempt(feed, (file) => file!.writer.close());
  }

  private tell(feed: Feed, json: object, text: string): void {
    this.lastPrinted = feed;
    if (this.options.json) printJson({ ...json, run: feed.number });
    else print(colors.dim(printable(`Run ${feed.number}: ${text}`)));
  }

  /** A file that fails is given up. The run is still received, and is among the debugger's kept histories. */
  private attempt(feed: Feed, work: (file: OutFile | undefined) => unknown): void {
    try {
      work(this.files.get(feed));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      printError(error.message);
      this.files.delete(feed);
      this.failed = true;
    }
  }
}

function stepJson(run: number, placed: PlacedStep): object {
  const { turn, command, edit, rejected, error } = placed.step;
  const event = edit?.gap === undefined ? 'step' : 'gap';
  const changes = edit?.changes.map(changeJson);
  const edited = { edit: edit?.label, gap: edit?.gap, restoredTo: restoredToJson(placed), changes };
  const effects = effectsJson(placed);
  return defined({ event, run, step: placed.number, turn, command, ...edited, rejected, error, effects });
}

/** `run.vera.jsonl`, or else `run-2.vera.jsonl` and so on: a live run cannot be made again, so none is overwritten. */
function createUnused(given: string): OutFile {
  const [, stem, ending] = /^(.*?)((?:\.vera)?(?:\.\w+)?(?:\.gz)?)$/s.exec(given)!;
  for (let n = 1; ; n++) {
    const path = n === 1 ? given : `${stem}-${n}${ending}`;
    // If the path cannot be looked at, the writer says why.
    const stats = existsSync(path) && statSync(path);
    const holdsData = stats && stats.isFile() && stats.size > 0;
    if (!holdsData) return { path, writer: new TraceWriter(path) };
  }
}
