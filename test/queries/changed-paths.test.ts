import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History } from '../../src/history/history.ts';
import { changedPaths } from '../../src/queries/index.ts';
import { Replayer } from '../../src/sandbox/replay.ts';

const game = {
  name: 'row',
  setup: () => ({
    row: [0, 1, 2, 3].map((id) => ({ id, hp: 0 })),
    byId: new Map([0, 1, 2].map((id) => [id, id])),
    next: 4,
  }),
  rules: { Do: ({ effects }) => ({ effects }) },
  apply: {
    Add: (state, { at }) => void state.row.splice(at, 0, { id: state.next++, hp: 0 }),
    Cut: ({ row }, { at }) => void row.splice(at, 1),
    Hit: ({ row }, { at }) => void (row[at] && row[at].hp--),
    Forget: ({ byId }, { at }) => void byId.delete(at),
    Fail() {
      throw new Error('no');
    },
  },
};

function played(effects) {
  const replayer = new Replayer(game, { seed: '0' });
  const history = new History(replayer.watch.header);
  history.append(replayer.play({ command: { type: 'Do', effects } }));
  return history;
}

test('an item is marked if its entity is new or was written to, wherever that has slid', () => {
  const effect = fc.record(
    { type: fc.constantFrom('Add', 'Cut', 'Hit', 'Forget'), at: fc.nat(4) },
    { noNullPrototype: true },
  );
  const property = fc.property(fc.array(effect, { minLength: 1, maxLength: 6 }), (effects) => {
    const history = played(effects);
    const states = [game.setup()];
    for (const each of effects) game.apply[each.type](states[states.push(structuredClone(states.at(-1))) - 1], each);
    const check = (at, before, after) => {
      const marks = [
        ...after.row.map(({ id, hp }, i) => [`row[${i}]`, before.row.find((old) => old.id === id)?.hp !== hp]),
        ...[...after.byId.keys()].map((id) => [`byId[${id}]`, false]),
        ['row.length', before.row.length !== after.row.length],
        ['not a path', false],
      ];
      expect(
        changedPaths(
          history,
          at,
          marks.map(([path]) => path),
        ),
      ).toEqual(marks.flatMap(([path, is]) => (is ? path : [])));
    };
    check({ step: 1 }, states[0], states.at(-1));
    effects.forEach((_, effect) => check({ step: 1, effect }, states[effect], states[effect + 1]));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a failed step changed nothing, though its effects did', () => {
  const history = played([{ type: 'Hit', at: 1 }, { type: 'Hit', at: 2 }, { type: 'Fail' }]);
  const at = (cursor) => changedPaths(history, cursor, ['row[1]', 'row[2]']);
  expect([at({ step: 0 }), at({ step: 1 }), at({ step: 1, effect: 1 })]).toEqual([[], [], ['row[2]']]);
});
