import { Column } from './column.ts';

const LEAST_SPACING = 128;

/**
 * Counts the items of each class before any index of a growing list, as the timeline counts the effects of each lane.
 * It keeps the totals every hundred items or so, and counts on from there, so the cost does not grow with the list.
 */
export class RunningTotals {
  private readonly classOf: (index: number) => number;
  private readonly running: number[] = [];
  private counted = 0;
  /** Mark `n` holds the totals of the items before `marks[n]`, in `totals` from `starts[n]` up to `starts[n + 1]`. */
  private readonly marks = new Column(0);
  private readonly starts = new Column(0, 0);
  private readonly totals = new Column();

  constructor(classOf: (index: number) => number) {
    this.classOf = classOf;
  }

  /** Sets `counts` to the totals of the items before `end`. It must have room for every class. */
  countBefore(end: number, counts: Uint32Array): void {
    this.extend(end);
    const mark = this.marks.countUpTo(end) - 1;
    const start = this.starts.at(mark);
    const known = this.starts.at(mark + 1) - start;
    for (let i = 0; i < counts.length; i++) counts[i] = i < known ? this.totals.at(start + i) : 0;
    for (let index = this.marks.at(mark); index < end; index++) counts[this.classOf(index)]!++;
  }

  private extend(end: number): void {
    const { running, marks } = this;
    while (this.counted < end) {
      // Marks are further apart where there are many classes, so that they take at most a byte an item.
      const due = marks.last + Math.max(LEAST_SPACING, 4 * running.length);
      const stop = Math.min(due, end);
      for (let index = this.counted; index < stop; index++) {
        const id = this.classOf(index);
        while (running.length <= id) running.push(0);
        running[id]!++;
      }
      this.counted = stop;
      if (stop < due) return;
      marks.push(stop);
      for (const total of running) this.totals.push(total);
      this.starts.push(this.totals.length);
    }
  }
}
