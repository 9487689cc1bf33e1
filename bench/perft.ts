// Perft (counting the lines of chess to some depth) by checkpoint and restore, beside hand-written make and unmake.
// Each figure is processor time from a process of its own, and the contenders take turns so that noise hits them alike.
import { createEngine, defineGame, type Engine } from 'vera-kit';
import { FORWARD, indexOf, kindOf, other, PIECES, SQUARES } from '../fixtures/games/chess/board.ts';
import { castleOf, CASTLES } from '../fixtures/games/chess/castling.ts';
import chess from '../fixtures/games/chess/game.ts';
import { positionKey } from '../fixtures/games/chess/history.ts';
import { captureIndex, legalMoves } from '../fixtures/games/chess/legal-moves.ts';
import { parseFen } from '../fixtures/games/chess/fen.ts';
import type { Chess, Move, State } from '../fixtures/games/chess/types.ts';
import { percentile, rounded, runNode } from './harness/measure.ts';

const PROCESSES = 3;
const MILLISECONDS = 600;

const POSITIONS: Record<string, { fen: string; depth: number; leaves: number }> = {
  start: { fen: 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1', depth: 4, leaves: 197_281 },
  Kiwipete: { fen: 'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1', depth: 3, leaves: 97_862 },
};

/** Whether the last ply is counted from the list of moves, which is the usual way. */
const METHODS: Record<string, boolean> = { 'last ply counted': true, 'every leaf played': false };

function perftByMarks(engine: Engine<Chess>, depth: number, counted: boolean): number {
  if (depth === 0) return 1;
  const moves = engine.moves();
  if (counted && depth === 1) return moves.length;
  const mark = engine.checkpoint();
  let leaves = 0;
  for (const move of moves) {
    engine.dispatch(move);
    leaves += perftByMarks(engine, depth - 1, counted);
    engine.restore(mark);
  }
  return leaves;
}

/** Without `history`, it leaves out the keys for threefold repetition, which the game keeps but perft never reads. */
function perftByHand(state: State, depth: number, counted: boolean, history: boolean): number {
  if (depth === 0) return 1;
  const moves = legalMoves(state);
  if (counted && depth === 1) return moves.length;
  let leaves = 0;
  for (const move of moves) {
    const made = make(state, move, history);
    leaves += perftByHand(state, depth - 1, counted, history);
    unmake(state, made, history);
  }
  return leaves;
}

function make(state: State, move: Move, history: boolean) {
  const { board, active, castling, enPassant, quietMoves, moveNumber, positions } = state;
  const from = indexOf(move.from);
  const to = indexOf(move.to);
  const piece = board[from]!;
  const kind = kindOf(piece);
  const capturedAt = captureIndex(state, piece, to);
  const captured = board[capturedAt] ?? null;
  const castle = kind === 'k' ? castleOf(move) : undefined;

  board[from] = board[capturedAt] = null;
  board[to] = move.promotion ? PIECES[active][move.promotion] : piece;
  if (castle) slide(state, castle.rook.from, castle.rook.to);
  for (const { right, king, rook } of CASTLES) {
    if (state.castling[right] && (move.from === king.from || move.from === rook.from || move.to === rook.from))
      state.castling = { ...state.castling, [right]: false };
  }
  state.enPassant = kind === 'p' && to - from === 2 * FORWARD[active] ? SQUARES[from + FORWARD[active]]! : null;
  state.quietMoves = kind === 'p' || captured ? 0 : quietMoves + 1;
  state.active = other(active);
  if (active === 'black') state.moveNumber += 1;
  if (history && state.quietMoves === 0) state.positions = [];
  if (history) state.positions.push(positionKey(state));
  return { from, to, piece, capturedAt, captured, castle, castling, enPassant, quietMoves, moveNumber, positions };
}

function unmake(state: State, made: ReturnType<typeof make>, history: boolean): void {
  if (history) state.positions.pop();
  if (made.castle) slide(state, made.castle.rook.to, made.castle.rook.from);
  state.board[made.to] = null;
  state.board[made.capturedAt] = made.captured;
  state.board[made.from] = made.piece;
  state.active = other(state.active);
  state.castling = made.castling;
  state.enPassant = made.enPassant;
  state.quietMoves = made.quietMoves;
  state.moveNumber = made.moveNumber;
  state.positions = made.positions;
}

function slide({ board }: State, from: Move['from'], to: Move['to']): void {
  board[indexOf(to)] = board[indexOf(from)]!;
  board[indexOf(from)] = null;
}

/** Each sets a position up, and gives a function that counts from it. The first is the one to compare with. */
const CONTENDERS: Record<string, (fen: string) => (depth: number, counted: boolean) => number> = {
  'by hand, same state': (fen) => {
    const state = parseFen(fen);
    return (depth, counted) => perftByHand(state, depth, counted, true);
  },
  'by hand, no repetition keys': (fen) => {
    const state = parseFen(fen);
    return (depth, counted) => perftByHand(state, depth, counted, false);
  },
  'checkpoint and restore': (fen) => {
    const engine = createEngine(chess, { options: { fen } });
    return (depth, counted) => perftByMarks(engine, depth, counted);
  },
};

function cpuMilliseconds(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The median of at least three rounds, after one to warm up. */
function medianMilliseconds(round: () => void): number {
  round();
  const rounds: number[] = [];
  for (const start = performance.now(); rounds.length < 3 || performance.now() - start < MILLISECONDS;) {
    rounds.push(cpuMilliseconds(round));
  }
  return percentile(rounds, 0.5);
}

function timePerft(position: string, method: string, contender: string): number {
  const { fen, depth, leaves } = POSITIONS[position]!;
  const perft = CONTENDERS[contender]!(fen);
  return medianMilliseconds(() => {
    const found = perft(depth, METHODS[method]!);
    if (found !== leaves) throw new Error(`"${contender}" found ${found} leaves from ${position}, not ${leaves}.`);
  });
}

/** A game whose one command makes one write, however many units there are. */
const army = defineGame<{
  state: { units: { hp: number }[] };
  command: { type: 'Hit' };
  effect: { type: 'Unit.Hurt' };
  options: number;
}>({
  name: 'army',
  setup: (_rng, size) => ({ units: Array.from({ length: size }, () => ({ hp: 10 })) }),
  rules: { Hit: () => ({ effects: [{ type: 'Unit.Hurt' }] }) },
  apply: {
    'Unit.Hurt': ({ units }) => {
      units[0]!.hp -= 1;
    },
  },
});

const ARMY_SIZES = [10, 1_000_000];
const REPEATS = 200_000;

const OPERATIONS: Record<string, (engine: ReturnType<typeof startArmy>) => () => void> = {
  checkpoint: (engine) => () => void engine.checkpoint(),
  'restore across one write': (engine) => {
    const marks = [engine.checkpoint()];
    engine.dispatch({ type: 'Hit' });
    marks.push(engine.checkpoint());
    let turn = 0;
    return () => engine.restore(marks[turn++ % 2]!);
  },
  'checkpoint, dispatch, restore': (engine) => () => {
    const mark = engine.checkpoint();
    engine.dispatch({ type: 'Hit' });
    engine.restore(mark);
  },
};

function startArmy(size: number) {
  return createEngine(army, { options: size });
}

/** Nanoseconds for one operation. */
function timeMarks(operation: string, size: number): number {
  const once = OPERATIONS[operation]!(startArmy(size));
  const ms = medianMilliseconds(() => {
    for (let i = 0; i < REPEATS; i++) once();
  });
  return (ms * 1e6) / REPEATS;
}

/** Runs this file with each list of arguments in turn, several times over, and gives the median for each. */
function inProcesses(argumentLists: string[][]): number[] {
  const passes = Array.from({ length: PROCESSES }, () =>
    argumentLists.map((args) => Number(runNode([process.argv[1]!, ...args]).output)),
  );
  return argumentLists.map((_, i) =>
    percentile(
      passes.map((pass) => pass[i]!),
      0.5,
    ),
  );
}

function reportPerft(): void {
  const names = Object.keys(CONTENDERS);
  for (const [position, { depth, leaves }] of Object.entries(POSITIONS)) {
    for (const method of Object.keys(METHODS)) {
      const times = inProcesses(names.map((name) => ['perft', position, method, name]));
      const rows = times.map((ms, i) => [names[i], { ms: rounded(ms), 'time ÷ by hand': rounded(ms / times[0]!) }]);
      console.log(`perft: ${position} to depth ${depth}, ${leaves} leaves, ${method}`);
      console.table(Object.fromEntries(rows));
    }
  }
}

function reportMarks(): void {
  const rows = Object.keys(OPERATIONS).map((operation) => {
    const [small = 0, large = 0] = inProcesses(ARMY_SIZES.map((size) => ['marks', operation, String(size)]));
    return [operation, { 'ns, small': rounded(small), 'ns, large': rounded(large), ratio: rounded(large / small) }];
  });
  console.log(`marks: states of ${ARMY_SIZES.join(' and ')} objects`);
  console.table(Object.fromEntries(rows));
}

const [job, first = '', second = '', third = ''] = process.argv.slice(2);
if (job === 'perft') console.log(timePerft(first, second, third));
else if (job === 'marks') console.log(timeMarks(first, Number(second)));
else {
  reportPerft();
  reportMarks();
}
