import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History } from '../../src/history/history.ts';
import * as queries from '../../src/queries/index.ts';
import { HEADER } from '../history/scripted.ts';

const list = (state) => state.team.list;
const bump = (items, n) => items.map((item, i) => ({ ...item, hp: item.hp + (i === n ? 1 : 0) }));
const at = (...keys) => ['team', 'list', ...keys];
const set = (path, before, after) => structuredClone({ op: 'set', path, before, after });

/** Each writes to the state and gives its changes, as another language's recorder might put them. */
const WRITES = [
  (state, n) => (list(state)[n] ? [set(at(n, 'hp'), list(state)[n].hp, ++list(state)[n].hp)] : []),
  (state, n) => (list(state)[n] ? [{ op: 'remove', path: at(n), before: list(state).splice(n, 1)[0] }] : []),
  (state, n, id) => {
    const index = Math.min(n, list(state).length);
    list(state).splice(index, 0, { id, hp: 0 });
    return [{ op: 'insert', path: at(index), after: { id, hp: 0 } }];
  },
  (state, n) => {
    if (!list(state)[n]) return [];
    const [item] = list(state).splice(n, 1);
    list(state).unshift(item);
    return [
      { op: 'remove', path: at(n), before: { ...item } },
      { op: 'insert', path: at(0), after: { ...item } },
    ];
  },
  (state, n) => (list(state)[n] ? [set(at(n), list(state)[n], (list(state)[n] = bump(list(state), n)[n]))] : []),
  (state, n, id) => (list(state)[n] ? [set(at(n), list(state)[n], (list(state)[n] = { id, hp: 0 }))] : []),
  (state, n) => [set(at(), list(state), (state.team.list = bump(list(state), n).reverse()))],
  (state, n, id) => [
    set(['team'], state.team, (state.team = { list: [...bump(list(state), n).slice(1), { id, hp: 0 }] })),
  ],
];

const script = fc.array(
  fc.record({
    kind: fc.constantFrom('command', 'command', 'edit', 'failed'),
    writes: fc.array(fc.tuple(fc.nat(WRITES.length - 1), fc.nat(4)), { minLength: 1, maxLength: 3 }),
  }),
  { maxLength: 12, size: 'max' },
);

/** Gives the history, and a copy of the state at each moment that lasted. */
function play(steps) {
  let state = { team: { list: [1, 2, 3, 4].map((id) => ({ id, hp: 0 })) } };
  const history = new History({ ...HEADER, state: structuredClone(state) });
  const moments = [{ cursor: { step: 0 }, state: structuredClone(state) }];
  let id = 10;
  for (const { kind, writes } of steps) {
    const step = history.stepCount + 1;
    const next = structuredClone(state);
    const effects = (kind === 'edit' ? writes.slice(0, 1) : writes).map(([pick, n], index) => {
      const changes = WRITES[pick](next, n, id++);
      const cursor = kind === 'edit' ? { step } : { step, effect: history.effectCount + index };
      if (kind !== 'failed') moments.push({ cursor, state: structuredClone(next), changes });
      return { effect: { type: 'Write' }, call: null, changes };
    });
    const error = kind === 'failed' ? { code: 'GAME_THREW', message: '', chain: [] } : undefined;
    const body = kind === 'edit' ? { edit: { label: 'x', changes: effects[0].changes }, effects: [] } : { effects };
    history.append({ turn: 0, rng: 0, calls: [], error, ...body });
    if (!error) state = next;
  }
  return { history, moments };
}

function writesOf(moments, id) {
  const values = moments.map(({ state }) => list(state).find((item) => item.id === id)?.hp);
  const all = moments.map(({ cursor }, i) => [cursor, values[i - 1], values[i]]);
  return all.filter(([, before, after], i) => i > 0 && before !== after).reverse();
}

const brief = ({ writes }) => writes.map(({ cursor, change }) => [cursor, change.before, change.after]);

test('why follows a field through shifts, moves, replaced parents, edits and failed steps', async () => {
  const property = fc.asyncProperty(script, async (steps) => {
    const { history, moments } = play(steps);
    for (const [i, { cursor, state, changes }] of moments.entries()) {
      for (const [index, { id }] of list(state).entries()) {
        expect(brief(await queries.why(history, cursor, at(index, 'hp'), 99))).toEqual(
          writesOf(moments.slice(0, i + 1), id),
        );
      }
      if (changes?.length !== 1 || changes[0].op !== 'remove') continue;
      const answer = await queries.why(history, cursor, [...changes[0].path, 'hp'], 99, true);
      expect(brief(answer)).toEqual(writesOf(moments.slice(0, i + 1), changes[0].before.id));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 250 });
});
