const SHIFT = 10;
const BLOCK = 2 ** SHIFT;
const ZEROS = new Uint8Array(BLOCK);

/** No more than four types: V8 slows down several times at a line of code that has read from more kinds of array. */
type Block = Uint8Array | Uint16Array | Float32Array | Float64Array;

/**
 * A list of numbers that only grows. Each full block is kept as the distances from its least number, in the narrowest
 * type that holds them exactly. So ids and running totals take a byte or two each, and a constant takes nothing.
 */
export class Column {
  length = 0;
  private blocks: Block[] = [];
  private bases: number[] = [];
  /** The numbers after the full blocks. The last number is always here. */
  private readonly open = new Float64Array(BLOCK);

  constructor(...first: number[]) {
    for (const value of first) this.push(value);
  }

  push(value: number): void {
    const at = this.length & (BLOCK - 1);
    if (at === 0 && this.length > 0) this.seal();
    this.open[at] = value;
    this.length++;
  }

  /** `index` must be below `length`. */
  at(index: number): number {
    const block = index >> SHIFT;
    const at = index & (BLOCK - 1);
    return block < this.blocks.length ? this.bases[block]! + this.blocks[block]![at]! : this.open[at]!;
  }

  /** 0 in an empty column. */
  get last(): number {
    return this.open[(this.length - 1) & (BLOCK - 1)]!;
  }

  set last(value: number) {
    this.open[(this.length - 1) & (BLOCK - 1)] = value;
  }

  /** The first `length` numbers, as a column of their own. */
  prefix(length: number): Column {
    const column = new Column();
    const full = Math.max(0, length - 1) >> SHIFT;
    column.blocks = this.blocks.slice(0, full);
    column.bases = this.bases.slice(0, full);
    for (let index = full * BLOCK; index < length; index++) column.open[index - full * BLOCK] = this.at(index);
    column.length = length;
    return column;
  }

  /** In a column whose numbers never decrease: how many numbers are at most `value`. */
  countUpTo(value: number): number {
    let low = 0;
    for (let high = this.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.at(middle) <= value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private seal(): void {
    const { open } = this;
    let least = Infinity;
    let most = -Infinity;
    let whole = true;
    for (let at = 0; at < BLOCK; at++) {
      const value = open[at]!;
      if (value < least) least = value;
      if (value > most) most = value;
      if (Math.floor(value) !== value || Object.is(value, -0)) whole = false;
    }
    const span = most - least;
    if (whole && span <= 2 ** 24) {
      for (let at = 0; at < BLOCK; at++) open[at]! -= least;
      const Narrow = span < 2 ** 8 ? Uint8Array : span < 2 ** 16 ? Uint16Array : Float32Array;
      this.blocks.push(span === 0 ? ZEROS : new Narrow(open));
      this.bases.push(least);
    } else {
      const single = open.every((value) => Object.is(Math.fround(value), value));
      this.blocks.push(single ? new Float32Array(open) : open.slice());
      // Unlike 0, this leaves every number as it is when added.
      this.bases.push(-0);
    }
  }
}
