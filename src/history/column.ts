type Numbers = Uint8Array | Int16Array | Int32Array | Uint32Array | Float64Array;

/** A list of numbers that only grows. Only `data[0]` to `data[length - 1]` mean anything, and `push` may replace `data`. */
export class Column<T extends Numbers> {
  data: T;
  length: number;

  constructor(data: T) {
    this.data = data;
    this.length = data.length;
  }

  push(value: number): void {
    if (this.length === this.data.length) {
      const larger = new (this.data.constructor as new (length: number) => T)(this.length + (this.length >> 2) + 256);
      larger.set(this.data);
      this.data = larger;
    }
    this.data[this.length++] = value;
  }

  at(index: number): number {
    return this.data[index]!;
  }

  get last(): number {
    return this.data[this.length - 1]!;
  }

  /** The first `length` numbers. They are shared until the prefix's first `push`, which finds no room and copies. */
  prefix(length: number): Column<T> {
    return new Column(this.data.subarray(0, length) as T);
  }

  /** In a column that never falls: how many numbers are at most `value`. */
  countUpTo(value: number): number {
    let low = 0;
    for (let high = this.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.data[middle]! <= value) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
