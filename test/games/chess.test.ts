import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { createEngine } from 'vera-kit';
import { record } from 'vera-kit/record';
import { describe, expect, test } from 'vitest';
import chess from '../../fixtures/games/chess/game.ts';
import { chooseMove } from '../../fixtures/games/chess/opponent.ts';
import { createUndoStack } from '../../fixtures/games/chess/undo.ts';
import { jsonLines, ROOT, scratch, vera } from '../cli/vera.ts';

const FOLDER = join(ROOT, 'fixtures/games/chess');
const GAME = join(FOLDER, 'game.ts');
const START = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';

const engineAt = (fen: string, checked = true) => createEngine(chess, { options: { fen }, checked });
const moveOf = (text: string) => ({
  type: 'Move',
  from: text.slice(0, 2),
  to: text.slice(2, 4),
  ...(text[4] && { promotion: text[4] }),
});

/** Plays moves written as `e2e4 e7e5`, which must all be accepted. */
function play(engine, moves: string) {
  for (const text of moves.match(/\S+/g) ?? []) expect(engine.dispatch(moveOf(text)).rejected, text).toBeUndefined();
  return engine;
}

/** The number of positions after each ply. Every move is played, those of the last ply too. */
function perft(engine, depth: number, counts = Array(depth).fill(0)): number[] {
  if (depth === 0) return counts;
  const mark = engine.checkpoint();
  for (const move of engine.moves()) {
    if (!engine.dispatch(move).rejected) counts[counts.length - depth]++;
    perft(engine, depth - 1, counts);
    engine.restore(mark);
  }
  return counts;
}

// The standard positions and their counts, as on the Chess Programming Wiki's page "Perft Results".
describe.each([
  ['the start', START, [20, 400, 8902, 197_281]],
  ['Kiwipete', 'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -', [48, 2039, 97_862]],
  ['position 3', '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1', [14, 191, 2812, 43_238]],
  ['position 4', 'r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1', [6, 264, 9467]],
  ['position 5', 'rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8', [44, 1486, 62_379]],
  ['position 6', 'r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10', [46, 2079, 89_890]],
])('perft from %s', (_, fen, counts) => {
  test.each([
    ['default', false, counts],
    ['checked', true, counts.slice(0, 2)],
  ])('gives the published counts on a %s engine, and leaves it as it was', { timeout: 120_000 }, (_, checked, want) => {
    const engine = engineAt(fen, checked);
    const before = engine.save();
    expect(perft(engine, want.length)).toEqual(want);
    expect(engine.save()).toBe(before);
  });
});

describe('outcome', () => {
  const draw = (by: string) => ({ winner: null, by });
  const whiteMates = { winner: 'white', by: 'checkmate' };

  test.each([
    ['a mate', '6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1', '', 'a1a8', whiteMates],
    ['a stalemate', '7k/8/8/6Q1/8/8/8/K7 w - - 0 1', '', 'g5g6', draw('stalemate')],
    ['the hundredth quiet move', '7k/8/8/8/8/8/8/KR6 w - - 98 80', 'b1b2', 'h8h7', draw('the fifty-move rule')],
    ['a mate on that move', '6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80', '', 'a1a8', whiteMates],
    ['a pawn move in its place', '7k/8/8/8/8/8/P7/K7 w - - 99 80', '', 'a2a3', null],
    ['a capture in its place', '7k/8/8/8/8/8/1n6/KR6 w - - 99 80', '', 'b1b2', null],
    ['the capture of the last piece', '7k/8/8/8/8/8/1q6/K7 w - - 0 1', '', 'a1b2', draw('insufficient material')],
    [
      'a third occurrence, where no pawn could take en passant in the first',
      START,
      'e2e4 g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8',
      'f3g1',
      draw('threefold repetition'),
    ],
    [
      'a third occurrence, where only a pinned pawn could',
      '4k3/8/8/8/4p3/8/3P4/K3R3 w - - 0 1',
      'd2d4 e8e7 a1a2 e7e8 a2a1 e8e7 a1a2 e7e8',
      'a2a1',
      draw('threefold repetition'),
    ],
    [
      'a fourth occurrence, where a pawn could',
      '4k3/8/8/8/4p3/8/3P4/K7 w - - 0 1',
      'd2d4 e8e7 a1a2 e7e8 a2a1 e8d8 a1b1 d8e8 b1a1 e8f8 a1b2 f8e8',
      'b2a1',
      draw('threefold repetition'),
    ],
    [
      'a third occurrence, where castling was allowed in the first',
      '4k3/8/8/8/8/8/8/4K2R w K - 0 1',
      'h1h2 e8e7 h2h1 e7e8 h1h3 e8e7 h3h1',
      'e7e8',
      null,
    ],
  ])('after %s', (_, fen, before, last, outcome) => {
    const engine = play(engineAt(fen), before);
    expect(engine.outcome).toBeNull();
    expect(play(engine, last).outcome).toEqual(outcome);
    expect(engine.moves().length === 0).toBe(outcome !== null);
  });

  test.each([
    ['one knight', 'KN6', true],
    ['one bishop', 'KB6', true],
    ['bishops on one colour', 'KB1b1B2', true],
    ['bishops on both colours', 'KBb5', false],
    ['two knights', 'KNN5', false],
    ['a knight and a bishop', 'KNb5', false],
    ['a rook', 'KR6', false],
  ])('with %s', (_, rank, drawn) => {
    expect(engineAt(`7k/8/8/8/8/8/8/${rank} w - -`).outcome).toEqual(drawn ? draw('insufficient material') : null);
  });
});

test.each([
  ['e4e5', 'there is no piece on e4'],
  ['e7e5', "it is white's move"],
  ['e2e5', 'the white pawn on e2 cannot go to e5'],
  ['e2e4q', 'only a pawn that reaches the last rank is promoted'],
])('%s is rejected at the start', (text, reason) => {
  expect(createEngine(chess).dispatch(moveOf(text)).rejected).toBe(reason);
});

describe('a FEN', () => {
  test('gives the state that play reaches, whatever white space is round it', () => {
    const played = play(createEngine(chess), 'e2e4 e7e5 e1e2 d7d5');
    const read = engineAt('\uFEFF rnbqkbnr/ppp2ppp/8/3pp3/4P3/8/PPPPKPPP/RNBQ1BNR  w kq d6 0 3\r\n');
    expect(read.save().replace('"dispatches":0', '"dispatches":4')).toBe(played.save());
  });

  test.each([
    ['', 'it needs the pieces, the side to move'],
    [`${START} 7`, 'at most two counters'],
    ['k7/8/K7 w - -', 'it needs 8 ranks with "/" between them, but has 3'],
    ['k7/8/8/8/8/8/7/K7 w - -', 'rank 2 needs 8 squares, but has 7'],
    ['k7/8/8/3x4/8/8/8/K7 w - -', '"x" on rank 5 is neither a piece'],
    ['k7/8/8/8/8/8/8/K7 white - -', 'the side to move must be "w" or "b", not "white"'],
    ['k7/8/8/8/8/8/8/K7 w KK -', 'part of "KQkq", not "KK"'],
    ['k7/8/8/8/8/8/8/K7 w - e9', 'a square such as "e3", not "e9"'],
    ['k7/8/8/8/8/8/8/K7 w - - -1 1', 'the halfmove clock must be a whole number from 0, not "-1"'],
    ['k7/8/8/8/8/8/8/K7 w - - 0 0', 'the move number must be a whole number from 1, not "0"'],
    ['8/8/8/8/8/8/8/K7 w - -', 'each side needs exactly one king'],
    ['k6P/8/8/8/8/8/8/K7 w - -', 'a pawn cannot stand on rank 1 or 8'],
    ['k6R/8/8/8/8/8/8/K7 w - -', 'the side that has just moved cannot be in check'],
    ['k7/8/8/8/8/8/8/4K3 w K -', 'a castling right needs its king and rook'],
    ['k7/8/8/8/8/8/8/K7 w - e6', 'one that a pawn has just passed over'],
  ])('%j is refused', (fen, reason) => {
    expect(() => engineAt(fen)).toThrow(reason);
  });

  test.each([[{ FEN: START }], [{ fen: 7 }], [START], [null]])('is not what the options %j hold', (options) => {
    expect(() => createEngine(chess, { options })).toThrow('The options of chess are { "fen":');
  });
});

describe('the opponent', () => {
  test.each([
    ['by giving up a rook', 'kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1', 'a1a6', 'white'],
    ['as Black, by giving up the queen', '4r1k1/4qppp/8/8/8/8/5PPP/R5K1 b - - 0 1', 'e7e1', 'black'],
  ])('finds a mate in two %s, against every defence', (_, fen, key, winner) => {
    const engine = engineAt(fen);
    expect(chooseMove(engine)).toEqual(moveOf(key));
    const mark = play(engine, key).checkpoint();
    expect(engine.outcome).toBeNull();
    for (const defence of engine.moves()) {
      engine.dispatch(defence);
      engine.dispatch(chooseMove(engine));
      expect(engine.outcome).toEqual({ winner, by: 'checkmate' });
      expect(chooseMove(engine)).toBeUndefined();
      engine.restore(mark);
    }
  });

  test('thinks without touching the game', () => {
    const engine = createEngine(chess);
    const [before, steps] = [engine.save(), []];
    engine.subscribe((step) => steps.push(step));
    expect(engine.moves()).toContainEqual(chooseMove(engine));
    expect([engine.save(), steps]).toEqual([before, []]);
  });
});

describe('undo and redo', () => {
  test('go to each position of the tour, back and forth', () => {
    const engine = createEngine(chess, { checked: true });
    const stack = createUndoStack(engine);
    const look = () => [engine.save(), engine.moves(), engine.outcome];
    const seen = [look()];
    for (const command of jsonLines(readFileSync(join(FOLDER, 'tour.commands.jsonl'), 'utf8'))) {
      if (engine.dispatch(command).rejected) continue;
      stack.remember();
      seen.push(look());
    }
    const [back, forth] = [[look()], [seen[0]]];
    while (stack.undo()) back.unshift(look());
    while (stack.redo()) forth.push(look());
    expect([back, forth]).toEqual([seen, seen]);
  });

  test.each([false, true])('are recorded, and pass vera replay (checked: %s)', async (checked) => {
    const engine = engineAt(START.replace('KQkq', 'Kq'), checked);
    const recording = record(engine);
    const stack = createUndoStack(engine);
    const turn = (move: string) => {
      play(engine, move).dispatch(chooseMove(engine, 2));
      stack.remember();
    };
    turn('h2h3');
    turn('h1h2');
    expect([stack.undo(), stack.undo(), stack.undo(), stack.redo()]).toEqual([true, true, false, true]);
    turn('e2e3');
    expect(stack.redo()).toBe(false);

    const trace = join(scratch(), 'undo.vera.jsonl');
    writeFileSync(trace, recording.text());
    const { code, stdout } = await vera(['replay', trace, '--game', GAME]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('The traces are the same: 9 steps')]);
    expect(JSON.parse((await vera(['state', trace, '--json'])).stdout)).toEqual(JSON.parse(engine.save()).state);
  });
});

test('a person can play in a terminal, and keep the game', async () => {
  const folder = scratch();
  const [outfile, trace] = [join(folder, 'play.mjs'), join(folder, 'game.vera.jsonl')];
  buildSync({ entryPoints: [join(FOLDER, 'play.ts')], outfile, bundle: true, platform: 'node', format: 'esm' });
  const run = (input: string) =>
    spawnSync(process.execPath, [outfile, '--fen', 'k7/7P/1K6/8/8/8/8/8 w - -', '--record', trace], {
      input,
      encoding: 'utf8',
    });

  const { status, stdout } = run('\uFEFFredo\r\nh7h8\r\nb6a6\r\nundo\r\nH7H8Q\r\n');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /nothing to redo[^]*choose a promotion[^]*black king goes from a8 to b8[^]*Checkmate[^]*white wins by checkmate\.\n$/,
  );
  expect(run('')).toMatchObject({ status: 2, stderr: expect.stringContaining('already exists') });
  expect((await vera(['replay', trace, '--game', GAME])).stdout).toContain('The traces are the same: 5 steps');
});
