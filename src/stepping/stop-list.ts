// Turns the sites that a call reaches into stops, frames and loops. Past the limit it only follows the call stack, so
// that a line which throws or was asked for can still be given a stop.
import {
  MOST_STOPS,
  type CallFrame,
  type LineRef,
  type Loop,
  type NamedValue,
  type ShownValue,
  type Stop,
  type ValuePlace,
} from './answers.ts';
import type { CodeMap } from './code-map.ts';
import type { LiveFrame } from './hooks.ts';

/** A function that is running. Its `frame` and `stop` are missing past the cut. */
export interface StackLevel {
  live: LiveFrame;
  frame: number | undefined;
  stop: number | undefined;
  /** The stop at which the running statement began. It differs from `stop` in an arm on a later line. */
  statement: number | undefined;
  /** The last site of the current stop. */
  site: number;
  /** The loops that are running, by the site of their statement. */
  loops?: Map<number, Loop>;
  /** The functions that the current stop has called, by their entry sites. */
  called?: Map<number, Loop> | undefined;
  /** Between the passes of a loop, what it has read for the next. */
  ahead?: ShownValue[] | undefined;
  /** The last value that was shown for each variable. */
  known?: Map<number, { value: unknown; text: string; place: ValuePlace | undefined }>;
}

export class StopList {
  readonly stops: Stop[] = [];
  readonly frames: CallFrame[] = [];
  /** Outermost first. */
  readonly stack: StackLevel[] = [];
  isCut = false;
  /** Hears when a stop is added, and again if a loop's pass gives it new variables. */
  onStop: (stop: number) => void = () => {};
  private readonly loops: Loop[] = [];
  private readonly map: CodeMap;
  private readonly limit: number;
  /** The loops of calls whose latest pass has no stop yet, by its frame. */
  private readonly waiting = new Map<number, Loop>();

  /** A generator gets a new level and frame each time that it goes on, but its loops are still the same. */
  private readonly loopsOf = new WeakMap<LiveFrame, Map<number, Loop>>();
  /** For the part of a loop that a generator ran before it paused, the next part. */
  private readonly nextPart = new Map<Loop, Loop>();

  constructor(map: CodeMap, limit = MOST_STOPS) {
    this.map = map;
    this.limit = limit;
  }

  /** A function has started. `args` is asked only if it gets a frame. */
  enter(live: LiveFrame, args: (level: StackLevel) => NamedValue[]): StackLevel {
    const caller = this.stack.at(-1);
    const level: StackLevel = { live, frame: undefined, stop: undefined, statement: undefined, site: live.site };
    this.stack.push(level);
    const calls = caller?.stop === undefined ? undefined : this.pass((caller.called ??= new Map()), live.site, 'calls');
    if (!this.hasRoom()) return level;
    this.addFrame(this.stack.length - 1).args = args(level);
    if (calls) this.waiting.set(level.frame!, calls);
    return level;
  }

  /** A generator that goes on is entered again. A stack overflow may have kept an inner function from leaving. */
  levelOf(live: LiveFrame): StackLevel {
    const { stack } = this;
    if (stack.at(-1)?.live === live) return stack.at(-1)!;
    const depth = stack.findLastIndex((level) => level.live === live);
    if (depth < 0) {
      const loops = this.loopsOf.get(live);
      return Object.assign(
        this.enter(live, () => []),
        loops && { loops },
      );
    }
    stack.length = depth + 1;
    return stack[depth]!;
  }

  leave(live: LiveFrame): void {
    if (this.stack.at(-1)?.live === live) this.stack.pop();
  }

  reach(live: LiveFrame): void {
    const level = this.levelOf(live);
    const [site, last] = [this.map.sites[live.site]!, this.map.sites[level.site]!];
    const isLatest = level.stop === this.stops.length - 1;
    // A first pass gets a stop of its own if the loop's head called something, as that came before it.
    const goesOn =
      last.kind !== 'entry' &&
      site.line === last.line &&
      live.site > level.site &&
      (site.loop !== level.site || isLatest);
    level.site = live.site;
    if (!goesOn) {
      level.stop = level.called = undefined;
      if (this.hasRoom()) this.addStop(this.stack.length - 1);
    } else if (site.kind === 'pass' && isLatest) this.onStop(level.stop!);
    if (site.kind !== 'arm') level.statement = level.stop;

    if (site.kind === 'statement') level.loops?.delete(live.site);
    if (site.kind !== 'pass') return;
    if (!level.loops) this.loopsOf.set(live, (level.loops = new Map()));
    const earlier = level.loops.get(site.loop!);
    if (earlier && level.stop !== undefined && this.stops[earlier.passes[0]!]?.frame !== level.frame) {
      const part: Loop = { ...earlier, passes: [], before: earlier.total };
      this.nextPart.set(earlier, part);
      this.loops.push(part);
      level.loops.set(site.loop!, part);
    }
    const loop = this.pass(level.loops, site.loop!, 'loop');
    if (level.stop !== undefined) loop.passes.push(level.stop);
  }

  /** Gives each running function a stop, even past the cut, and gives the innermost. */
  pin(): number | undefined {
    this.stack.forEach(({ frame, stop }, depth) => {
      if (frame === undefined) this.addFrame(depth);
      if (stop === undefined) this.addStop(depth);
    });
    return this.stack.at(-1)?.stop;
  }

  /** The line that is running. */
  here(): LineRef | undefined {
    const level = this.stack.at(-1);
    if (!level) return undefined;
    const { fn, line } = this.map.sites[level.site]!;
    const { file } = this.map.files[this.map.functions[fn]!.file]!;
    return level.stop === undefined ? { file, line } : { file, line, stop: level.stop };
  }

  /** Gives the loops, and marks the stops at which their passes start. */
  finishLoops(): Loop[] {
    for (const [part, next] of [...this.nextPart].reverse()) part.total = next.total;
    const loops = this.loops.filter(({ kind, total, passes }) => passes.length > 0 && (kind === 'loop' || total > 1));
    loops.forEach(({ passes, before = 0 }, loop) =>
      passes.forEach((stop, i) => (this.stops[stop]!.pass = { loop, number: before + i + 1 })),
    );
    return loops;
  }

  private pass(running: Map<number, Loop>, site: number, kind: Loop['kind']): Loop {
    let loop = running.get(site);
    if (!loop) {
      const { line, endLine } = this.map.sites[site]!;
      running.set(site, (loop = { kind, line, endLine, passes: [], total: 0 }));
      if (!this.isCut) this.loops.push(loop);
    }
    loop.total++;
    return loop;
  }

  private hasRoom(): boolean {
    this.isCut ||= this.stops.length >= this.limit || this.frames.length >= 2 * this.limit;
    return !this.isCut;
  }

  private addFrame(depth: number): CallFrame {
    const level = this.stack[depth]!;
    const { name, file, line, endLine } = this.map.functions[this.map.sites[level.site]!.fn]!;
    const frame: CallFrame = { name, file: this.map.files[file]!.file, line, endLine, args: [] };
    const caller = this.stack[depth - 1]?.stop;
    if (caller !== undefined) frame.caller = caller;
    level.frame = this.frames.push(frame) - 1;
    return frame;
  }

  private addStop(depth: number): void {
    const level = this.stack[depth]!;
    const frame = level.frame!;
    const { line } = this.map.sites[level.site]!;
    const stop = this.stops.push({ file: this.frames[frame]!.file, line, depth, frame, notes: [] }) - 1;
    level.stop = level.statement = stop;
    this.waiting.get(frame)?.passes.push(stop);
    this.waiting.delete(frame);
    this.onStop(stop);
  }
}
