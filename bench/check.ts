// Commands a second of `vera check`, beside boardgame.io's RandomBot on the same game.
import { createRequire } from 'node:module';
import cards from '../fixtures/games/cards/game.ts';
import dungeon from '../fixtures/games/dungeon/game.ts';
import type { AnyTypes, Game } from '../src/core/game.ts';
import { CLI, runNode } from './harness/measure.ts';
import { boardgameDefinition } from './peers/contenders.ts';
import type { State } from './peers/loop.ts';
import noughts from './peers/noughts.ts';
import arena from './peers/offered.ts';

const STEPS = 200;
const BOT_SECONDS = 4;
const games = {
  arena: { game: arena, module: 'bench/peers/offered.ts', runs: 4000 },
  noughts: { game: noughts, module: 'bench/peers/noughts.ts', runs: 50_000 },
  dungeon: { game: dungeon, module: 'fixtures/games/dungeon/game.ts', runs: 80 },
  cards: { game: cards, module: 'fixtures/games/cards/game.ts', runs: 80 },
};

/** The bot only plays: it checks nothing, and its time leaves out starting and loading, where ours has them in. */
async function randomBot(game: Game<AnyTypes>): Promise<number> {
  process.env.NODE_ENV = 'production';
  const require = createRequire(import.meta.url);
  const { RandomBot, Simulate } = require('boardgame.io/ai');
  const { InitializeGame } = require('boardgame.io/internal');
  const enumerate = (state: State): object[] => {
    const derived = {};
    for (const [name, { run }] of Object.entries(game.derives ?? {})) {
      let value: unknown;
      Object.defineProperty(derived, name, { get: () => (value ??= run(state)) });
    }
    return game.moves!({ state, derived }).map((command) => ({ move: 'send', args: [command] }));
  };
  let commands = 0;
  const began = performance.now();
  for (let seed = 0; performance.now() - began < BOT_SECONDS * 1000; seed++) {
    const definition = boardgameDefinition(game, seed);
    const state = InitializeGame({ game: definition, numPlayers: 1 });
    const bots = new RandomBot({ enumerate, seed });
    commands += (await Simulate({ game: definition, bots, state, depth: STEPS })).state._stateID;
  }
  return (commands * 1000) / (performance.now() - began);
}

/** Counts each command once, though the check plays each a second time to compare. */
function check(module: string, runs: number, ...more: string[]): number {
  const args = [CLI, 'check', module, '--runs', `${runs}`, '--steps', `${STEPS}`, '--search', '0', '--json', ...more];
  const { ms, output } = runNode(args);
  return ((JSON.parse(output) as { commands: number }).commands * 1000) / ms;
}

const rows: Record<string, object> = {};
for (const [name, { game, module, runs }] of Object.entries(games)) {
  if (name !== (process.argv[2] ?? name)) continue;
  const bot = await randomBot(game as unknown as Game<AnyTypes>);
  const [one, all] = [check(module, runs, '--workers', '1'), check(module, runs)];
  const ratio = (rate: number): number => Number((rate / bot).toPrecision(2));
  rows[name] = {
    RandomBot: Math.round(bot),
    'check, one process': Math.round(one),
    'check, all cores': Math.round(all),
    'one ÷ bot': ratio(one),
    'all ÷ bot': ratio(all),
  };
}
console.log('check: commands a second');
console.table(rows);
