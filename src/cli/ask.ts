import { dirname, relative, resolve } from 'node:path';
import type { View } from '../core/view.ts';
import type { History } from '../history/history.ts';
import type { GameClient } from '../game-client/game-client.ts';
import type { Move } from '../game-client/protocol.ts';
import type { Cursor } from '../queries/answers.ts';
import { cursorFor } from '../queries/index.ts';
import { UserError } from '../values/user-error.ts';
import { describeRoll } from '../trace/describe.ts';
import { describeTagged, formatValue, printable } from '../values/format.ts';
import { parsePath } from '../values/parse-path.ts';
import { formatPath } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';
import type { AskFlags } from './ask-code.ts';
import { colors } from './output.ts';
import { withTraceAndGame } from './trace-and-game.ts';
import { printAnswer } from './traces.ts';

interface Asking {
  client: GameClient;
  history: History;
  at: Cursor;
  path: string | undefined;
}

const ROOM = 2000;

/** Each gives its answer as a value for JSON and as lines of text. */
const QUESTIONS: Record<string, (asking: Asking) => Promise<[unknown, string[]]>> = {
  async view({ client, history, at }) {
    if (!client.outline.hasView) throw new UserError('The game has no "view".');
    const view = await client.queries.ask(history, at, 'view');
    return [view, viewLines(view).map(printable)];
  },

  async moves(asking) {
    const moves = await movesAt(asking);
    return [moves.map(({ command }) => command), moves.map((move) => moveLine(move, asking.client))];
  },

  async labels(asking) {
    const moves = await movesAt(asking);
    return [moves, moves.map((move) => moveLine(move, asking.client))];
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

  async reads({ client, history, at }) {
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

export async function ask(trace: string, question: string, path: string | undefined, flags: AskFlags): Promise<void> {
  const known = [...Object.keys(QUESTIONS), 'lines', 'hits'];
  if (!known.includes(question))
    throw new UserError(`Ask for one of: ${known.join(', ')}.${didYouMean(question, known)}`);
  for (const [option, owner] of Object.entries({ call: 'lines', stop: 'lines', eval: 'hits' }))
    if (option in flags && question !== owner) throw new UserError(`Only "${owner}" takes --${option}.`);
  if (question === 'lines' || question === 'hits')
    return (await import('./ask-code.ts')).askCode(trace, question, path, flags);
  if (path !== undefined && question !== 'derived')
    throw new UserError('Only "derived", "lines" and "hits" take a path.');
  return withTraceAndGame(trace, flags, async (history, client) => {
    const at = cursorFor(history, { ...flags, undone: flags.effect !== undefined });
    const [value, lines] = await QUESTIONS[question]!({ client, history, at, path });
    await printAnswer(flags, [value], () => lines);
  });
}

async function movesAt({ client, history, at }: Asking): Promise<Move[]> {
  if (!client.outline.hasMoves) throw new UserError('The game has no "moves".');
  return (await client.queries.moves(history, at.step)).moves;
}

function moveLine({ command, label, labelProblem }: Move, { bundle }: GameClient): string {
  const described = describeTagged(command, ROOM);
  if (label !== undefined) return `${printable(label)}  ${colors.dim(`(${described})`)}`;
  if (!labelProblem) return described;
  const { message, file, line } = labelProblem;
  const place = file === undefined ? '' : ` at ${relative('', resolve(dirname(bundle.entry), file))}:${line}`;
  return `${described}  ${colors.red(printable(`"label" failed${place}: ${message}`))}`;
}

function viewLines(view: View): string[] {
  const stats = view.stats?.map(({ label, value }) => `${label}: ${value}`) ?? [];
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
