import { scaleLinear, type ScaleLinear } from 'd3-scale';
import type { Plot, Timeline } from '../../src/server/api.ts';
import type { DomainColors } from '../state/domain-colors.ts';
import { clamp } from '../state/clamp.ts';
import { textWidth } from './text-width.ts';
import { themeColor } from './theme-color.ts';
import { turnLabels } from './turn-labels.ts';

export const RULER = 19;
export const PLOT = 32;
export const HIT_LANE = 19;
const GAP_WIDTH = 30;
const RULER_FONT = '11px "Inter Variable", sans-serif';
const labelWidth = textWidth(RULER_FONT);

/** A canvas in CSS pixels, with effect ids along `x`. */
interface Surface {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  x: ScaleLinear<number, number>;
}

/** Draws the edge of a bucket where its own range puts it, so that an answer for the last viewport still lines up. */
function edges({ x }: Surface, from: number, to: number, buckets: number): (bucket: number) => number {
  return (bucket) => x(from + (bucket * (to - from)) / buckets);
}

export function drawTurns(surface: Surface, data: Timeline): void {
  const { pen, x, width, height } = surface;
  pen.font = RULER_FONT;
  const marks = data.turns.map(({ at, turn, ended }) => ({ left: x(at), turn, ended }));
  if (data.turnBefore !== undefined)
    marks.unshift({ left: x(data.from), turn: data.turnBefore, ended: data.turnBefore });
  const spans = marks
    .map(({ left, turn }, index) => ({
      left: Math.max(0, left),
      right: Math.min(width, marks[index + 1]?.left ?? x(data.to)),
      turn,
      last: marks[index + 1]?.ended ?? turn,
    }))
    .filter(({ left, right }) => left < right);
  const labels = turnLabels(
    spans,
    [
      ...[...data.failures, ...data.restores].map(({ at }) => [x(at) - 7, x(at) + 8] as const),
      ...data.gaps.map(({ at }) => [gapLeft(x(at)), gapLeft(x(at)) + GAP_WIDTH] as const),
    ],
    labelWidth,
  );
  pen.fillStyle = themeColor('--bar');
  if (spans.length <= width / 8)
    for (const { left, right, turn } of spans) if (turn % 2 !== 0) pen.fillRect(left, 0, right - left, height);
  pen.fillStyle = themeColor('--line-strong');
  for (const edge of new Set(labels.flatMap(({ left, right }) => [left, right])))
    if (edge > 0 && edge < width) pen.fillRect(Math.round(edge), 3, 1, RULER - 6);
  pen.fillStyle = themeColor('--dim');
  for (const label of labels) pen.fillText(label.text, label.x, 13);
}

/** The badge of a gap stands before it. */
function gapLeft(gap: number): number {
  return gap < 0 ? -GAP_WIDTH : Math.max(0, gap - GAP_WIDTH + 1);
}

/** A rule's effect is a solid mark and a reaction's a hollow one. Zoomed out, a bucket is as strong as it is full. */
export function drawLanes(surface: Surface, data: Timeline, lane: number, colors: DomainColors): void {
  const { pen } = surface;
  const edge = edges(surface, data.from, data.to, data.buckets);
  const pitch = edge(1) - edge(0);
  const each = (data.to - data.from) / data.buckets;
  const mark = Math.min(14, pitch >= 4 ? pitch - 1.5 : pitch);
  data.lanes.forEach(({ domain, effects, reactions }, row) => {
    const [y, tall] = [RULER + row * lane + 2, lane - 4];
    pen.fillStyle = pen.strokeStyle = themeColor(colors.variableOf(domain));
    effects.forEach((count, bucket) => {
      if (count === 0) return;
      const left = edge(bucket) + (pitch - mark) / 2;
      pen.globalAlpha = 0.4 + 0.6 * Math.sqrt(Math.min(1, count / each));
      // Edges between pixels would show as stripes.
      if (mark < 3.5) return pen.fillRect(Math.round(left), y, Math.round(left + mark) - Math.round(left), tall);
      pen.beginPath();
      pen.roundRect(left + 0.5, y + 0.5, mark - 1, tall - 1, 1.5);
      if (reactions[bucket]! < count) pen.fill();
      pen.stroke();
    });
  });
  pen.globalAlpha = 1;
}

/** Failures, gaps, edits, restores and rejections, which may have no effect to stand for them. */
export function drawEvents({ pen, x, height }: Surface, data: Timeline): void {
  const kinds = [
    [data.rejections, '--line-strong', []],
    [data.edits, '--dim', [2, 2]],
    [data.restores, '--accent', [4, 2]],
    [data.gaps, '--warn', [4, 2]],
    [data.failures, '--bad', []],
  ] as const;
  for (const [marks, variable, dash] of kinds) {
    pen.strokeStyle = themeColor(variable);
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
    const left = gapLeft(x(at));
    pen.fillStyle = themeColor('--warn-ground');
    pen.fillRect(left, 2, GAP_WIDTH, 14);
    pen.fillStyle = themeColor('--warn');
    pen.fillText('gap', left + 3, 12);
  }
  const badges = [
    [data.restores, '↶', '--accent', '--selected'],
    [data.failures, '✕', '--bad', '--bad-ground'],
  ] as const;
  for (const [marks, sign, ink, ground] of badges) {
    for (const { at } of marks) {
      pen.fillStyle = themeColor(ground);
      pen.fillRect(x(at) - 7, 2, 15, 14);
      pen.fillStyle = themeColor(ink);
      pen.fillText(sign, x(at) - 4, 13);
    }
  }
}

export function drawPlot(surface: Surface, plot: Plot, from: number, to: number): void {
  const { pen, width, height } = surface;
  pen.fillStyle = themeColor('--line');
  pen.fillRect(0, 0, width, 1);
  pen.font = RULER_FONT;
  pen.textBaseline = 'middle';
  pen.fillStyle = themeColor('--dim');
  const known = [...plot.min, ...plot.max].filter(Number.isFinite);
  if (known.length === 0) return pen.fillText('No number here to plot', 5, height / 2);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const y = scaleLinear([least, most], [height - 5, 6]);
  const edge = edges(surface, from, to, plot.last.length);
  pen.strokeStyle = themeColor('--good');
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
  pen.strokeStyle = themeColor('--ground');
  pen.lineWidth = 6;
  pen.lineJoin = 'round';
  for (const value of new Set([least, most])) {
    const label = [value.toLocaleString('en'), 5, clamp(y(value), 8, height - 7)] as const;
    pen.strokeText(...label);
    pen.fillText(...label);
  }
}

/** A diamond where a line of code ran, or a bar where there is no room for one. */
export function drawHits(surface: Surface, counts: number[], from: number, to: number): void {
  const { pen, width, height } = surface;
  pen.fillStyle = themeColor('--line');
  pen.fillRect(0, 0, width, 1);
  const edge = edges(surface, from, to, counts.length);
  const reach = clamp(edge(1) - edge(0), 1, 5);
  pen.fillStyle = themeColor('--accent');
  pen.beginPath();
  counts.forEach((count, bucket) => {
    if (count === 0) return;
    const [x, y] = [edge(bucket + 0.5), height / 2];
    pen.moveTo(x - reach, y);
    pen.lineTo(x, y - 5);
    pen.lineTo(x + reach, y);
    pen.lineTo(x, y + 5);
  });
  pen.fill();
}

export function drawOverview(surface: Surface, data: Timeline, colors: DomainColors): void {
  const { pen, x, height } = surface;
  const edge = edges(surface, data.from, data.to, data.buckets);
  // Each bar stacks its domains, so that the shape of a run shows even where every bucket is equally full.
  const unit = (height - 10) / ((data.to - data.from) / data.buckets);
  const across = clamp(edge(1) - edge(0) - 1, 1, 5);
  const tops = Array<number>(data.buckets).fill(height - 5);
  pen.globalAlpha = 0.55;
  for (const { domain, effects } of data.lanes) {
    pen.fillStyle = themeColor(colors.variableOf(domain));
    effects.forEach((count, bucket) => {
      const tall = Math.min(tops[bucket]! - 5, count * unit);
      if (tall > 0) pen.fillRect(edge(bucket + 0.5) - across / 2, (tops[bucket]! -= tall), across, tall);
    });
  }
  pen.globalAlpha = 1;
  pen.fillStyle = themeColor('--bad');
  for (const { at } of data.failures) pen.fillRect(x(at) - 1, 1, 2, height - 2);
}
