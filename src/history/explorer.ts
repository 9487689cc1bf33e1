import type { Change } from '../values/change.ts';
import { ValueError } from '../values/kind.ts';
import { expandPath, parsePath } from '../values/parse-path.ts';
import { MISSING, type Path } from '../values/path.ts';
import type * as Answer from '../queries/answers.ts';
import type { Cursor, Page } from '../queries/answers.ts';
import { changePage, netChanges, recordedChanges } from '../queries/changes.ts';
import { compileFilter, type PositionTest } from './filter/match.ts';
import { parseFilter, type Filter } from './filter/parse.ts';
import type { History } from './history.ts';
import { move } from '../queries/move.ts';
import { resolvePath } from './places.ts';
import { nextBreak, Search } from './search.ts';
import { previewOf, rowAt, searchState } from '../queries/previews.ts';
import { stepDetail, stepRow } from '../queries/steps.ts';
import { finishInSlices, runFor } from './task.ts';
import { Buckets, Timelines } from './timeline.ts';
import { Series } from './series.ts';
import { writesTo, type ValueWrite } from './why.ts';

/** How long a filter or a plot is worked on before the answer so far is given, marked `partial`. */
const PATIENCE_MS = 10;
const SEARCHES_KEPT = 3;
const WATCHES_KEPT = 32;

/**
 * Answers a window's questions about one history, a page at a time and without blocking for long.
 * A filter that cannot be read is ignored. A path that cannot be read, or a step that is not there, is a `ValueError`.
 */
export class Explorer {
  readonly history: History;
  private readonly timelines: Timelines;
  private readonly searches = new Map<string, Search>();
  private readonly watches = new Map<string, Series>();
  private readonly ranges = new Map<string, Change[]>();

  constructor(history: History) {
    this.history = history;
    this.timelines = new Timelines(history);
  }

  steps(start: number, count: number, filter?: string): Answer.StepRows {
    const search = this.search(filter);
    const total = search?.steps.length ?? this.history.stepCount;
    const stepIn = (row: number): number => (search && row >= 0 ? search.steps.at(row) : row + 1);
    const answer: Answer.StepRows = { total, hidden: this.history.stepCount - total, rows: [] };
    for (let row = Math.max(0, start); row < Math.min(total, start + count); row++) {
      answer.rows.push(stepRow(this.history, stepIn(row), stepIn(row - 1)));
    }
    if (search && !search.done) answer.partial = true;
    return answer;
  }

  /** The position of `step` among the rows, or of the nearest row before it. */
  rowOf(step: number, filter?: string): number {
    return Math.max(0, (this.search(filter)?.steps.countUpTo(step) ?? step) - 1);
  }

  step(step: number): Answer.StepDetail {
    return stepDetail(this.history, step);
  }

  move(from: Cursor, unit: Answer.Unit, direction: 1 | -1, filter?: string): Promise<Cursor> {
    return finishInSlices(move(this.history, from, unit, direction, this.test(filter)));
  }

  timeline(from: number, to: number, buckets: number, filter?: string): Answer.Timeline {
    return this.timelines.of(new Buckets(from, to, buckets), this.search(filter));
  }

  changes(scope: Answer.ChangeScope, start: number, count: number): Page<Answer.ChangeRow> {
    if (!('from' in scope)) return recordedChanges(this.history, scope, start, count);
    const net = recall(this.ranges, JSON.stringify(scope), 1, () => netChanges(this.history, scope.from, scope.to));
    return changePage(net, start, count);
  }

  async searchState(at: Cursor, text: string, most = 200): Promise<Page<Answer.ValueRow>> {
    const state = this.history.stateAt(at);
    const { total, rows } = await finishInSlices(searchState(state, text, most));
    return { total, rows: rows.map((path) => rowAt(state, path)) };
  }

  /** The places that a path such as `enemies[*].hp` stands for. */
  watch(at: Cursor, path: string, most = 50): Page<Answer.ValueRow> {
    const state = this.history.stateAt(at);
    const paths = expandPath(state, resolvePath(state, parsePath(path)));
    return { total: paths.length, rows: paths.slice(0, most).map((each) => rowAt(state, each)) };
  }

  plot(path: string, from: number, to: number, buckets: number): Answer.Plot {
    const watch = recall(this.watches, path, WATCHES_KEPT, () => new Series(this.history, parsePath(path)));
    runFor(watch.run(), PATIENCE_MS);
    return watch.plot(from, to, buckets);
  }

  /** With `removed`, it is about the value that was removed from `path` at the cursor: see `writesTo`. */
  async why(at: Cursor, path: Path, count: number, removed = false): Promise<Answer.WhyAnswer> {
    const touches = await finishInSlices(writesTo(this.history, at, path, count + 1, removed));
    const writes = touches.slice(0, count).map((touch) => this.write(touch));
    return { writes, more: touches.length > count };
  }

  /** The ids of one step's effects that match. */
  matchesIn(step: number, filter: string): number[] {
    const test = this.test(filter);
    const first = this.history.firstEffect(step);
    const ids = Array.from({ length: this.history.summary(step).effects }, (_, index) => first + index);
    return ids.filter((effect) => test?.(this.history.positionOf({ step, effect }), step) ?? true);
  }

  nextBreak(
    from: Cursor,
    direction: 1 | -1,
    breakpoints: readonly Answer.Breakpoint[],
    signal?: AbortSignal,
  ): Promise<{ cursor: Cursor; breakpoint: number } | undefined> {
    return finishInSlices(nextBreak(this.history, from, direction, breakpoints), signal);
  }

  private write({ position, path, before, after }: ValueWrite): Answer.Write {
    const cursor = this.history.cursorAt(position);
    const { turn, kind, name } = this.history.summary(cursor.step);
    const { type } = this.history.stepIndex.kindAt(position);
    const write: Answer.Write = { cursor, turn, path, name: kind === 'edit' ? name : type };
    if (before !== MISSING) write.before = previewOf(before);
    if (after !== MISSING) write.after = previewOf(after);
    return write;
  }

  private test(text: string | undefined): PositionTest | undefined {
    const filter = readable(text);
    return filter && compileFilter(this.history, filter);
  }

  private search(text: string | undefined): Search | undefined {
    const filter = readable(text);
    const search = filter && recall(this.searches, text!, SEARCHES_KEPT, () => new Search(this.history, filter));
    if (search) runFor(search.run(), PATIENCE_MS);
    return search;
  }
}

function readable(text = ''): Filter | undefined {
  try {
    return text.trim() ? parseFilter(text) : undefined;
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

/** Keeps the `most` values that were asked for last. */
function recall<T>(cache: Map<string, T>, key: string, most: number, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > most) cache.delete(cache.keys().next().value!);
  return value;
}
