export type Lean = 'low' | 'high' | 'mixed';

// After this many draws in a step they spread out, so that a loop that draws until it is content still ends.
const LEANING_DRAWS = 100;
const GOLDEN_RATIO = 0.6180339887498949;
// Unlike in every digit of the date and of the time, and in parity.
const CLOCKS = { low: 0, high: Date.UTC(2099, 10, 29, 23, 58, 59, 999), mixed: Date.UTC(2040, 5, 14, 12, 31, 28, 502) };
const TICKS = { low: 0, high: 86_461_002, mixed: 1009 };

/**
 * Stands in for `Math.random` and the clocks. Two honest runs would often agree by luck, as a coin does half the time;
 * a run in which every draw is low and one in which every draw is high do not.
 */
export class Skew {
  /** What game code has used since the last `on`. */
  readonly used = new Set<string>();
  everUsed = false;
  private readonly lean: Lean;
  private draws = 0;
  private readings = 0;
  private restore: (() => void) | undefined;

  constructor(lean: Lean) {
    this.lean = lean;
  }

  on(): void {
    const { Date, performance } = globalThis;
    const [random, now] = [Math.random, Date.now];
    this.used.clear();
    this.draws = 0;
    Math.random = this.random;
    Date.now = performance.now = this.now;
    globalThis.Date = new Proxy(Date, {
      apply: () => new Date(this.now()).toString(),
      construct: (_, args, target) => Reflect.construct(Date, args.length > 0 ? args : [this.now()], target) as object,
    });
    this.restore = () => {
      [Math.random, Date.now, globalThis.Date] = [random, now, Date];
      Reflect.deleteProperty(performance, 'now');
    };
  }

  off(): void {
    this.restore?.();
    this.restore = undefined;
  }

  private readonly random = (): number => {
    this.use('Math.random');
    const draw = ++this.draws;
    if (this.lean === 'mixed' || draw > LEANING_DRAWS) return (0.5 + (draw - 1) * GOLDEN_RATIO) % 1;
    return this.lean === 'low' ? draw * 1e-12 : 1 - draw * 1e-12;
  };

  private readonly now = (): number => {
    this.use('the clock');
    const reading = this.readings++;
    // Even the slow clock has to move in the end, for a loop that waits on it.
    return CLOCKS[this.lean] + reading * TICKS[this.lean] + Math.max(0, reading - 10_000);
  };

  private use(source: string): void {
    this.used.add(source);
    this.everUsed = true;
  }
}
