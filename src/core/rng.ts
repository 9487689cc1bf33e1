import { formatValue } from '../values/format.ts';
import { isIndex } from '../values/path.ts';
import type { Roll } from '../values/tagged.ts';
import { WordStream } from './chacha.ts';
import { VeraError } from './errors.ts';

/** A seeded generator. Each method gives what its counterpart in Rust's `rand` 0.8 gives with `ChaCha8Rng`. */
export interface Rng {
  /** A whole number from 0 to 2³² − 1. */
  u32(): number;
  /** A number from 0 up to, but never, 1. */
  float(): number;
  /** A whole number from `min` to `max`, both included. */
  int(min: number, max: number): number;
  /** True with probability `p`. */
  chance(p: number): boolean;
  /** One element of a list that is not empty. */
  pick<T>(list: ArrayLike<T>): T;
  /** A shuffled copy. */
  shuffle<T>(list: Iterable<T>): T[];
}

/** A generator for use outside an engine. */
export function createRng(seed: number | bigint): Rng {
  return new RngController(seed).rng;
}

const TWO_32 = 2 ** 32;

/** An `Rng` with the controls that only engines and tools get: position, forced results and a listener. */
export class RngController extends WordStream {
  /** Results for the next rolls. A forced roll still consumes its draw; `null` leaves one alone. */
  forced: unknown[] | undefined;
  /** Set by a replay, to choose which forced results are used. The rest are passed over, and are no `BAD_ROLL`. */
  takesForced: ((roll: Roll, value: unknown) => boolean) | undefined;
  onRoll: ((roll: Roll) => void) | undefined;

  readonly rng: Rng = {
    u32: () => this.#report('u32', this.next()),
    float: () => this.#report('float', ((this.next() >>> 11) + this.next() * 2 ** 21) / 2 ** 53),
    int: (min, max) => this.#report('int', this.#int(min, max), min, max),
    chance: (p) => this.#report('chance', this.#chance(p), p),
    pick: (list) => {
      if (!(list.length > 0)) throw new RangeError('rng.pick needs an array with at least one element.');
      return list[this.#report('pick', this.#below(list.length), list.length)]!;
    },
    shuffle: (list) => {
      const items = [...list];
      const order = items.map((_, index) => index);
      for (let i = order.length - 1; i > 0; i--) {
        const j = this.#below(i + 1);
        [order[i], order[j]] = [order[j]!, order[i]!];
      }
      return this.#report('shuffle', order, order.length).map((index) => items[index]!);
    },
  };

  /** Throws if a forced result is still waiting. */
  assertDrawn(): void {
    const left = this.forced?.filter((value) => value !== null) ?? [];
    if (left.length > 0 && !this.takesForced)
      throw new VeraError('BAD_ROLL', `The forced rolls ${formatValue(left)} were never drawn.`);
  }

  #report<T extends Roll['result']>(method: Roll['method'], result: T, first?: number, second?: number): T {
    if (!this.onRoll && !this.forced) return result;
    const args = first === undefined ? [] : second === undefined ? [first] : [first, second];
    const roll: Roll = { method, args, result };
    const forced = this.forced?.shift() ?? null;
    if (forced !== null && (this.takesForced?.(roll, forced) ?? true))
      Object.assign(roll, { result: checkForced(roll, forced), forced: true });
    this.onRoll?.(roll);
    return roll.result as T;
  }

  // Rust takes the high half of a widening multiply, and draws again when the low half falls outside a zone.
  #below(range: number): number {
    const zone = ((range << Math.clz32(range)) >>> 0) - 1;
    for (;;) {
      const word = this.next();
      const low = Math.imul(word, range) >>> 0;
      if (low <= zone) return Math.round((word * range - low) / TWO_32);
    }
  }

  #int(min: number, max: number): number {
    if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max) || min > max) {
      throw new RangeError(`rng.int(${min}, ${max}) needs two whole numbers, the smaller first.`);
    }
    if (min >= -(2 ** 31) && max < 2 ** 31) {
      return max - min + 1 === TWO_32 ? this.next() | 0 : min + this.#below(max - min + 1);
    }
    // Bounds that an i32 cannot hold are sampled as i64.
    const range = BigInt(max) - BigInt(min) + 1n;
    const zone = (range << BigInt(64 - range.toString(2).length)) - 1n;
    for (;;) {
      const product = (BigInt(this.next()) | (BigInt(this.next()) << 32n)) * range;
      if (BigInt.asUintN(64, product) <= zone) return Number(BigInt(min) + (product >> 64n));
    }
  }

  #chance(p: number): boolean {
    if (!(p >= 0 && p <= 1)) throw new RangeError(`rng.chance(${p}) needs a probability from 0 to 1.`);
    if (p === 1) return true;
    const low = this.next();
    const high = this.next();
    const highLimit = Math.floor(p * TWO_32);
    return high < highLimit || (high === highLimit && low < Math.floor((p * TWO_32 - highLimit) * TWO_32));
  }
}

/** Throws `BAD_ROLL` for a result that the roll could not have had. */
export function checkForced(roll: Roll, value: unknown): unknown {
  const [possible, wanted] = rangeOf(roll, value);
  if (possible) return value;
  const call = `${roll.method}(${roll.args.join(', ')})`;
  throw new VeraError('BAD_ROLL', `The forced roll ${formatValue(value)} is out of range: ${call} gives ${wanted}.`);
}

export function canGive(roll: Roll, value: unknown): boolean {
  return rangeOf(roll, value)[0];
}

/** Whether a roll could have had a result, and what it can have, in words. */
function rangeOf({ method, args }: Roll, value: unknown): [boolean, string] {
  const [a = 0, b = 0] = args;
  const list: unknown[] = Array.isArray(value) ? value : [];
  const ranges: Record<Roll['method'], [boolean, string]> = {
    u32: [isIndex(value, TWO_32), 'a whole number below 2³²'],
    float: [typeof value === 'number' && value >= 0 && value < 1, 'a number from 0 up to 1'],
    int: [typeof value === 'number' && isIndex(value - a, b - a + 1), `a whole number from ${a} to ${b}`],
    chance: [typeof value === 'boolean' && a !== (value ? 0 : 1), a % 1 ? 'true or false' : `${a === 1}`],
    pick: [isIndex(value, a), `an index from 0 to ${a - 1}`],
    shuffle: [
      list === value && list.length === a && new Set(list).size === a && list.every((index) => isIndex(index, a)),
      `a list of the indexes 0 to ${a - 1}`,
    ],
  };
  // A trace that another program wrote may name any method.
  return Object.hasOwn(ranges, method) ? ranges[method] : [false, 'nothing that can be forced'];
}
