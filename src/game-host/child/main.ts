// The game's process. It holds one version of one game; a reload starts another, so no old code is ever kept.
import { machineOf } from '../../core/engine.ts';
import { createRng, type Rng } from '../../core/rng.ts';
import { declaredBy } from '../../check/declared.ts';
import type { Start, StepInput } from '../../sandbox/replay.ts';
import type { Step } from '../../trace/step.ts';
import { encodeStep } from '../../trace/write.ts';
import type { Change } from '../../values/change.ts';
import { clone } from '../../values/clone.ts';
import type { Path } from '../../values/path.ts';
import type { Bundle } from '../bundle.ts';
import type { Problem } from '../../values/user-error.ts';
import { reportFileReads } from './file-reads.ts';
import { explain, loadGame, type LoadedGame } from './load-game.ts';
import { serveParent } from './parent.ts';
import { captureConsole, type Printed } from './printing.ts';
import { derivedChildren, derivedValue, locationsOf, movesOf, outlineOf, viewOf } from './questions.ts';
import { guarded, Seat, type Played } from './seat.ts';

/** `play` stays at the end of the history. `mirror` follows the cursor, so that looking back disturbs nothing. */
export type SeatName = 'play' | 'mirror';

export type GameCalls = typeof calls;

export interface GameEvents {
  printed(line: Printed): void;
  /** Game code threw outside any call, as from a timer. */
  strayError(problem: Problem): void;
  fileRead(path: string): void;
}

// Random play must not repeat the game's own stream, which has the same seed.
const CHOOSER_SALT = 0x9e3779b97f4a7c15n;

let loaded: LoadedGame;
let chooser: Rng;
let runningStep: number | undefined;
let playedAll = false;
let muted = false;
const seats = {} as Record<SeatName, Seat>;

const calls = {
  /** With `capture`, console output comes as `printed` events, and otherwise on this process's own streams. */
  async load(bundle: Bundle, capture: boolean) {
    if (capture) captureConsole((line) => void (muted || parent.printed.asEvent({ ...line, step: runningStep })));
    reportFileReads((path) => void parent.fileRead.asEvent(path));
    loaded = await loadGame(bundle);
    return guarded(loaded, 'schemas', () => outlineOf(loaded.game));
  },

  start(name: SeatName, start: Start) {
    seats[name] = new Seat(loaded, start);
    if (name === 'play') chooser = createRng(BigInt(start.seed) ^ CHOOSER_SALT);
  },

  header: () => ({ bulk: seats.play.headerLine() }),

  shift: (name: SeatName, changes: Change[], rng: number, dispatches: number) =>
    seats[name].shift(changes, rng, dispatches),

  /**
   * Plays some of the inputs, or of that many random moves. `before` is the number of steps that came before. A batch
   * that `follows` another was asked for before that one's answer came, and is played only if that one all was.
   */
  play(inputs: StepInput[] | number, before: number, record: boolean, follows: boolean): Played {
    if (follows && !playedAll) return { bulk: '', steps: 0, effects: 0, rejected: 0 };
    const count = typeof inputs === 'number' ? inputs : inputs.length;
    let taken = 0;
    playedAll = false;
    try {
      const played = seats.play.play(() => {
        if (taken === count) return undefined;
        runningStep = before + ++taken;
        return typeof inputs === 'number' ? randomMove() : inputs[taken - 1];
      }, record);
      playedAll = played.steps === count && !played.error;
      return played;
    } finally {
      runningStep = undefined;
    }
  },

  choose: () => guarded(loaded, 'moves', randomMove),

  standing: () => guarded(loaded, 'turn', () => seats.play.replayer.standing()),

  view: (name: SeatName) => guarded(loaded, 'view', () => viewOf(loaded.game, seats[name].engine)),

  moves: (name: SeatName, most: number) =>
    guarded(loaded, 'moves', () => {
      const moves = movesOf(loaded.game, seats[name].engine);
      return { moves: moves.slice(0, most).map(clone), moveCount: moves.length };
    }),

  derivedChildren: (name: SeatName, path: Path, start: number, count: number) =>
    guarded(loaded, 'derived', () => derivedChildren(seats[name].engine, path, start, count)),

  derivedValue: (name: SeatName, path: Path) =>
    guarded(loaded, 'derived', () => derivedValue(seats[name].engine, path)),

  /** Runs a step again on the mirror. Gives its line, and a page of each call's reads. */
  reads(input: StepInput, start: number, count: number) {
    muted = true;
    try {
      const step: Step = seats.mirror.playWithReads(input);
      const pages = step.calls.map(({ reads = [] }) => ({
        total: reads.length,
        reads: reads.slice(start, start + count),
      }));
      return { bulk: encodeStep(step), pages };
    } finally {
      muted = false;
    }
  },

  declared: () => guarded(loaded, 'intended', () => declaredBy(loaded.game)),

  locations: () => locationsOf(loaded),
};

function randomMove(): StepInput | undefined {
  const moves = movesOf(loaded.game, seats.play.engine);
  return moves.length > 0
    ? { command: machineOf(seats.play.engine).data.copy(chooser.pick(moves), 'command') }
    : undefined;
}

const parent = serveParent<GameEvents>(calls);
process.on('uncaughtException', (error) => void parent.strayError.asEvent(explain(error)));
