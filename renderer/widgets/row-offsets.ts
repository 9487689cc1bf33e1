/** Where rows stand in a list of equal rows, some of which have a heading above them. */
interface RowOffsets {
  /** The top of a row, or of its heading. */
  topOf(row: number): number;
  rowAt(y: number): number;
}

/** How many of the whole numbers from 0 below `end` pass a test that turns false only once. */
function countWhile(end: number, passes: (index: number) => boolean): number {
  let low = 0;
  while (low < end) {
    const middle = Math.floor((low + end) / 2);
    if (passes(middle)) low = middle + 1;
    else end = middle;
  }
  return low;
}

/** `headed` is ascending. A heading is as tall as a row. */
export function rowOffsets(total: number, height: number, headed: readonly number[]): RowOffsets {
  const topOf = (row: number): number => (row + countWhile(headed.length, (index) => headed[index]! < row)) * height;
  return { topOf, rowAt: (y) => Math.max(0, countWhile(total, (row) => topOf(row) <= y) - 1) };
}
