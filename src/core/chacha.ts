const WORDS_PER_BLOCK = 16;
// The four words that each quarter round mixes, one to a hex digit: the columns of the 4 × 4 block, then its diagonals.
const QUARTERS = [0x048c, 0x159d, 0x26ae, 0x37bf, 0x05af, 0x16bc, 0x278d, 0x349e];

/** The words of Rust's `ChaCha8Rng`, readable from any position. A cipher library would add 2 kB to every game. */
export class WordStream {
  readonly seed: bigint;
  /** How many words have been given out. Assign it to seek. */
  position = 0;
  /** Four constants, the key, the block's number, and zeros. */
  readonly #input = new Int32Array(WORDS_PER_BLOCK);
  readonly #block = new Int32Array(WORDS_PER_BLOCK);
  #blockStart = -Infinity;

  constructor(seed: number | bigint) {
    const whole = typeof seed === 'bigint' ? seed >= -(2n ** 63n) && seed < 2n ** 64n : Number.isSafeInteger(seed);
    if (!whole) throw new RangeError(`A seed is a whole number or a bigint of up to 64 bits, not ${String(seed)}.`);
    this.seed = BigInt.asUintN(64, BigInt(seed));
    this.#input.set([0x61707865, 0x3320646e, 0x79622d32, 0x6b206574]);
    // `seed_from_u64` fills the key with eight outputs of PCG32.
    for (let i = 4, state = this.seed; i < 12; i++) {
      state = BigInt.asUintN(64, state * 6364136223846793005n + 11634580027462260723n);
      this.#input[i] = rotateLeft(Number(BigInt.asUintN(32, ((state >> 18n) ^ state) >> 27n)), -Number(state >> 59n));
    }
  }

  next(): number {
    let offset = this.position - this.#blockStart;
    if (offset < 0 || offset >= WORDS_PER_BLOCK) {
      offset = this.position % WORDS_PER_BLOCK;
      this.#blockStart = this.position - offset;
      this.#input[12] = this.#blockStart / WORDS_PER_BLOCK;
      mix(this.#input, this.#block);
    }
    this.position++;
    return this.#block[offset]! >>> 0;
  }
}

function mix(input: Int32Array, x: Int32Array): void {
  x.set(input);
  // Eight rounds, of four quarters each.
  for (let i = 0; i < 32; i++) {
    const words = QUARTERS[i % 8]!;
    const a = words >> 12;
    const b = (words >> 8) & 15;
    const c = (words >> 4) & 15;
    const d = words & 15;
    x[d] = rotateLeft(x[d]! ^ (x[a]! += x[b]!), 16);
    x[b] = rotateLeft(x[b]! ^ (x[c]! += x[d]), 12);
    x[d] = rotateLeft(x[d] ^ (x[a]! += x[b]), 8);
    x[b] = rotateLeft(x[b] ^ (x[c]! += x[d]), 7);
  }
  for (let i = 0; i < WORDS_PER_BLOCK; i++) x[i]! += input[i]!;
}

function rotateLeft(word: number, bits: number): number {
  return (word << bits) | (word >>> -bits);
}
