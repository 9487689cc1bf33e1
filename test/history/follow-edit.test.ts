import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followEdit, landmarksOf } from '../../src/history/follow-edit.ts';
import { followToEndOfStep } from '../../src/history/follow-in-step.ts';
import { History } from '../../src/history/history.ts';
import { applyChanges } from '../../src/values/change.ts';
import { identical } from '../../src/values/equal.ts';
import { valueAt } from '../../src/values/path.ts';
import { HEADER } from './scripted.ts';

const PILES = ['deck', 'hand', 'table'];
/** The order of six cards, and the pile that each is in. Pile 3 is out of the game. */
const deal = fc.tuple(
  fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 }),
  fc.array(fc.nat(3), { minLength: 6, maxLength: 6 }),
);
const stateOf = ([order, piles], card) =>
  Object.fromEntries(PILES.map((name, pile) => [name, order.filter((n) => piles[n] === pile).map(card)]));
const placeOf = ([order, piles], n) =>
  piles[n] < 3 ? [PILES[piles[n]], order.filter((other) => piles[other] === piles[n]).indexOf(n)] : undefined;

test.each([
  ['ids', (n) => ({ id: n, cost: 1 })],
  ['only their faces', (n) => ({ suit: n % 2, rank: n >> 1, cost: 1, back: n })],
  ['names only', (n) => ({ name: `card ${n}`, cost: 1 })],
])('an edit of cards with %s reaches those cards wherever they are, or none', (_, card) => {
  const property = fc.property(deal, deal, fc.uniqueArray(fc.nat(5), { maxLength: 2 }), (old, now, picked) => {
    const edited = picked.filter((n) => placeOf(old, n));
    const changes = edited.map((n) => ({ op: 'set', path: [...placeOf(old, n), 'cost'], before: 1, after: 10 + n }));
    const [before, after] = [stateOf(old, card), stateOf(now, card)];
    const { edit, threw } = followEdit(before, after, { label: 'cheat', changes });
    const fits = edited.every((n) => placeOf(now, n));
    expect(threw?.code).toBe(fits ? undefined : 'EDIT_DOES_NOT_FIT');
    if (identical(landmarksOf(before, changes), landmarksOf(after, changes))) expect(edit.changes).toEqual(changes);
    applyChanges(after, edit.changes);
    expect(after).toEqual(stateOf(now, (n) => ({ ...card(n), cost: fits && edited.includes(n) ? 10 + n : 1 })));
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test('a place in mid-step is followed through what the rest of the step does, even among equal twins', () => {
  const moves = fc.array(fc.tuple(fc.boolean(), fc.nat()), { minLength: 1, maxLength: 6 });
  const property = fc.property(moves, fc.nat(3), (list, index) => {
    const rats = [0, 1, 2, 3].map(() => ({ hp: 1 }));
    const history = new History({ ...HEADER, state: structuredClone({ rats }) });
    const rat = rats[index];
    const changes = list.map(([adds, n]) => {
      if (!adds && rats.length > 0) {
        const at = n % rats.length;
        return { op: 'remove', path: ['rats', at], before: rats.splice(at, 1)[0] };
      }
      const at = n % (rats.length + 1);
      rats.splice(at, 0, { hp: 2 });
      return { op: 'insert', path: ['rats', at], after: { hp: 2 } };
    });
    const effects = [[], ...changes.map((change) => [change])].map((each) => ({
      ...{ effect: { type: 'Do' }, call: null, changes: each },
    }));
    history.append({ turn: 0, rng: 0, command: { type: 'Do' }, calls: [], effects });
    expect(followToEndOfStep(history, { step: 1, effect: 0 }, ['rats', index, 'hp'])).toEqual(
      rats.includes(rat) ? ['rats', rats.indexOf(rat), 'hp'] : undefined,
    );
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

const monster = (id, kind) => ({ id, kind, hp: 1 });

test.each([
  [
    'an id that now names another kind',
    { l: [monster(1, 'wolf')] },
    { l: [monster(1, 'rat')] },
    ['l', 0, 'hp'],
    undefined,
  ],
  [
    'an item with a dead monster’s id',
    { l: [monster(1, 'wolf')], m: [] },
    { l: [], m: [monster(1, 'axe')] },
    ['l', 0, 'hp'],
    undefined,
  ],
  [
    'a cell of a grid',
    {
      g: [
        [0, 0],
        [0, 1],
      ],
    },
    {
      g: [
        [0, 1],
        [2, 2],
      ],
    },
    ['g', 1, 0],
    ['g', 1, 0],
  ],
  ['a bare id', { l: ['axe', 'bow'] }, { l: ['bow'] }, ['l', 1], ['l', 0]],
  ['a field that is gone', { a: 1 }, { b: 1 }, ['a'], undefined],
])('an edit of %s', (_, before, after, path, expected) => {
  const changes = [{ op: 'set', path, before: valueAt(before, path), after: 9 }];
  expect(followEdit(before, after, { label: 'cheat', changes }).edit.changes[0]?.path).toEqual(expected);
  if (!identical(path, expected)) expect(landmarksOf(before, changes)).not.toEqual(landmarksOf(after, changes));
});

test('an edit that adds to a list and takes from it does so in the list as it is now', () => {
  const changes = [
    { op: 'remove', path: ['l', 0], before: 'axe' },
    { op: 'insert', path: ['l', 1], after: 'map' },
  ];
  const now = { l: ['cap', 'axe', 'bow'] };
  applyChanges(now, followEdit({ l: ['axe', 'bow'] }, now, { label: 'trade', changes }).edit.changes);
  expect(now.l).toEqual(['cap', 'bow', 'map']);
});
