/** How many worlds there are. A game is first played in world 0. */
export const WORLDS = 16;

// Ends of the range, which turn even the least likely branch the other way, and the middle.
const FIXED_RANDOM = [undefined, 0, 1 - 2 ** -53, 0.5];
// A loop that draws until it likes the result has to get out.
const MOST_FIXED_DRAWS = 64;
const DAY_MS = 86_400_000;
const FIRST_TIME = Date.UTC(2024, 0, 17, 12, 34, 56, 789);
const MS_PER_STEP = [1013, 0, 400 * DAY_MS + 1, 1, 17, 61_001, 3_600_007, DAY_MS + 3_600_000];

/**
 * Stands in for chance and the clock while game code runs. Each world gives other answers, and the same ones every
 * time, so a game that depends on them is caught at once and is reported in the same words.
 */
export class FakeEnvironment {
  /** Whether the host should ask here, and not the real source. */
  active = false;
  /** How often game code has asked. */
  asked = 0;
  /** If set, it hears of each call, and one for which it gives false gets the answer of world 0. */
  varies: ((name: string) => boolean) | undefined;
  private world = 0;
  private moment = 0;
  private draws = 0;
  private ticks = 0;

  /** `moment` is the step's number: 0 for `setup`, and -1 for the module's top level. */
  seek(world: number, moment: number): void {
    this.world = world;
    this.moment = moment;
    this.draws = this.ticks = 0;
  }

  /** `name` is that of the function which the game called, here and in `now`. */
  random(name: string): number {
    const world = this.worldFor(name);
    const fixed = this.draws++ < MOST_FIXED_DRAWS ? FIXED_RANDOM[world] : undefined;
    return fixed ?? mix(mix(world, this.moment), this.draws) / 2 ** 32;
  }

  /** Milliseconds since 1970. */
  now(name: string): number {
    const [world, { moment }] = [this.worldFor(name), this];
    const start = world === 1 ? 20_000 * DAY_MS : FIRST_TIME + world * (mix(world, 1) % (400 * DAY_MS));
    // In one world no time passes, but for a loop that waits for it to.
    const within = world === 1 ? Math.floor(this.ticks++ / MOST_FIXED_DRAWS) : this.ticks++ * (1 + world ** 3);
    return start + (moment + 1) * MS_PER_STEP[world % MS_PER_STEP.length]! + within;
  }

  private worldFor(name: string): number {
    this.asked++;
    return this.varies?.(name) === false ? 0 : this.world;
  }
}

function mix(a: number, b: number): number {
  let word = Math.imul(a + 0x9e3779b9, 0x85ebca6b) ^ Math.imul(b + 1, 0xc2b2ae35);
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return (word ^ (word >>> 16)) >>> 0;
}
