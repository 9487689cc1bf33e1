import { Scheduler } from 'rot-js';
import { describe, expect, test, vi } from 'vitest';
import { clone, createEngine } from 'vera-kit';
import { Vec2 } from '../record/programs.ts';
import { doing, failureOf, gameWith } from './games.ts';

describe.each([false, true])('checked: %s', (checked) => {
  test('a resumed rot-js scheduler gives the same turns as the saved one', () => {
    class Actor {
      constructor(speed) {
        this.speed = speed;
      }
      getSpeed() {
        return this.speed;
      }
    }
    const setup = () => {
      const scheduler = new Scheduler.Speed();
      for (const speed of [1, 2, 3]) scheduler.add(new Actor(speed), true);
      return { scheduler, log: [] };
    };
    const { scheduler } = setup();
    const game = gameWith({
      setup,
      classes: {
        Actor,
        Speed: Scheduler.Speed,
        Queue: scheduler._queue.constructor,
        Heap: scheduler._queue._events.constructor,
      },
      apply: { Next: (state) => void state.log.push(state.scheduler.next().speed) },
    });
    let engine = createEngine(game, { checked });
    for (let i = 0; i < 12; i++) {
      engine.dispatch(doing('Next'));
      engine = i % 2 ? engine.fork() : createEngine(game, { from: engine.save(), checked });
    }
    expect(clone(engine.state.log)).toEqual(Array.from({ length: 12 }, () => scheduler.next().speed));
  });

  test('an object at many paths is one again, as a key too', () => {
    const setup = () => ((hero) => ({ 7: hero, party: [hero, {}], aggro: new Map([[hero, hero.bag]]) }))({ bag: [] });
    const from = createEngine(gameWith({ setup })).save();
    const engine = createEngine(gameWith(), { from, checked });
    const { 7: hero, party, aggro } = engine.state;
    expect([party.indexOf(hero), aggro.get(hero) === hero.bag, engine.save()]).toEqual([0, true, from]);
  });

  test('invariants are tested at load', () => {
    const game = gameWith({ invariants: { solvent: ({ n }) => n >= 0 } });
    const from = createEngine(game).save().replace('"n":0', '"n":-1');
    expect(failureOf(() => createEngine(game, { from, checked }))).toMatchObject({
      code: 'INVALID_SAVE',
      detail: expect.stringContaining('The invariant solvent is false'),
    });
  });
});

const save = createEngine(gameWith()).save();

test.each([
  [save.slice(0, -5), 'cannot be read'],
  ['[]', 'not a save'],
  ['null', 'not a save'],
  [save.replace('"version":1', '"version":2'), 'from a later vera-kit: its "version" is 2'],
  [save.replace('"version":1', '"version":"1"'), 'damaged, or from a later vera-kit: its "version" is "1"'],
  [save.replace('"test"', '"chess"'), 'of the game "chess"'],
  [save.replace('"rng":0', '"rng":-1'), '"rng" is -1'],
  [save.replace('"rng":0', '"rng":1e11'), '"rng" is'],
  [save.replace('"seed":"0"', '"seed":0'), '"seed" is 0'],
  [save.replace('chacha8', 'pcg32'), '"generator" is "pcg32"'],
  [save.replace('"dispatches":0,', ''), '"dispatches" is undefined'],
  [save.replace('"n":0', '"n":9007199254740993'), 'too large to be an exact number'],
  [save.replace('"rng"', '"gameVersion":"2","rng"'), '"gameVersion" is "2"'],
  [save.replace('"rng"', '"gameVersion":2,"rng"'), 'of version 2 of the game, and this is version 1'],
  [save.replace(/"state":.*/, '"state":[]}'), 'must be an object with fields'],
  [save.replace('[]', '{"$":"class","name":"Gone","v":{}}'), '"Gone" is not in the game\'s "classes"'],
  [save.replace('[]', '{"$":"Uint8Array","v":[256]}'), 'not a valid tagged value'],
  [save.replace('[]', '{"$":"Set","v":[1,1]}'), 'not a valid tagged value'],
  [save.replace('[]', '{"$":"shared","id":1,"v":[{"$":"ref","id":1}]}'), 'not a valid tagged value'],
  [save.replace('[]', '['.repeat(1005) + ']'.repeat(1005)), 'nested over 1000'],
])('a bad save is refused: %#', (from, message) => {
  const error = failureOf(() => createEngine(gameWith(), { from }));
  expect([error.code, error.message]).toEqual(['INVALID_SAVE', expect.stringContaining(message)]);
});

test('a version 1 save opens', () => {
  const from =
    '{"format":"vera-save","version":1,"game":"test","seed":"0","generator":"chacha8","rng":1,"dispatches":4,' +
    '"state":{"n":{"$":"bigint","v":"3"},"log":[{"$":"Map","v":[[1,{"$":"undefined"}]]}]}}';
  const engine = createEngine(gameWith(), { from });
  expect(engine.state).toEqual({ n: 3n, log: [new Map([[1, undefined]])] });
  expect(engine.save()).toBe(from);
});

describe('a game of a later version', () => {
  const from = createEngine(gameWith({ setup: () => ({ at: new Vec2(1, 2) }), classes: { Vec2 } })).save();

  test('migrates an earlier save once, though it names a class that is gone', () => {
    const migrate = vi.fn(({ at }, version) => ({ at: [at.x, at.y], version }));
    const game = gameWith({ version: 3, migrate, invariants: { paired: ({ at }) => at.length === 2 } });
    const again = createEngine(game, { from: createEngine(game, { from }).save() });
    expect([again.state, migrate.mock.calls.length]).toEqual([{ at: [1, 2], version: 1 }, 1]);
  });

  test.each([
    [undefined, 'Give the game a "migrate"'],
    [() => {}, 'must be an object with fields, not undefined'],
    [(state) => state, 'at is an instance of Vec2, which is not listed'],
    [(state) => state.no.such, 'in migrate test'],
  ])('refuses it when migrate is %s', (migrate, message) => {
    const error = failureOf(() => createEngine(gameWith({ version: 2, migrate }), { from }));
    expect([error.code, error.message]).toEqual(['INVALID_SAVE', expect.stringContaining(message)]);
  });
});
