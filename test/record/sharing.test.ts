import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from 'vera-kit';
import { watchEngine } from '../../src/record/watch.ts';
import { inputOf, Replayer, startOf } from '../../src/sandbox/replay.ts';
import { gameWith } from '../core/games.ts';

const setup = () => ({ list: [{ n: 0, bag: [] }], slots: {}, set: new Set(), map: new Map() });
const pick = ({ list }, i) => list[i % list.length];
// Most of the objects are equal, so only their identity tells them apart.
const EDITS = [
  (s) => s.list.push({ n: 0, bag: [] }),
  (s, i) => s.list.push(pick(s, i)),
  (s, i) => s.list.push({ ...pick(s, i) }),
  (s) => s.list.length > 1 && s.list.shift(),
  (s) => s.list.reverse(),
  (s, i) => (s.slots[i % 2] = pick(s, i)),
  (s, i) => (s.extra = [pick(s, i).bag]),
  (s) => delete s.extra,
  (s, i) => s.set.add(pick(s, i)),
  (s, i) => s.map.set(pick(s, i), pick(s, i + 1)),
  (s, i) => s.map.set('name', pick(s, i)),
  (s, i) => pick(s, i).n++,
  (s, i) => pick(s, i).bag.push(i),
];

test.each([
  { checked: false, sharedObjects: false },
  { checked: false, sharedObjects: true },
  { checked: true, sharedObjects: true },
])('a replayed edit shares the objects that the game shared: %o', ({ checked, sharedObjects }) => {
  const game = gameWith({ setup, sharedObjects });
  const edits = fc.array(fc.tuple(fc.constantFrom(...EDITS), fc.nat(9)), { maxLength: 25, size: 'max' });
  const property = fc.property(edits, (writes) => {
    const engine = createEngine(game, { checked });
    const { header } = watchEngine(engine, (step) => steps.push(step));
    const [steps, replayer] = [[], new Replayer(game, startOf(header))];
    for (const [write, i] of writes) {
      engine.edit('old code', (state) => void write(state, i));
      expect(replayer.play(inputOf(steps.at(-1)))).toEqual(steps.at(-1));
      expect(replayer.engine.save()).toBe(engine.save());
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('an edit whose shared objects now differ fails, and does not go on with copies', () => {
  const gameOf = (hp) => gameWith({ setup: () => ({ hero: { hp }, turns: [] }), sharedObjects: true });
  const engine = createEngine(gameOf(5));
  const steps = [];
  const { header } = watchEngine(engine, (step) => steps.push(step));
  engine.edit('schedule', ({ hero, turns }) => void turns.push(hero));
  const { error } = new Replayer(gameOf(6), startOf(header)).play(inputOf(steps[0]));
  expect(error.message).toContain('turns[0] no longer holds the object that it shared');
});
