import { beforeAll, expect, test } from 'vitest';
import { hitBuckets, hits, lineCounts } from '../../src/game-client/hit-queries.ts';
import { callLines, variables } from '../../src/game-client/line-queries.ts';
import { nextBreakOrLine } from '../../src/game-client/next-break.ts';
import { ARENA, attack } from './arena.ts';
import { openGame } from './open-game.ts';

let game: Awaited<ReturnType<typeof openGame>>;
// Foe 2 has 500 hp, and loses 8 to each attack. Foe 1 dies in step 2, which gives it 1.
const COMMANDS = [attack(2), attack(1), 'Look', ...Array(40).fill(attack(2)), ...Array(200).fill(attack(7))];
beforeAll(async () => void (game = await openGame(ARENA, COMMANDS)), 60_000);

const values = async (mark: string, expression: string) =>
  (await game.allHits({ ...game.at(mark), expression })).rows.map(({ value, error }) => error ?? value.text);

test('each line has its count over the branch, failed and rejected steps included', async () => {
  const { stepper, history, at } = game;
  let answer = await lineCounts(stepper, history, 'game.ts');
  expect(answer).toMatchObject({ partial: true, steps: 243 });
  while (answer.partial) answer = await lineCounts(stepper, history, 'game.ts');
  const count = (mark: string) => answer.counts.find(({ line }) => line === at(mark).line).count;
  expect(['find', 'level', 'look', 'silent', 'die', 'add', 'threat'].map(count)).toEqual([242, 42, 1, 41, 1, 0, 42]);
  await expect(lineCounts(stepper, history, 'combot.ts')).rejects.toThrow('Did you mean "combat.ts"?');
});

test('the first hits come before the rest, and each leads to its stop', async () => {
  const { stepper, history, at } = game;
  const query = { ...at('wards'), expression: 'ward.size + ":" + amount' };
  const first = await hits(stepper, history, query, 0, 2);
  expect(first).toMatchObject({
    partial: true,
    rows: [{ step: 1, cursor: { step: 1, effect: 0 } }, { value: { value: '2:6' } }],
  });
  const { target } = first.rows[1];
  const { focus } = await callLines(stepper, history, target);
  const [{ variables: shown }] = await variables(stepper, history, target, focus);
  expect(shown.find(({ name }) => name === 'amount').value).toBe(6);
  expect((await game.allHits(query)).total).toBe(82);
  expect(await hitBuckets(stepper, history, query, 0, 6, 3)).toEqual([2, 0, 2]);
  // Without the loop's variable, it is the line as a whole.
  expect((await game.allHits(at('wards'))).total).toBe(42);
});

test('a hit past the cut of its call still has a stop', async () => {
  const source = `export default { name: 'long', setup: () => ({}), apply: {}, rules: { Go() {
    for (let i = 0; i < 20000; i++) {
      void i; // @body
    }
    return { effects: [] }; } } };`;
  const { stepper, history, at, allHits } = await openGame({ 'game.js': source }, ['Go']);
  const { target } = (await allHits(at('body'))).rows[15_000];
  const { focus } = await callLines(stepper, history, target);
  expect((await variables(stepper, history, target, focus))[0].variables).toMatchObject([{ name: 'i', value: 15_000 }]);
});

test('an expression reads variables, modules, enums, Maps and pure helpers', async () => {
  expect((await values('result', '[amount, bonus, Stance[1], foe!.wards.map((w) => w.size)]'))[0]).toBe(
    '[4, 1, "Bold", [1, 2]]',
  );
  expect((await values('return', '[sum([level, bonus]), state.tags.get("a").n, state.foes.indexOf(foe)]'))[0]).toBe(
    '[102, 1, 1]',
  );
  expect(
    (await values('return', '[derived.threat, [...state.foes].reverse()[0].id, { ...state.hero }.level]'))[0],
  ).toBe('[503, 2, 2]');
  expect((await values('roll', 'this'))[0]).toBe('Dice { sides: 4 }');
  expect((await values('result', 'foe.wards[0].size')).slice(0, 2)).toEqual([
    '1',
    expect.stringContaining('TypeError'),
  ]);
  const [hit] = (await game.allHits({ ...game.at('return'), expression: 'foe.wards' })).rows;
  expect(hit.value.place.path).toEqual(['foes', 1, 'wards']);
});

test.each([
  ['return', 'amount = 0', 'assigns'],
  ['return', 'serial++', 'assigns'],
  ['return', 'delete foe.hp', 'assigns'],
  ['return', 'effects.push(1)', 'would change a value'],
  ['return', 'effects.map((each) => Object.assign(each, { amount: 0 }))', 'would change a value'],
  ['return', 'seen.push("x")', 'would change a value'],
  ['hp', 'state.foes.pop()', 'would change a value'],
  ['hp', 'state.tags.clear()', 'would change a value'],
  ['return', 'rng.int(1, 6)', 'would roll'],
  ['return', 'damageTo(foe, 1, rng)', 'would roll'],
  ['return', 'nextSerial()', 'calls nextSerial, which changes serial'],
  ['return', 'remember("x")', 'calls remember, which changes seen'],
  ['return', 'spin()', 'runs too long'],
  ['return', '(() => { while (true); })()', 'has a loop'],
  ['return', 'amount +', 'cannot be read'],
  ['return', 'amont', 'Did you mean "amount"?'],
  ['return', 'process.exit()', 'not a variable'],
  ['amount', 'amount', 'has no value yet'],
])('at %s, the expression %s is refused, and the run is as it was', async (mark, expression, words) => {
  await expect(values(mark, expression)).rejects.toMatchObject({
    problem: { code: 'BAD_EXPRESSION', message: expect.stringContaining(words) },
  });
  expect(new Set(await values('return', `[serial, seen.length, effects.length] // after ${expression}`))).toEqual(
    new Set(['[0, 0, 2]']),
  );
});

test('an expression can use the getters and pure methods of a class with private fields', async () => {
  const source = `class Pile { #cards = [4, 5];
      get size() { return this.#cards.length } top() { return this.#cards.at(-1) } all() { return this.#cards }
      draw() { const cards = this.#cards; return cards.pop() } }
    export default { name: 'private', setup: () => ({}), apply: {}, rules: { Go() { const pile = new Pile();
      return { rejected: String(pile.size) }; // @return
    } } };`;
  const { at, allHits } = await openGame({ 'game.js': source }, ['Go']);
  const ask = (expression) => allHits({ ...at('return'), expression });
  expect((await ask('[pile.size, pile.top(), pile.all()]')).rows[0].value.text).toBe('[2, 5, [4, 5]]');
  await expect(ask('pile.draw()')).rejects.toThrow('calls Pile.draw, which may change its object');
  await expect(ask('pile.all().pop()')).rejects.toThrow('would change a value');
});

test('a line with no statement is refused', async () => {
  await expect(game.allHits({ file: 'combat.ts', line: 3 })).rejects.toThrow('The next is on line 5.');
});

test('a line is a breakpoint, with a condition, beside the other kinds', async () => {
  const { stepper, history, at } = game;
  const { signal } = new AbortController();
  const run = (from, direction, ...breakpoints) =>
    nextBreakOrLine(async () => stepper, history, from, direction, breakpoints, { signal, report() {} });
  const weak = `combat.ts:${at('base').line} if foe.id === 2 && foe.hp < 480`;
  const found = await run({ step: 0 }, 1, 'hero.level', 'gone.ts:3', weak);
  expect(found).toMatchObject({ cursor: { step: 6 }, breakpoint: weak, hit: { target: { step: 6, call: 0 } } });
  expect((await run(found.cursor, 1, weak)).cursor.step).toBe(7);
  expect(await run(found.cursor, -1, weak)).toBeUndefined();
  expect((await run({ step: 243 }, -1, weak)).cursor.step).toBe(43);
  expect(await run({ step: 0 }, 1, weak, 'Foe.Die')).toEqual({ cursor: { step: 2, effect: 4 }, breakpoint: 'Foe.Die' });
  expect((await run({ step: 243 }, -1, `game.ts:${at('look').line}`)).cursor).toEqual({ step: 3 });
  const cancelled = { signal: AbortSignal.abort(), report() {} };
  await expect(nextBreakOrLine(async () => stepper, history, { step: 0 }, 1, [weak], cancelled)).rejects.toThrow(
    'Cancelled',
  );
});
