import { scaleLinear, type ScaleLinear } from 'd3-scale';
import type { Plot, Timeline } from '../../src/server/api.ts';
import { domainVariable } from './domain-color.ts';

export const RULER = 19;
export const PLOT = 32;

/** A canvas in CSS pixels, with effect ids along `x` and the theme's colours by name. */
export interface Surface {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  x: ScaleLinear<number, number>;
  color(variable: string): string;
}

/** Draws the edge of a bucket where its own range puts it, so that an answer for the last viewport still lines up. */
function edges({ x }: Surface, from: number, to: number, buckets: number): (bucket: number) => number {
  return (bucket) => x(from + (bucket * (to - from)) / buckets);
}

export function drawTurns(surface: Surface, data: Timeline): void {
  const { pen, x, width, height, color } = surface;
  pen.font = '11px "Inter Variable", sans-serif';
  const marks = data.turns.map(({ at, turn }) => ({ left: x(at), turn }));
  const dense = marks.length > width / 8;
  let free = 0;
  marks.forEach(({ left, turn }, index) => {
    const right = marks[index + 1]?.left ?? x(data.to);
    pen.fillStyle = color('--bar');
    if (!dense && turn % 2 !== 0) pen.fillRect(left, 0, right - left, height);
    const label = `Turn ${turn}`;
    const start = Math.max(0, left) + 5;
    const end = start + pen.measureText(label).width;
    if (start < free || (left <= 0 && end > right && !dense)) return;
    pen.fillStyle = color('--dim');
    pen.fillText(label, start, 13);
    free = end + 14;
  });
}

/** A rule's effect is a solid mark and a reaction's a hollow one. Zoomed out, a bucket is as strong as it is full. */
export function drawLanes(surface: Surface, data: Timeline, lane: number): void {
  const { pen, color } = surface;
  const edge = edges(surface, data.from, data.to, data.buckets);
  const pitch = edge(1) - edge(0);
  const each = (data.to - data.from) / data.buckets;
  const mark = Math.min(14, pitch >= 4 ? pitch - 1.5 : pitch);
  data.lanes.forEach(({ domain, effects, reactions }, row) => {
    const [y, tall] = [RULER + row * lane + 2, lane - 4];
    pen.fillStyle = pen.strokeStyle = color(domainVariable(domain));
    effects.forEach((count, bucket) => {
      if (count === 0) return;
      const left = edge(bucket) + (pitch - mark) / 2;
      pen.globalAlpha = 0.4 + 0.6 * Math.sqrt(Math.min(1, count / each));
      if (mark < 3.5) return pen.fillRect(left, y, mark, tall);
      pen.beginPath();
      pen.roundRect(left + 0.5, y + 0.5, mark - 1, tall - 1, 1.5);
      if (reactions[bucket]! < count) pen.fill();
      pen.stroke();
    });
  });
  pen.globalAlpha = 1;
}

/** Failures, gaps, edits and rejections, which may have no effect to stand for them. */
export function drawEvents({ pen, x, height, color }: Surface, data: Timeline): void {
  const kinds = [
    [data.rejections, '--line-strong', []],
    [data.edits, '--dim', [2, 2]],
    [data.gaps, '--warn', [4, 2]],
    [data.failures, '--bad', []],
  ] as const;
  for (const [marks, variable, dash] of kinds) {
    pen.strokeStyle = color(variable);
    pen.setLineDash([...dash]);
    pen.beginPath();
    for (const { at } of marks) {
      const left = Math.round(x(at)) + 0.5;
      pen.moveTo(left, RULER - 3);
      pen.lineTo(left, marks === data.rejections ? RULER + 2 : height);
    }
    pen.stroke();
  }
  pen.setLineDash([]);
  pen.font = 'bold 11px sans-serif';
  for (const { at } of data.gaps) {
    const left = x(at) < 0 ? -30 : Math.max(0, x(at) - 29);
    pen.fillStyle = color('--warn-ground');
    pen.fillRect(left, 2, 30, 14);
    pen.fillStyle = color('--warn');
    pen.fillText('gap', left + 3, 12);
  }
  for (const { at } of data.failures) {
    pen.fillStyle = color('--bad-ground');
    pen.fillRect(x(at) - 7, 2, 15, 14);
    pen.fillStyle = color('--bad');
    pen.fillText('✕', x(at) - 4, 13);
  }
}

export function drawPlot(surface: Surface, plot: Plot, from: number, to: number): void {
  const { pen, height, color } = surface;
  const known = [...plot.min, ...plot.max].filter(Number.isFinite);
  const y = scaleLinear([Math.min(...known), Math.max(...known)], [height - 5, 5]);
  const edge = edges(surface, from, to, plot.last.length);
  pen.strokeStyle = color('--good');
  pen.lineWidth = 1.3;
  pen.beginPath();
  plot.last.forEach((last, bucket) => {
    if (!Number.isFinite(last)) return;
    const left = edge(bucket);
    if (!Number.isFinite(plot.last[bucket - 1])) pen.moveTo(left, y(last));
    for (const value of [plot.min[bucket]!, plot.max[bucket]!, last]) pen.lineTo(left, y(value));
    pen.lineTo(edge(bucket + 1), y(last));
  });
  pen.stroke();
}

export function drawOverview(surface: Surface, data: Timeline): void {
  const { pen, x, height, color } = surface;
  const edge = edges(surface, data.from, data.to, data.buckets);
  // Each bar stacks its domains, so that the shape of a run shows even where every bucket is equally full.
  for (let bucket = 0; bucket < data.buckets; bucket++) {
    const unit = (height - 10) / ((data.to - data.from) / data.buckets);
    let y = height - 5;
    for (const { domain, effects } of data.lanes) {
      const tall = Math.min(y - 5, effects[bucket]! * unit);
      if (tall <= 0) continue;
      pen.fillStyle = color(domainVariable(domain));
      pen.globalAlpha = 0.42;
      pen.fillRect(edge(bucket), (y -= tall), Math.max(1, edge(bucket + 1) - edge(bucket) - 1), tall);
    }
  }
  pen.globalAlpha = 1;
  pen.fillStyle = color('--bad');
  for (const { at } of data.failures) pen.fillRect(x(at) - 1, 1, 2, height - 2);
}
