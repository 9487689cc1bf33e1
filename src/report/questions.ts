// What only the running game can say about a moment of a history.
import type { ShapesView, View } from '../core/view.ts';
import type { GameClient } from '../game-client/game-client.ts';
import type { Move } from '../game-client/protocol.ts';
import type { History } from '../history/history.ts';
import { gameFilePath } from '../node/paths.ts';
import type { Cursor } from '../queries/answers.ts';
import type { Colors } from '../text/step.ts';
import { describeRoll } from '../trace/describe.ts';
import { describeTagged, formatValue, printable } from '../values/format.ts';
import { parsePath } from '../values/parse-path.ts';
import { formatPath } from '../values/path.ts';
import { counted } from '../values/plural.ts';
import { UserError } from '../values/user-error.ts';
import { boxOf } from '../view/geometry.ts';

interface Asking {
  client: GameClient;
  history: History;
  at: Cursor;
  path: string | undefined;
  colors: Colors;
}

const ROOM = 2000;

/** Each gives its answer as a value for JSON and as lines of text. */
export const QUESTIONS: Record<string, (asking: Asking) => Promise<[unknown, string[]]>> = {
  async view({ client, history, at }) {
    if (!client.outline.hasView) throw new UserError('The game has no "view".');
    const view = await client.queries.ask(history, at, 'view');
    return [view, viewLines(view).map(printable)];
  },

  async moves(asking) {
    const moves = await movesAt(asking);
    return [
      moves.map(({ command }) => command),
      moves.map((move) => moveLine(move, describeTagged(move.command, ROOM), asking)),
    ];
  },

  async labels(asking) {
    const moves = await movesAt(asking);
    return [moves, moves.map((move) => moveLine(move, describeTagged(move.command, ROOM), asking))];
  },

  async outcome({ client, history, at }) {
    if (!client.outline.hasOutcome) throw new UserError('The game has no "outcome".');
    const outcome = await client.queries.ask(history, at, 'outcome');
    return [outcome, [outcome === null ? 'Play goes on.' : formatValue(outcome, ROOM)]];
  },

  async derived({ client, history, at, path = '' }) {
    const value = await client.queries.ask(history, at, 'derivedValue', parsePath(path));
    return [value, [formatValue(value, ROOM)]];
  },

  async reads({ client, history, at, colors }) {
    const pages = await client.queries.reads(history, at.step, 0, Infinity);
    const calls = history
      .step(at.step)
      .calls.map(({ kind, name, rolls = [] }, i) => ({ kind, name, reads: pages[i]?.reads ?? [], rolls }));
    const lines = calls.flatMap(({ kind, name, reads, rolls }) => [
      colors.bold(`${kind} ${printable(name)}`),
      ...reads.map(
        ({ from, path, value, whole }) =>
          `  ${from === 'state' ? '' : 'derived '}${formatPath(path)}${whole ? ', all of it' : ` = ${formatValue(value)}`}`,
      ),
      ...rolls.map((roll) => `  rolled ${describeRoll(roll)}`),
    ]);
    return [calls, lines];
  },
};

async function movesAt({ client, history, at }: Asking): Promise<Move[]> {
  if (!client.outline.hasMoves) throw new UserError('The game has no "moves".');
  return (await client.queries.moves(history, at.step)).moves;
}

/** `described` is the move's command, as the reader would write it. */
export function moveLine(
  { label, labelProblem }: Move,
  described: string,
  { client, colors }: Pick<Asking, 'client' | 'colors'>,
): string {
  if (label !== undefined) return `${printable(label)}  ${colors.dim(`(${described})`)}`;
  if (!labelProblem) return described;
  const { message, file, line } = labelProblem;
  const place = file === undefined ? '' : ` at ${gameFilePath(client.bundle.entry, file)}:${line}`;
  return `${described}  ${colors.red(printable(`"label" failed${place}: ${message}`))}`;
}

/** Shapes cannot be drawn in a terminal, so those with words or a path are listed by their centres. */
function shapeLines({ shapes }: ShapesView): string[] {
  const lines = shapes.flatMap((shape) => {
    const words = [shape.kind === 'text' && shape.text, shape.label, shape.path].filter(Boolean);
    const { x, y, width, height } = boxOf(shape);
    const centre = [x + width / 2, y + height / 2].map((value) => Number(value.toFixed(3)));
    return words.length > 0 ? `${shape.kind} at ${centre.join(', ')}: ${words.join('  ')}` : [];
  });
  const rest = shapes.length - lines.length;
  return rest > 0 ? [...lines, `${counted(rest, 'shape')} with no label`] : lines;
}

function viewLines(view: View): string[] {
  const stats = view.stats?.map(({ label, value }) => `${label}: ${value}`) ?? [];
  if (view.kind === 'shapes') return [...shapeLines(view), ...stats];
  if (view.kind === 'zones') {
    const zones = view.zones.flatMap(({ name, items }) => [
      `${name}:`,
      ...items.map(({ label, badges = [] }) => `  ${[label, ...badges].join('  ')}`),
    ]);
    return [...zones, ...stats];
  }
  const { origin = { x: 0, y: 0 }, legend, cells = [] } = view;
  const tiles = view.rows.map((row) => [...row].map((tile) => legend?.[tile]?.glyph ?? tile));
  for (const { x, y, glyph } of cells) {
    const row = tiles[y - origin.y];
    if (glyph && row?.[x - origin.x] !== undefined) row[x - origin.x] = glyph;
  }
  return [...tiles.map((row) => row.join('').trimEnd()), ...stats];
}
