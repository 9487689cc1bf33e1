import { readFileSync } from 'node:fs';
import { clone, createEngine, createRng } from 'vera-kit';
import { describe, expect, test } from 'vitest';
import cards from '../../fixtures/games/cards/game.ts';
import chess from '../../fixtures/games/chess/game.ts';
import dungeon, { createDungeon } from '../../fixtures/games/dungeon/game.ts';
import { parsePath } from '../../src/values/parse-path.ts';

function* randomMoves(game, engine, seed, steps) {
  const rng = createRng(seed);
  for (let i = 0; i < steps && !engine.outcome; i++) yield rng.pick(game.moves(engine));
}

const depthOf = (entries, { parent }) => (parent === null ? 0 : 1 + depthOf(entries, entries[parent]));
const follow = (value, key) => (value instanceof Map ? value.get(key) : value[key]);

/** How deep a chain of causes each tour reaches, and how it shows a win. */
const TOURS = {
  dungeon: { depth: 6, won: ({ trace }) => trace.entries.some(({ effect }) => effect.outcome === 'won') },
  cards: {
    depth: 6,
    won: ({ trace }) => trace.entries.some(({ effect }) => effect.type === 'Match.Win' && effect.side === 'you'),
  },
  chess: { depth: 1, won: ({ outcome }) => outcome?.winner === 'white' },
};

describe.each([dungeon, cards, chess])('$name', (game) => {
  test.each([0, 1, 2, 3])('plays the same checked, plain and resumed, from seed %i', (seed) => {
    const checked = createEngine(game, { seed, checked: true });
    const plain = createEngine(game, { seed });
    let resumed = createEngine(game, { seed });
    let step = 0;
    for (const command of randomMoves(game, checked, seed, 250)) {
      const result = checked.dispatch(command);
      expect(result.rejected).toBeUndefined();
      expect([plain.dispatch(command), resumed.dispatch(command)]).toEqual([result, result]);
      if (++step % 10 !== 0) continue;
      expect([plain.save(), resumed.save()]).toEqual([checked.save(), checked.save()]);
      resumed = createEngine(game, { from: resumed.save() });
    }
  });

  test('random play reaches every rule, effect and reaction, and keeps every invariant', () => {
    const reactions = Object.values(game.reactions).flatMap(Object.keys);
    const unreached = new Set([...Object.keys(game.rules), ...Object.keys(game.apply), ...reactions]);
    const rules = Object.entries(game.rules).map(([type, rule]) => [
      type,
      (...args) => {
        const output = rule(...args);
        if (!output.rejected) unreached.delete(type);
        return output;
      },
    ]);
    // Cues never enter the trace, so a reaction that gives only those is noted as it returns.
    const noted = (name, reaction) => (effect, ctx, rng) => {
      const output = reaction(effect, ctx, rng);
      if (output.presentation?.length > 0) unreached.delete(name);
      return output;
    };
    const tables = Object.entries(game.reactions).map(([trigger, table]) => [
      trigger,
      Object.fromEntries(Object.entries(table).map(([name, reaction]) => [name, noted(name, reaction)])),
    ]);
    const watched = { ...game, rules: Object.fromEntries(rules), reactions: Object.fromEntries(tables) };
    for (let seed = 0; seed < 20; seed++) {
      const engine = createEngine(watched, { seed, trace: true, checked: false });
      for (const command of randomMoves(game, engine, seed, 300)) {
        engine.dispatch(command);
        expect(Object.keys(game.invariants).filter((name) => !game.invariants[name](engine.state))).toEqual([]);
      }
      for (const { effect, source } of engine.trace.entries)
        for (const name of [effect.type, source.name]) unreached.delete(name);
    }
    expect([...unreached]).toEqual([]);
  });

  test('the tour has one rejection, a chain of causes and a win, and its views point at real state', () => {
    const script = new URL(`../../fixtures/games/${game.name}/tour.commands.jsonl`, import.meta.url);
    const engine = createEngine(game, { trace: true });
    let rejections = 0;
    for (const line of readFileSync(script, 'utf8').trimEnd().split('\n')) {
      if (engine.dispatch(JSON.parse(line)).rejected) rejections++;
      const { cells, zones, stats } = clone(game.view(engine));
      const paths = [...(cells ?? zones.flatMap((zone) => zone.items)), ...stats].flatMap(({ path }) => path ?? []);
      expect(paths.filter((path) => parsePath(path).reduce(follow, engine.state) === undefined)).toEqual([]);
    }
    const { entries } = engine.trace;
    expect(rejections).toBe(1);
    expect(Math.max(...entries.map((entry) => depthOf(entries, entry)))).toBeGreaterThanOrEqual(TOURS[game.name].depth);
    expect(TOURS[game.name].won(engine)).toBe(true);
  });
});

test.each([dungeon, cards])('the follow-up commands of $name cannot be sent out of turn', (game) => {
  const engine = createEngine(game, { checked: true });
  for (const type of ['StartTurn', game === cards ? 'RivalAct' : 'EnemyAct'])
    expect(engine.dispatch({ type }).rejected).toBeTypeOf('string');
});

describe('createDungeon', () => {
  test.each([
    [21, 8, 3],
    [32, 32, 20],
    [256, 256, 2000],
  ])('makes a connected map of %i by %i with %i enemies', (width, height, enemies) => {
    const { state, derived } = createEngine(createDungeon({ width, height, enemies }));
    expect([state.map.rows[0].length, state.map.rows.length]).toEqual([width, height]);
    expect(new Set([...state.enemies, ...state.sleepers].map(({ x, y }) => `${x} ${y}`)).size).toBe(enemies);
    const walkable = [...state.map.rows.join('')].map((tile) => '.+'.includes(tile));
    expect(walkable.every((open, i) => open === derived.stepsToAltar[i] >= 0)).toBe(true);
  });

  test('on a large map few enemies wake, and the view is a window', () => {
    const game = createDungeon({ width: 256, height: 256, enemies: 2000 });
    const engine = createEngine(game, { checked: true });
    for (const command of randomMoves(game, engine, 1, 300)) engine.dispatch(command);
    expect(engine.state.sleepers.length).toBeGreaterThan(1950);
    expect(engine.state.sleepers.length).toBeLessThan(1998);
    expect(game.view(engine).rows.map((row) => row.length)).toEqual(Array(21).fill(41));
  });
});
