import { chacha8 } from '@noble/ciphers/chacha.js';

const WORDS_PER_BLOCK = 16;
const WORDS_PER_BUFFER = 256;
const NONCE = new Uint8Array(12);
const ZEROS = new Uint8Array(WORDS_PER_BUFFER * 4);

/** The words of Rust's `ChaCha8Rng`, readable from any position. */
export class WordStream {
  readonly seed: bigint;
  /** How many words have been given out. Assign it to seek. */
  position = 0;
  private readonly key: Uint8Array;
  private readonly buffer = new Uint32Array(WORDS_PER_BUFFER);
  private bufferStart = -Infinity;

  constructor(seed: number | bigint) {
    const whole = typeof seed === 'bigint' ? seed >= -(2n ** 63n) && seed < 2n ** 64n : Number.isSafeInteger(seed);
    if (!whole) throw new RangeError(`A seed is a whole number or a bigint of up to 64 bits, not ${String(seed)}.`);
    this.seed = BigInt.asUintN(64, BigInt(seed));
    this.key = expandSeed(this.seed);
  }

  next(): number {
    let offset = this.position - this.bufferStart;
    if (offset < 0 || offset >= WORDS_PER_BUFFER) {
      offset = this.position % WORDS_PER_BLOCK;
      this.bufferStart = this.position - offset;
      chacha8(this.key, NONCE, ZEROS, new Uint8Array(this.buffer.buffer), this.bufferStart / WORDS_PER_BLOCK);
    }
    this.position++;
    return this.buffer[offset]!;
  }
}

/** `seed_from_u64` fills the key with eight outputs of PCG32. */
function expandSeed(seed: bigint): Uint8Array {
  const key = new DataView(new ArrayBuffer(32));
  for (let offset = 0, state = seed; offset < 32; offset += 4) {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 11634580027462260723n);
    const mixed = Number(BigInt.asUintN(32, ((state >> 18n) ^ state) >> 27n));
    const turn = Number(state >> 59n);
    key.setUint32(offset, (mixed >>> turn) | (mixed << -turn), true);
  }
  return new Uint8Array(key.buffer);
}
