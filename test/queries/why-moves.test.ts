import { expect, test } from 'vitest';
import cards from '../../fixtures/games/cards/game.ts';
import { createEngine } from '../../src/core/index.ts';
import * as queries from '../../src/queries/index.ts';
import { record } from '../../src/record/index.ts';
import { formatPath } from '../../src/values/path.ts';
import { vera } from '../cli/vera.ts';
import { historyOf } from '../history/scripted.ts';

/** A trace with a step for each list of writes, and an effect `Do.N` for each write. A step that throws has failed. */
function trace(start, ...steps): string {
  const writes = steps.flat();
  const engine = createEngine(
    {
      name: 'writes',
      setup: () => start,
      rules: { Go: ({ step }) => ({ effects: steps[step].map((write) => ({ type: `Do.${writes.indexOf(write)}` })) }) },
      apply: Object.fromEntries(writes.map((write, i) => [`Do.${i}`, (state) => void write(state)])),
      invariants: { noDebt: (state) => !(state.gold < 0) },
    },
    { checked: true },
  );
  const recording = record(engine);
  for (const step of steps.keys()) {
    try {
      engine.dispatch({ type: 'Go', step });
    } catch (error) {
      expect(error.code).toBe('INVARIANT');
    }
  }
  return recording.text();
}

async function told(text: string, path: string): Promise<string[]> {
  const history = historyOf(text);
  const { writes } = await queries.why(history, { step: history.stepCount }, path, 99);
  return writes.map(
    ({ name, from, change }) => `${name} ${formatPath(change.path)}${from ? ` from ${formatPath(from)}` : ''}`,
  );
}

const ask = async (line: string, input: string): Promise<string> => {
  const [command, ...rest] = line.split(' ');
  return (await vera([command, '-', ...rest], { input })).stdout;
};

test('vera why tells a move, and the writes under the former path', async () => {
  const text = trace({ deck: [{ id: 1, cost: 3 }], hand: [] }, [
    (s) => (s.deck[0].cost = 1),
    (s) => s.hand.push(s.deck.pop()),
  ]);
  expect(await ask('why hand[0].cost', text)).toContain(
    '  step 1 #1 Do.1  hand[0].cost 1 moved from deck[0].cost\n  step 1 #0 Do.0  deck[0].cost 3 → 1\n',
  );
  expect(JSON.parse(await ask('why hand[0].cost --all --json', text)).writes).toMatchObject([
    { by: 'Do.1', path: 'hand[0].cost', from: 'deck[0].cost', after: 1 },
    { by: 'Do.0', path: 'deck[0].cost', before: 3, after: 1 },
  ]);
});

test.each([[{ id: 7, cost: 1 }], [{ name: 'ace' }], [7], ['ace']])(
  '%o is followed between two effects, in either order',
  async (card) => {
    const [take, put] = [(s) => s.deck.pop(), (s) => s.hand.push(card)];
    const start = () => ({ box: [structuredClone(card)], deck: [], hand: [] });
    const fill = [(s) => s.deck.push(s.box.pop())];
    const first = 'Do.0 deck[0] from box[0]';
    expect(await told(trace(start(), fill, [take, put]), 'hand[0]')).toEqual(['Do.2 hand[0] from deck[0]', first]);
    expect(await told(trace(start(), fill, [put, take]), 'hand[0]')).toEqual(['Do.1 hand[0] from deck[0]', first]);
  },
);

test('a move is followed through a field, a Map, a Set and a new wrapper, and with a change on the way', async () => {
  const steps = [
    (s) => s.bag[0].uses++,
    (s) => (s.held = s.bag.pop()),
    (s) => (s.shelf.set('top', s.held), (s.held = null)),
    (s) => (s.stack.push({ by: 'you', item: { ...s.shelf.get('top'), lit: true } }), s.shelf.clear()),
    (s) => s.seen.add(s.ids.pop()),
    (s) => (s.ids.push(5), s.seen.delete(5)),
  ];
  const start = { bag: [{ id: 1, uses: 0 }], held: null, shelf: new Map(), stack: [], ids: [5], seen: new Set() };
  const text = trace(start, ...steps.map((write) => [write]));
  expect(await told(text, 'stack[0].item.uses')).toEqual([
    'Do.3 stack[0].item.uses from shelf.top.uses',
    'Do.2 shelf.top.uses from held.uses',
    'Do.1 held.uses from bag[0].uses',
    'Do.0 bag[0].uses',
  ]);
  expect(await told(text, 'ids[0]')).toEqual(['Do.5 ids[0] from seen[5]', 'Do.4 seen[5] from ids[0]']);
});

test('a card is followed when a long pile is replaced as a whole', async () => {
  const deck = Array.from({ length: 1500 }, (_, id) => ({ id, cost: 0 }));
  const text = trace(
    { deck, hand: [] },
    [(s) => s.deck[3].cost++],
    [(s) => s.deck.reverse()],
    [(s) => (s.hand = s.deck.splice(1))],
  );
  expect(text).toContain('["set",["deck"],');
  expect(await told(text, 'hand[1495].cost')).toEqual([
    'Do.2 hand[1495].cost from deck[1496].cost',
    'Do.0 deck[3].cost',
  ]);
});

test.each([
  [
    'another kind with the same id',
    { foes: [{ id: 1, kind: 'rat' }], to: [] },
    (s) => (s.foes.pop(), s.to.push({ id: 1, kind: 'gem' })),
  ],
  ['a copy', { deck: [{ id: 1 }], to: [] }, (s) => s.to.push({ ...s.deck[0] })],
  ['a counter that was reset', { score: 3, to: [] }, (s) => (s.to.push(s.score), (s.score = 0))],
  ['a counter that meets a die', { dice: [3], to: [4, 9] }, (s) => (s.dice.pop(), s.to[0]--)],
  ['swapped coordinates', { to: [1, 2] }, (s) => s.to.reverse()],
  ['a piece on a board', { to: [null, 'K', null] }, (s) => ([s.to[0], s.to[1]] = ['K', null])],
  ['one of two that could be it', { a: ['x'], b: ['x'], to: [] }, (s) => (s.a.pop(), s.to.push(s.b.pop()))],
  ['a trail behind a walker', { units: [{ x: 1 }], to: [] }, (s) => (s.to.push({ x: 1 }), s.units[0].x++)],
])('no move is claimed for %s', async (_, start, write) => {
  expect(await told(trace(start, [write]), 'to[0]')).toEqual(['Do.0 to[0]']);
});

test('twins that leave together are told by their pile, and no further', async () => {
  const text = trace(
    { box: ['x'], deck: ['x'], hand: [] },
    [(s) => s.deck.push(s.box.pop())],
    [(s) => s.hand.push(...s.deck.splice(0))],
  );
  expect(await told(text, 'hand[0]')).toEqual(['Do.1 hand[0] from deck']);
});

test("a card in the example's hand tells how it was drawn", async () => {
  const engine = createEngine(cards);
  const recording = record(engine);
  engine.dispatch({ type: 'EndTurn' });
  const { hand } = engine.state.heroes.you;
  expect(await told(recording.text(), `cards[${hand.at(-1)}]`)).toEqual([
    expect.stringMatching(`^Card.Draw heroes.you.hand.${hand.length - 1}. from heroes.you.deck`),
  ]);
  expect(await told(recording.text(), `cards[${hand[0]}]`)).toEqual([]);
});

test("the ids of another table are not taken for an entity's", async () => {
  const start = { foes: [{ id: 1, hp: 2 }], items: [{ id: 1, price: 3 }], shop: [1], bag: [] };
  expect(await told(trace(start, [(s) => s.bag.push(s.shop.pop())]), 'foes[0]')).toEqual([]);
});

test('a path with [*] lists the writes at each of its places', async () => {
  const foe = (id) => ({ id, hp: 5, x: 0 });
  const text = trace(
    { foes: null },
    [(s) => (s.foes = [foe(1), foe(2)])],
    [(s) => s.foes.forEach((each) => (each.hp--, each.x++))],
    [(s) => s.foes.shift()],
  );
  expect(await told(text, 'foes[*].hp')).toEqual([
    'Do.2 foes[0].hp',
    'Do.1 foes[1].hp',
    'Do.1 foes[0].hp',
    'Do.0 foes[1].hp',
    'Do.0 foes[0].hp',
  ]);
});

test('on a trace that ends in a failed step, why names the undone write', async () => {
  const text = trace({ gold: 0, day: 0 }, [(s) => s.gold++, (s) => s.day++], [(s) => (s.gold -= 2)]);
  const undone = 'gold was -1 before step 2 was undone. It was last changed by Do.2, which was undone';
  for (const flags of ['', ' --step 2 --undone']) expect(await ask(`why gold${flags}`, text)).toContain(undone);
  expect(JSON.parse(await ask('why gold --json', text))).toMatchObject({ step: 2, undone: true });
  expect(await ask('why gold --step 2', text)).toMatch(
    /^gold is 1\. It was last changed by Do\.0:[^]*Step 2 wrote it too[^]*gold 1 → -1 \(undone\)/,
  );
  expect(await ask('why day', text)).toMatch(/^day is 1\. It was last changed by Do\.1:/);
  expect(
    await Promise.all(
      ['', ' --undone', ' --step 2 --undone', ' --step 1 --undone'].map((flags) => ask(`state gold${flags}`, text)),
    ),
  ).toEqual(['1\n', '-1\n', '-1\n', '1\n']);
});

test('show, why and a watch show the one character that changed in a long string', async () => {
  const text = trace({ row: '.'.repeat(250) }, [(s) => (s.row = `${s.row.slice(0, 200)}D${s.row.slice(201)}`)]);
  for (const line of ['show', 'why row', 'state row --watch'])
    expect(await ask(line, text)).toMatch(/"…\.+D\.+…" \(at index 200\)/);
});

test.each([
  ['numbers', (n) => n],
  ['words', (n) => `tile ${n}`],
])('a tile of a new map of %s was written, and came from none of its thousands of twins', async (_, tile) => {
  const map = (n) =>
    Array.from({ length: 256 }, (_, y) =>
      Array.from({ length: 256 }, (_, x) => tile((Math.floor(1000 * Math.abs(Math.sin(x + 256 * y))) + n) % 5)),
    );
  const text = trace({ map: map(0) }, [(s) => (s.map = map(1))], [(s) => (s.map = map(3))]);
  expect(await told(text, 'map[9][9]')).toEqual(['Do.1 map[9][9]', 'Do.0 map[9][9]']);
});

test('a card with no id is followed as it takes the place of another, in a list of thousands', async () => {
  const deck = Array.from({ length: 8000 }, (_, n) => ({ n, worn: false }));
  const discard = (s) => {
    for (let i = 0; i < 2000; i++) s.deck[i] = s.deck.pop();
  };
  const text = trace({ deck }, [(s) => (s.deck[7000].worn = true)], [discard]);
  expect(await told(text, 'deck[999].worn')).toEqual(['Do.0 deck[7000].worn']);
});
