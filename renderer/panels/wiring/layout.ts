import type { Audit, Link, Part } from '../../../src/server/api.ts';
import { domainOf } from '../../../src/values/tagged.ts';
import { clamp } from '../../state/clamp.ts';

/** A part's box. `y` is its middle. */
export interface PlacedPart {
  part: Part;
  x: number;
  y: number;
  width: number;
}

export interface Edge {
  link: Link;
  path: string;
  /** `returns` leads from a reaction back to an effect or a command, `trigger` the other way, and `follows` between commands. */
  kind: 'emits' | 'trigger' | 'returns' | 'follows';
  inCycle: boolean;
}

interface WiringLayout {
  boxes: PlacedPart[];
  edges: Edge[];
  /** Each column's left side. What a reaction returns is written in the last, so that its edges need not be followed. */
  columns: { command: number; effect: number; reaction: number; returns: number };
  height: number;
}

const ROW = 25;
const GROUP_GAP = 7;
const TOP = 18;
const MARGIN = 44;

/**
 * Three columns: commands, effects by domain, and reactions. A cascade can be a dozen generations deep, which as layers
 * would be several screens wide. Each command and reaction stands level with the effects that it is joined to.
 */
export function layOut({ parts, links }: Audit, available: number): WiringLayout {
  const ofKind = (kind: Part['kind']): Part[] => parts.filter((part) => part.kind === kind);
  const widthOf = (kind: Part['kind'], extra: number): number =>
    Math.min(
      280,
      extra +
        6.8 *
          Math.max(6, ...ofKind(kind).map(({ name, wildcards }) => name.length + (wildcards?.join(' ').length ?? 0))),
    );
  const widths = { command: widthOf('command', 102), effect: widthOf('effect', 72), reaction: widthOf('reaction', 68) };
  const spare = clamp(available - MARGIN - widths.command - widths.effect - widths.reaction - 150, 80, 330);
  const effect = MARGIN + widths.command + spare * 0.62;
  const reaction = effect + widths.effect + spare * 0.38;
  const columns = { command: MARGIN, effect, reaction, returns: reaction + widths.reaction + 8 };

  const boxes = new Map<string, PlacedPart>();
  const place = (part: Part, y: number): void => {
    const kind = part.kind as keyof typeof widths;
    boxes.set(part.id, { part, x: columns[kind], y, width: widths[kind] });
  };
  let y = TOP - GROUP_GAP;
  for (const domain of new Set(ofKind('effect').map(({ name }) => groupOf(name)))) {
    y += GROUP_GAP;
    for (const part of ofKind('effect').filter(({ name }) => groupOf(name) === domain)) place(part, (y += ROW) - ROW);
  }
  for (const kind of ['command', 'reaction'] as const) {
    const level = ({ id }: Part): number => {
      const ends = links.flatMap(({ from, to }) =>
        kind === 'command' ? (from === id ? to : []) : to === id ? from : [],
      );
      const ys = ends.flatMap((end) => (end.startsWith('effect') ? boxes.get(end)!.y : []));
      return ys.length > 0 ? ys.reduce((sum, each) => sum + each) / ys.length : TOP;
    };
    const wanted = ofKind(kind)
      .map((part) => ({ part, y: level(part) }))
      .sort((a, b) => a.y - b.y);
    const room = kind === 'command' ? clamp(y / wanted.length, ROW + 6, 2 * ROW) : ROW;
    spread(
      wanted.map((each) => each.y),
      room,
    ).forEach((at, i) => place(wanted[i]!.part, at));
  }

  const edges = links.map((link) => edgeOf(link, boxes.get(link.from)!, boxes.get(link.to)!));
  const ordered = [...boxes.values()].sort((a, b) => a.x - b.x || a.y - b.y);
  return { boxes: ordered, edges, columns, height: Math.max(0, ...ordered.map((box) => box.y)) + ROW };
}

function groupOf(type: string): string {
  return type.includes('.') ? domainOf(type) : '';
}

/** The positions nearest to the sorted `wanted` that are `room` apart: neighbours that collide are centred as one. */
function spread(wanted: number[], room: number): number[] {
  const runs: { count: number; start: number }[] = [];
  for (const y of wanted) {
    let run = { count: 1, start: y };
    for (let above = runs.at(-1); above && above.start + above.count * room > run.start; above = runs.at(-1)) {
      const count = above.count + run.count;
      const start = (above.start * above.count + (run.start - above.count * room) * run.count) / count;
      run = { count, start: Math.max(TOP, start) };
      runs.pop();
    }
    runs.push(run);
  }
  return runs.flatMap(({ count, start }) => Array.from({ length: count }, (_, i) => Math.round(start + i * room)));
}

function edgeOf(link: Link, from: PlacedPart, to: PlacedPart): Edge {
  const inCycle = link.useful > 0 && from.part.cycle !== undefined && from.part.cycle === to.part.cycle;
  const curve = (x1: number, y1: number, x2: number, y2: number): string =>
    `M${x1},${y1} C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`;
  if (from.part.kind === 'reaction')
    return { link, inCycle, kind: 'returns', path: curve(from.x, from.y + 5, to.x + to.width, to.y + 5) };
  if (to.part.kind === 'command') {
    const bulge = from.x - Math.min(MARGIN + 8, 24 + Math.abs(to.y - from.y) / 12);
    const [y1, y2] = [from.y + 5, to.y - 4];
    return {
      link,
      inCycle,
      kind: 'follows',
      path: `M${from.x},${y1} C${bulge},${y1 + 4} ${bulge},${y2 - 4} ${to.x},${y2}`,
    };
  }
  const kind = to.part.kind === 'reaction' ? 'trigger' : 'emits';
  return { link, inCycle, kind, path: curve(from.x + from.width, from.y, to.x, to.y) };
}
