// The oracle is the same roguelike, played with no engine.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as ROT from 'rot-js';
import { describe, expect, test } from 'vitest';
import { createEngine, createRng } from 'vera-kit';
import { record } from 'vera-kit/record';
import { inputOf, Replayer, startOf } from '../../src/sandbox/replay.ts';
import { watchEngine } from '../../src/record/watch.ts';
import { writeScenario } from '../../src/scenario/write.ts';
import { encodeStep } from '../../src/trace/write.ts';
import { encodeState } from '../../src/values/encode.ts';
import { scratch, vera } from '../cli/vera.ts';
import { failureOf } from '../core/games.ts';
import { launch } from '../server/debugger.ts';
import { endTurn, newWorld, walk } from './cave/cave.ts';
import game, { asOldCode } from './cave/game.ts';

const GAME = join(import.meta.dirname, 'cave/game.ts');
const SEED = 3;
const keys = createRng(1);
const DIRECTIONS = Array.from({ length: 60 }, () => keys.int(0, 3));

/** The state after each turn, as a save spells it, which shows the objects that are shared. */
function withNoEngine(afterTurn = (_world, _turn: number) => {}) {
  const world = newWorld(createRng(SEED).int(1, 1e9));
  return DIRECTIONS.map((direction, turn) => {
    walk(direction);
    endTurn();
    afterTurn(world, turn);
    return JSON.parse(JSON.stringify(encodeState({ ...world, random: ROT.RNG.getState() })));
  });
}

const stateOf = (engine) => JSON.parse(engine.save()).state;
const edit = (engine, action) => engine.edit('old code', (state) => asOldCode(state, action));
const STAGES = {
  edits: (engine, direction) => edit(engine, () => (walk(direction), endTurn())),
  'a command and an edit': (engine, direction) => (engine.dispatch({ type: 'Walk', direction }), edit(engine, endTurn)),
  commands: (engine, direction) => engine.dispatch({ type: 'Turn', direction }),
};
// Listing the classes gives them the names that they are saved under.
createEngine(game);
const EXPECTED = withNoEngine();

test('the game has fights, deaths and loot', () => {
  expect(EXPECTED.at(-1).nextId).toBeGreaterThan(5);
  expect(EXPECTED.at(-1).gold).toBeGreaterThan(0);
});

test('one error names every class that is not listed', () => {
  const { code, detail } = failureOf(() => createEngine({ ...game, classes: { Player: game.classes.Player } }));
  expect([code, ...detail.split('\n')]).toEqual([
    'BAD_VALUE',
    'monsters[0] is an instance of Monster, which is not listed.',
    'scheduler is an instance of Speed, which is not listed.',
    'scheduler._queue is an instance of EventQueue, which is not listed.',
    'scheduler._queue._events is an instance of MinHeap, which is not listed.',
    'engine is an instance of Engine, which is not listed.',
    'loot is an instance of RNG, which is not listed.',
    'Add to the game: classes: { Monster, Speed, EventQueue, MinHeap, Engine, RNG }',
    'For a class that you cannot import, write Name: anInstance.constructor.',
  ]);
});

test('a write to a scheduled actor says which key allows it', () => {
  const engine = createEngine({ ...game, sharedObjects: false }, { checked: true });
  expect(failureOf(() => edit(engine, () => engine.state.player.hp--)).detail).toContain('"sharedObjects: true"');
});

describe.each(Object.keys(STAGES).flatMap((stage) => [false, true].map((checked) => ({ stage, checked }))))(
  'played by $stage, checked: $checked',
  ({ stage, checked }) => {
    const play = STAGES[stage];

    test('it goes as with no engine, through failures, undo, forks and saves', () => {
      let engine = createEngine(game, { seed: SEED, checked });
      DIRECTIONS.forEach((direction, turn) => {
        const failing = () => (walk(direction), endTurn(), endTurn(), JSON.parse('!'));
        if (turn % 2 === 0) expect(failureOf(() => edit(engine, failing)).detail).toContain('SyntaxError');
        if (turn % 3 === 0) {
          const mark = engine.checkpoint();
          play(engine, 3 - direction);
          engine.restore(mark);
        }
        if (turn % 7 === 0) engine = createEngine(game, { from: engine.save(), checked });
        if (turn % 11 === 0) engine = engine.fork();
        ROT.RNG.getUniform();
        play(engine, direction);
        expect(stateOf(engine)).toEqual(EXPECTED[turn]);
      });
    });

    test('a replay gives the same steps, and the same objects at the same paths', () => {
      const engine = createEngine(game, { seed: SEED, checked });
      const earlier = engine.checkpoint();
      play(engine, 0);
      const steps = [];
      const { header } = watchEngine(engine, (step) => steps.push({ step, state: stateOf(engine) }));
      engine.restore(earlier);
      for (const direction of DIRECTIONS) play(engine, direction);
      const replayer = new Replayer(game, startOf(header));
      for (const { step, state } of steps) {
        expect(encodeStep(replayer.play(inputOf(step)))).toBe(encodeStep(step));
        expect(stateOf(replayer.engine)).toEqual(state);
      }
      expect(stateOf(replayer.engine)).toEqual(EXPECTED.at(-1));
    });
  },
);

test('the command line replays a mix of commands and edits, and checks the game', async () => {
  const engine = createEngine(game, { seed: SEED });
  const recording = record(engine);
  DIRECTIONS.forEach((direction, turn) => Object.values(STAGES)[turn % 3](engine, direction));
  const folder = scratch();
  writeFileSync(join(folder, 'cave.vera.jsonl'), recording.text());
  expect(await vera(['replay', 'cave.vera.jsonl', '--game', GAME], { cwd: folder })).toMatchObject({ code: 0 });
  const checked = await vera(['check', GAME, '--runs', '2', '--steps', '25', '--search', '0'], { cwd: folder });
  expect(checked.stdout).toContain('No faults');
});

test('a scenario takes an edit that sets a number, and refuses one that moves actors', async () => {
  const engine = createEngine(game, { seed: SEED });
  const steps = [];
  watchEngine(engine, (step) => steps.push(step));
  STAGES.commands(engine, 0);
  engine.edit('slow down', ({ player }) => void (player.speed = 40));
  for (const direction of DIRECTIONS.slice(0, 9)) STAGES.commands(engine, direction);
  const draft = { name: 'cave', game: GAME, seed: SEED, steps, expect: 'results' };
  const cwd = scratch();
  writeFileSync(join(cwd, 'cave.scenario.yaml'), writeScenario(draft).replace('golden: true\n', ''));
  expect(await vera(['test'], { cwd })).toMatchObject({ code: 0 });

  STAGES.edits(engine, 0);
  expect(() => writeScenario(draft)).toThrow('Step 12 is an edit among shared objects');
});

test('the debugger plays on from the past, and from a value set by hand', async () => {
  const { rpc, exported, state } = await launch([GAME, '--seed', String(SEED)]);
  const turns = DIRECTIONS.map((direction) => ({ type: 'Turn', direction }));
  const stepsOf = async () => (await exported()).trimEnd().split('\n').slice(1);
  await rpc.sendAll(turns);
  const first = await stepsOf();
  for (const after of [25, 0]) {
    await rpc.sendAll(turns.slice(after), after);
    expect(await stepsOf()).toEqual(first);
  }

  await rpc.revise({ kind: 'value', step: 10, path: ['player', 'speed'], value: 40 });
  const slowed = withNoEngine((world, turn) => turn === 9 && (world.player.speed = 40)).at(-1);
  const { player, random } = await state();
  expect(random).not.toEqual(EXPECTED.at(-1).random);
  expect({ player: { ...player }, random }).toEqual({ player: slowed.player.v.v, random: slowed.random });
});
