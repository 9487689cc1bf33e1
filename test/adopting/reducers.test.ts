// The wrapper and the dice game are those of the manual. The oracle is boardgame.io's own client.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from 'boardgame.io/dist/cjs/client.js';
import { expect, test, vi } from 'vitest';
import { clone, createEngine, createRng } from 'vera-kit';
import { ROOT, scratch, vera } from '../cli/vera.ts';
import { bundleScript } from '../docs/bundle.ts';
import { readPage } from '../docs/pages.ts';
import { eventually, launch } from '../server/debugger.ts';

async function fromManual() {
  const folder = scratch();
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  for (const { file, text } of readPage('docs/adopting.md').blocks) if (file) writeFileSync(join(folder, file), text);
  writeFileSync(join(folder, 'all.ts'), `export * from './from-boardgame.ts'; export * from './pig.ts';`);
  await bundleScript(join(folder, 'all.ts'), join(folder, 'all.mjs'));
  return import(pathToFileURL(join(folder, 'all.mjs')).href);
}

/** Everyone bids at once, in a stage. A move has the name of an event, and a plugin keeps data of its own. */
const Auction = {
  name: 'auction',
  setup: () => ({ bids: {}, lots: [] }),
  plugins: [{ name: 'tally', setup: () => ({ n: 0 }), flush: ({ data }) => ({ n: data.n + 1 }) }],
  moves: { open: ({ events }) => events.setActivePlayers({ all: 'bidding', maxMoves: 1 }) },
  turn: {
    stages: {
      bidding: {
        moves: {
          bid: { move: ({ G, playerID }, offer) => void (G.bids[playerID] = offer) },
          pass: ({ G, playerID }) => void delete G.bids[playerID],
        },
      },
    },
    onEnd: ({ G, random }) => ({ bids: {}, lots: [...G.lots, { bids: G.bids, worth: random.Number() }] }),
  },
  endIf: ({ G }) => G.lots.length > 5 || undefined,
  ai: {
    enumerate: (_G, ctx) =>
      ctx.activePlayers
        ? [{ move: 'bid', args: [{ coins: ctx.turn }] }, { move: 'pass' }]
        : [{ move: 'open' }, { type: 'GAME_EVENT', payload: { type: 'endTurn' } }],
  },
};

test.each([false, true])('a wrapped game plays as in its own client (checked: %s)', async (checked) => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const { fromBoardgame, Pig } = await fromManual();
  const wrong = [{ type: 'Move.take', args: [9] }, { type: 'Move.roll', player: '1' }, { type: 'Move.pass' }];
  const refusals = new Set();
  for (const [seed, original] of [Pig, Auction, Pig, Auction].entries()) {
    const game = fromBoardgame({ ...original, seed });
    const client = Client({ game: { ...original, seed }, numPlayers: 3, debug: false });
    const rng = createRng(seed);
    let engine = createEngine(game, { checked, options: { numPlayers: 3 } });
    const send = (command) => {
      const { _stateID } = client.store.getState();
      const [kind, name] = command.type.split('.');
      client.updatePlayerID(command.player);
      client[kind === 'Move' ? 'moves' : 'events'][name](...clone(command.args ?? []));
      const { rejected } = engine.dispatch(command);
      const { G, ctx, plugins, _stateID: next } = client.store.getState();
      const ours = clone(engine.state);
      expect([ours.G, ours.ctx, rejected === undefined]).toEqual([G, ctx, next > _stateID]);
      for (const name in plugins) expect(ours.plugins[name].data).toEqual(plugins[name].data);
      refusals.add(rejected);
    };
    while (engine.outcome === undefined) {
      send(rng.pick(wrong.filter(({ type }) => type in game.rules)));
      if (engine.outcome === undefined) send(rng.pick(engine.moves()));
      if (rng.chance(0.2)) engine = createEngine(game, { checked, from: engine.save() });
    }
    expect([engine.outcome, engine.moves()]).toEqual([client.getState().ctx.gameover, []]);
    send({ type: 'Event.endTurn' });
  }
  expect([...refusals].sort()).toEqual([
    ...['action/gameover', 'action/inactive_player', 'action/invalid_move', 'action/unavailable_move'],
    undefined,
  ]);
});

test('changes name the fields that differ, and the engine’s seed is the game’s', async () => {
  const { fromBoardgame, Pig } = await fromManual();
  const start = (seed) => createEngine(fromBoardgame(Pig), { seed });
  const engine = start(1);
  const paths = [];
  engine.subscribe(({ changes }) => paths.push(...changes.map(({ path }) => path)));
  engine.dispatch({ type: 'Move.take', args: [2] });
  expect(paths).toEqual([
    'G.bonuses[2]',
    'G.scores[0]',
    'ctx.turn',
    'ctx.currentPlayer',
    'ctx.playOrderPos',
    '_stateID',
  ]);
  expect(start(1).state).toEqual(start(1).state);
  expect(start(1).state.G).not.toEqual(start(2).state.G);
});

const POINTER = 'docs/adopting.md#wrap-a-reducer-whole';
const MOVES = '{ setup: () => ({}), moves: { go() {} } }';

test.each([
  ['game.ts', `export default ${MOVES}`, 'The default export looks like a boardgame.io game'],
  ['game.ts', `export const size = 3, Go = { phases: { a: {} } }`, 'The export "Go" looks like a boardgame.io game'],
  ['game.cjs', `exports.Go = ${MOVES}`, 'The export "Go" looks like a boardgame.io game'],
  ['game.cjs', `module.exports = ${MOVES}`, 'The default export looks like a boardgame.io game'],
  ['game.ts', `export default (state = { n: 0 }, { type }) => state`, 'The default export looks like a reducer'],
  [
    'game.ts',
    `export function todos(state = [], action) { return [action] }`,
    'The export "todos" looks like a reducer',
  ],
])('%s with `%s` is pointed to the wrapper', async (file, code, message) => {
  const cwd = scratch();
  writeFileSync(join(cwd, file), code);
  const { stderr, code: exit } = await vera(['run', file, '--random', '1'], { cwd });
  expect([exit, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).toContain(POINTER);
});

test('so it is by the other commands, and in the window', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'game.ts'), `export const Go = ${MOVES}`);
  writeFileSync(join(cwd, 'go.scenario.yaml'), 'game: ./game.ts\nverify: [resume]\nsteps:\n  - do: go\n');
  for (const args of [['check', 'game.ts'], ['test']]) {
    const { stdout, stderr } = await vera(args, { cwd });
    expect(stdout + stderr).toContain(POINTER);
  }
  const { status } = await launch(['game.ts'], { cwd });
  await eventually(() => expect(JSON.stringify(status())).toContain(POINTER));
  expect(readPage('docs/adopting.md').anchors).toContain(POINTER.split('#')[1]);
});
