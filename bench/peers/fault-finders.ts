// Other ways to find the faults of bench/deep. Each prints the name of an invariant when it first sees it broken, and
// plays on. They play on the hand-written loop, which is quicker than any engine, and they neither check nor shrink.
import { writeSync } from 'node:fs';
import fc from 'fast-check';
import { createRng } from 'vera-kit';
import type { AnyTypes, Game } from '../../src/core/game.ts';
import type { Tagged } from '../../src/values/tagged.ts';
import { createLoop, type State } from './loop.ts';

type AnyGame = Game<AnyTypes>;

/** As for the search of `vera check`. */
const LONGEST_PLAY = 1000;

function invariantTester({ invariants = {} }: AnyGame): (state: State) => void {
  const unbroken = new Map(Object.entries(invariants));
  return (state) => {
    for (const [name, holds] of unbroken) if (!holds(state) && unbroken.delete(name)) writeSync(1, `found ${name}\n`);
  };
}

/** Gives a way to start a game, whose `play` takes any whole number to one of the moves on offer. */
function starter(game: AnyGame): (seed: number) => { play(choice: number): boolean } {
  const test = invariantTester(game);
  return (seed) => {
    const rng = createRng(seed);
    const [state, loop] = [game.setup(rng), createLoop(game, rng)];
    return {
      play(choice) {
        const moves = game.moves!({ state, derived: {} });
        if (moves.length > 0) test(loop.run(state, moves[choice % moves.length] as Tagged));
        return moves.length > 0;
      },
    };
  };
}

/** A target for Jazzer.js. An input is two bytes of seed, and then a byte for each move. */
export function fuzzTarget(game: AnyGame): (data: Buffer) => void {
  const start = starter(game);
  return (data) => {
    if (data.length < 2) return;
    const { play } = start(data.readUInt16LE(0));
    for (let i = 2; i < data.length && play(data[i]!);) i++;
  };
}

export function runFastCheck(game: AnyGame, seed: number): void {
  const start = starter(game);
  const move = fc.nat(255).map((choice) => ({
    check: (model: { over: boolean }) => !model.over,
    run: (model: { over: boolean }, real: ReturnType<typeof start>) => void (model.over = !real.play(choice)),
  }));
  const plays = fc.property(
    fc.nat(),
    fc.commands([move], { maxCommands: LONGEST_PLAY, size: 'max' }),
    (gameSeed, moves) => fc.modelRun(() => ({ model: { over: false }, real: start(gameSeed) }), moves),
  );
  fc.assert(plays, { seed, numRuns: Number.MAX_SAFE_INTEGER });
}

export async function runRandomBot(game: AnyGame, seed: number): Promise<void> {
  const { boardgameDefinition } = await import('./contenders.ts');
  const { createRequire } = await import('node:module');
  const require = createRequire(import.meta.url);
  const { RandomBot, Simulate } = require('boardgame.io/ai');
  const { InitializeGame } = require('boardgame.io/internal');
  const test = invariantTester(game);
  const enumerate = (state: State): object[] => {
    test(state);
    return game.moves!({ state, derived: {} }).map((command) => ({ move: 'send', args: [command] }));
  };
  for (let next = seed * 1e6; ; next++) {
    const definition = { ...boardgameDefinition(game, next), endIf: ({ G }: { G: State }) => game.outcome?.(G) };
    const state = InitializeGame({ game: definition, numPlayers: 1 });
    await Simulate({ game: definition, bots: new RandomBot({ enumerate, seed: next }), state, depth: LONGEST_PLAY });
  }
}
