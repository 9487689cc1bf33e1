import { beforeAll, expect, test } from 'vitest';
import { callLines, deriveReads, stepLines, variableChildren, variables } from '../../src/game-client/line-queries.ts';
import { MOST_STOPS } from '../../src/stepping/answers.ts';
import { ARENA, attack } from './arena.ts';
import { openGame } from './open-game.ts';

let game: Awaited<ReturnType<typeof openGame>>;
beforeAll(async () => {
  game = await openGame(ARENA, [attack(2), attack(1), attack(7), 'Look', 'Count', 'Call', 'Pet']);
}, 60_000);

const lines = (target) => callLines(game.stepper, game.history, target);
const stopsAt = ({ stops }, mark: string) => {
  const { file, line } = game.at(mark);
  return stops.filter((stop) => stop.file === file && stop.line === line);
};
const notes = (stop, kind: string) => stop.notes.filter((note) => note.kind === kind);
const set = (stop) => Object.fromEntries(notes(stop, 'set').map(({ name, value }) => [name, value.text]));
const texts = (list) => Object.fromEntries(list.map(({ name, text }) => [name, text]));
const FIRST = { step: 1, call: 0 };

test("a rule's lines go through its helpers, by their names in the source, and over node_modules", async () => {
  const call = await lines(FIRST);
  const names = ['Attack', 'find callback', 'find callback', 'damageTo', 'Dice.constructor', 'Dice.roll', 'hurt'];
  expect(call.frames.map(({ name }) => name)).toEqual(names);
  expect(call.files.map(({ file }) => file).sort()).toEqual(['combat.ts', 'game.ts']);
  expect(stopsAt(call, 'base')).toMatchObject([{ depth: 1 }]);
  expect(set(stopsAt(call, 'base')[0])).toEqual({ amount: '7' });
  expect(set(stopsAt(call, 'shadow')[0])).toEqual({ amount: '"shadow"' });
  expect(set(stopsAt(call, 'amount')[0])).toEqual({ amount: '8' });
  expect(stopsAt(call, 'roll')[0]).toMatchObject({
    depth: 2,
    notes: [{ text: 'int(4, 4) = 4' }, { kind: 'returned', value: { value: 4 } }],
  });
  const notRun = (file: string) => call.files.find((each) => each.file === file).notRun;
  expect(notRun('combat.ts').map(({ line }) => line)).toEqual([game.at('double').line]);
  expect(notRun('game.ts')).toMatchObject([{ line: game.at('reject').line, column: 16 }]);
});

test('a loop on one line, and a callback, can be read pass by pass', async () => {
  const call = await lines(FIRST);
  const passes = stopsAt(call, 'wards');
  expect(passes.map(set)).toEqual([
    { ward: '{ size: 1 }', amount: '6' },
    { ward: '{ size: 2 }', amount: '4' },
  ]);
  expect(notes(passes[1], 'set')[1].before).toBe('6');
  expect(call.loops).toMatchObject([
    { kind: 'calls', total: 2, passes: [1, 2] },
    { kind: 'loop', total: 2, passes: passes.map((stop) => call.stops.indexOf(stop)) },
  ]);
  expect(passes[1].pass).toEqual({ loop: 1, number: 2 });
  expect(call.stops.slice(1, 3).map((stop) => notes(stop, 'returned')[0].value.value)).toEqual([false, true]);
});

test('a value from state has its path, and the moment at which to ask Why', async () => {
  const call = await lines(FIRST);
  const place = (mark: string) => notes(stopsAt(call, mark)[0], 'set')[0].value.place;
  expect(place('find')).toEqual({ from: 'state', path: ['foes', 1], at: { step: 0 } });
  expect(place('level')).toEqual({ from: 'state', path: ['hero', 'level'], at: { step: 0 } });
  expect(place('danger')).toEqual({ from: 'derived', path: ['threat'], at: { step: 0 } });
  expect(place('amount')).toBeUndefined();
  const reaction = await lines({ step: 1, call: 1 });
  expect(reaction.reads.at(-1)).toMatchObject({ value: 492, place: { path: ['foes', 1, 'hp'], at: { effect: 1 } } });
  // The handler has moved it by then.
  const heir = notes(stopsAt(await lines({ effect: 4 }), 'heir')[0], 'set')[0].value;
  expect(heir.place).toEqual({ from: 'state', path: ['foes', 0], at: { step: 2, effect: 4 } });
});

test('a stop has its call stack and variables, which expand', async () => {
  const { stepper, history, at } = game;
  const call = await lines(FIRST);
  const stop = call.stops.indexOf(stopsAt(call, 'wards')[1]);
  const stack = await variables(stepper, history, FIRST, stop);
  expect(stack).toMatchObject([
    { name: 'damageTo', ...at('wards'), stop },
    { name: 'Attack', ...at('amount'), stop: call.frames[call.stops[stop].frame].caller },
  ]);
  expect(texts(stack[0].variables)).toMatchObject({ amount: '6', ward: '{ size: 2 }', level: '2', bonus: '1' });
  expect(texts(stack[1].variables)).toMatchObject({ id: '2', bonus: '100' });
  expect(texts(stack[1].variables)).not.toHaveProperty('amount');
  expect(stack[1].variables.find(({ name }) => name === 'level').place.path).toEqual(['hero', 'level']);
  const query = { level: 0, path: ['foe', 'wards'], start: 1, count: 5 };
  expect(await variableChildren(stepper, history, FIRST, stop, query)).toMatchObject({
    total: 2,
    rows: [{ path: ['foe', 'wards', 1], text: '{ size: 2 }', place: { path: ['foes', 1, 'wards', 1] } }],
  });
  const inMethod = await variables(stepper, history, FIRST, call.stops.indexOf(stopsAt(call, 'roll')[0]));
  expect(texts(inMethod[0].variables).this).toBe('Dice { sides: 4 }');
  await expect(variables(stepper, history, FIRST, 999)).rejects.toThrow('no stop 999');
});

test('an effect leads to the line that made it, and a change to the line that wrote it', async () => {
  const focus = async (target) => {
    const call = await lines(target);
    return call.stops[call.focus];
  };
  const { at } = game;
  expect(await focus({ made: 0 })).toMatchObject(at('hurt'));
  expect(await focus({ made: 1 })).toMatchObject(at('earn'));
  expect(await focus({ made: 4 })).toMatchObject(at('die'));
  expect(await focus({ effect: 0, wrote: ['foes', 1, 'hp'] })).toMatchObject(at('hp'));
  expect(await focus({ effect: 1, wrote: ['hero', 'gold'] })).toMatchObject(at('gold'));
  const { changes } = game.history.step(2).effects[2];
  const expected = changes.map(({ op, path }) => ({
    path,
    ...at(op === 'set' ? 'rally' : op === 'remove' ? 'splice' : 'tag'),
  }));
  expect(expected).toHaveLength(3);
  expect((await lines({ effect: 4 })).wrote).toMatchObject(expected);
  await expect(lines({ effect: 0, wrote: ['hero'] })).rejects.toThrow('Effect 0 did not change hero.');
});

test('silent and rejected calls have lines, and a step has all its calls in order', async () => {
  const silent = await lines({ step: 1, call: 1 });
  expect(silent.stops.filter(({ depth }) => depth === 0)).toMatchObject([game.at('alive'), game.at('silent')]);
  expect(silent.files[0].notRun).toMatchObject([{ line: game.at('die').line }]);
  const rejected = await lines({ step: 3, call: 0 });
  expect(rejected.stops.at(-1)).toMatchObject({
    ...game.at('reject'),
    notes: [{ value: { text: '{ rejected: "nobody" }' } }],
  });
  expect((await stepLines(game.stepper, game.history, 2)).map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    ...['rule Attack', 'apply Foe.Hurt', 'apply Hero.Earn', 'reaction slay', 'apply Foe.Die'],
  ]);
  await expect(lines({ step: 1, call: 2 })).rejects.toThrow('Step 1 has no call 2.');
});

test('a failed step opens on the line that threw, past a finally and inside a derive', async () => {
  const call = await lines({ failed: 4 });
  expect(call.failure).toMatchObject({ ...game.at('hurt'), kind: 'threw', stop: call.focus });
  const stack = await variables(game.stepper, game.history, { failed: 4 }, call.focus);
  expect(stack).toMatchObject([{ name: 'hurt' }, { name: 'Look', ...game.at('look') }]);
  expect(texts(stack[0].variables)).toEqual({ foe: 'undefined', amount: '1' });
  expect((await lines({ failed: 6 })).failure).toMatchObject(game.at('call'));
  expect((await lines({ failed: 7 })).failure).toMatchObject(game.at('broken'));
});

test('what a loop reads for a pass stands beside the loop, in that pass', async () => {
  const text = `export default { name: 'sums', setup: () => ({ rows: [[5, 6, 7], [8, 9]] }), apply: {}, rules: { Sum(_, { state }) {
    let total = 0;
    rows: for (const row of state.rows)
      for (const n of row) {
        if (n === 6) continue;
        if (n === 9) break rows;
        total += n;
      }
    return { rejected: String(total) };
  } } };`;
  const sums = await openGame({ 'game.ts': text }, ['Sum']);
  const { stops } = await callLines(sums.stepper, sums.history, FIRST);
  const found = stops.flatMap((stop) =>
    notes(stop, 'read').flatMap(({ value }) => (value.kind === 'atom' ? [[stop.line, set(stop).n, value.text]] : [])),
  );
  expect(found).toEqual(['5', '6', '7', '8', '9'].map((n) => [4, n, n]));
});

test("a generator's loop counts its passes through the pauses", async () => {
  const text = `function* odd() { for (const n of [1, 2, 3, 4, 5])
      if (n % 2) yield n; }
    export default { name: 'odd', setup: () => ({}), apply: {}, rules: { Go: () => ({ rejected: [...odd(), ...odd()].join() }) } };`;
  const odd = await openGame({ 'game.ts': text }, ['Go']);
  const { stops, loops } = await callLines(odd.stepper, odd.history, FIRST);
  const passes = stops
    .filter((stop) => set(stop).n)
    .map((stop) => `${set(stop).n}: ${stop.pass.number} of ${loops[stop.pass.loop].total}`);
  expect(passes).toEqual([1, 2, 3, 4, 5, 1, 2, 3, 4, 5].map((n) => `${n}: ${n} of 5`));
});

test('a derived value has its reads and lines at any moment', async () => {
  const call = await lines({ derive: 'threat', at: { step: 1, effect: 0 } });
  expect(call.reads.map(({ place, value }) => [place.path.join('.'), value])).toEqual(
    expect.arrayContaining([
      ['foes.0.hp', 3],
      ['foes.1.hp', 492],
    ]),
  );
  expect(notes(call.stops[0], 'returned')[0].value.value).toBe(495);
  expect((await deriveReads(game.stepper, game.history, 'threat', { step: 1, effect: 0 })).reads).toEqual(call.reads);
  expect((await lines({ derive: 'broken', at: { step: 0 } })).failure).toMatchObject(game.at('broken'));
  await expect(lines({ derive: 'thret', at: { step: 0 } })).rejects.toThrow('Did you mean "threat"?');
});

test('a call of a million statements is cut, and still says which lines ran', async () => {
  const { cut, stops, files, loops, made } = await lines({ step: 5, call: 0 });
  expect(cut).toEqual({ limit: MOST_STOPS, statements: 1_000_003 });
  expect(stops).toHaveLength(MOST_STOPS);
  expect(loops[0].total).toBe(500_000);
  expect(files[0].ran).toContainEqual({ line: game.at('add').line, count: 500_000 });
  expect(files[0].ran.at(-1)).toEqual({ line: game.at('counted').line, count: 1 });
  expect(files[0].notRun).toMatchObject([{ line: game.at('never').line }]);
  expect(made).toEqual([{ ...game.at('counted'), effect: 5 }]);
});

test('a step that hung is stopped in its loop, and one that overflowed the stack has lines', async () => {
  const source = `const down = (n) => down(n + 1) + 1; // @down
    export default { name: 'stuck', setup: () => ({}), apply: {}, rules: {
    Deep: () => down(0),
    Wait(_, ctx, rng) {
      let tries = 0;
      while (true) try { tries += rng.int(1, 1); } catch {} // @wait
    } } };`;
  const { stepper, history, at, allHits } = await openGame({ 'game.mjs': source }, ['Wait', 'Deep'], 300);
  const call = await callLines(stepper, history, { failed: 1 });
  expect(call.failure).toMatchObject({ ...at('wait'), kind: 'hung', stop: call.focus });
  const [{ variables: shown }] = await variables(stepper, history, { failed: 1 }, call.focus);
  expect(Number(texts(shown).tries)).toBeGreaterThan(100_000);
  expect((await callLines(stepper, history, { failed: 2 })).failure).toMatchObject(at('down'));
  expect(await allHits(at('wait'))).toMatchObject({ total: 0, skipped: [1], scanned: 2 });
}, 60_000);

test("nothing is shown of a step that today's code runs differently", async () => {
  const changed = { ...ARENA, 'combat.ts': ARENA['combat.ts'].replace('amount -= ward.size', 'amount -= 2') };
  const { stepper, allHits, at } = await openGame(changed, []);
  await expect(callLines(stepper, game.history, FIRST)).rejects.toMatchObject({ problem: { code: 'DIFFERS' } });
  expect((await callLines(stepper, game.history, { step: 2, call: 0 })).stops).not.toEqual([]);
  expect(await allHits(at('base'), game.history)).toMatchObject({
    total: 0,
    differs: expect.stringMatching(/step 1 .* 8 in the trace, and .* 6 in today's run/),
  });
});

test('a value that is thrown twice fails where it was not caught', async () => {
  const source = `export default { name: 'twice', setup: () => ({}), apply: {}, rules: { Go() {
    try { throw 'no'; } catch {}
    throw 'no'; // @second
  } } };`;
  const { stepper, history, at } = await openGame({ 'game.js': source }, ['Go']);
  expect((await callLines(stepper, history, { failed: 1 })).failure).toMatchObject(at('second'));
});

test('to ask whether a key is there shows what it holds', async () => {
  const source = `export default { name: 'has', apply: {},
    setup: () => ({ hero: { hp: 7 }, stock: new Map([['axe', 0]]), list: [5, 6], seen: new Set([3]) }),
    rules: { Go: (_, { state: { hero, stock, list, seen } }) =>
      ({ rejected: String(['hp' in hero, stock.has('axe'), stock.has('bow'), 1 in list, seen.has(4)]) }) } };`;
  const { stepper, history } = await openGame({ 'game.js': source }, ['Go']);
  const { reads } = await callLines(stepper, history, FIRST);
  expect(reads.map(({ place, text }) => `${place.path.join('.')} ${text}`)).toEqual([
    'hero.hp 7',
    'stock.axe 0',
    'stock.bow undefined',
    'list.length 2',
    'seen.4 false',
  ]);
});

test('a game that keeps a cache between calls has the variables of the lines that were shown', async () => {
  const source = `const known = new Map();
    function cost(n) {
      if (known.has(n)) return known.get(n);
      const found = n * 2;
      known.set(n, found); // @store
      return found;
    }
    export default { name: 'cache', setup: () => ({}), apply: {}, rules: { Go: () => ({ rejected: String(cost(4)) }) } };`;
  const { stepper, history, at } = await openGame({ 'game.js': source }, ['Go']);
  expect((await callLines(stepper, history, FIRST)).stops[3]).toMatchObject(at('store'));
  for (let again = 0; again < 2; again++)
    expect(texts((await variables(stepper, history, FIRST, 3))[0].variables)).toMatchObject({
      found: '8',
      known: 'Map {}',
    });
});

test('hooks leave unusual syntax working', async () => {
  const source = `import { Shape } from './types.ts';
    import * as types from './types.ts';
    import data from './data.json';
    declare const absent: number;
    namespace Rules { export const base = 2; export function more(n: number) { return n + base } }
    const enum Kind { A = 1 }
    abstract class Base<T> { static made = 0; static { Base.made = 1 } #secret = 3; field = () => this.#secret
      constructor(public size: T) {} abstract grow(): void; get twice() { return this.#secret * 2 } }
    class Box extends Base<number> { constructor(readonly extra = 1) { const n = 4; super(n); } grow() {} }
    function over(n: number): number; function over(n: any) { 'use strict'; return n }
    function* count(n: number) { try { for (let i = 0; i < n; i++) yield i; yield; yield* [7] } finally { n = 0 } }
    function odd({ a = () => ({ type: 1 }), ...rest }: any = {}, [b] = [a()]) {
      const out: unknown[] = [early(), b.type, rest]
      function early() { return typeof late }
      var late = 1, none
      outer: for (const x of [1, 2]) for (var y in { p: 1, q: 2 }) { if (x > 1) continue outer; out.push(y) }
      switch (late) { case 0: const z = 1; break; case 1: out.push('one'); default: out.push('rest') }
      let i = 0, j = 5; do i++; while (i < 3)
      ;[i, j] = [j, i]; (i as any) += 1; ({ j = 2 } = {} as any);
      for (;;) break
      for (i = 0; i < 2; ) i++
      for (const n of count(5)) if (n) break; else out.push(n)
      const named = () => {}, maker = () => () => {};
      if (i) out.push(named.name, maker().name, none?.x ?? \`\${i && j}\`); else;
      return(out)
    }
    export default { name: 'odd', setup: () => ({ out: '' }), apply: { Set(state, { out }) { state.out = out } }, rules: {
      Go: () => { const box: Shape = new Box(); const out = JSON.stringify([odd(), [...count(1)], box, box.twice, box.field(),
        Rules.more(Kind.A), over(1), types.one, data]); return { effects: [<const>{ type: 'Set', out } satisfies object] } } } }
    // The end.`;
  const files = {
    'game.ts': `\uFEFF${source}`,
    'types.ts': 'export type Shape = any; export const one = 1',
    'data.json': '[1]',
  };
  const { stepper, history } = await openGame(files, ['Go']);
  expect(history.stateAt({ step: 1 }).out).toContain('"one","rest"');
  // It is refused unless the hooked code gives the same effect.
  const call = await callLines(stepper, history, FIRST);
  const depths = (name: string) =>
    new Set(call.stops.filter(({ frame }) => call.frames[frame].name === name).map(({ depth }) => depth));
  expect([depths('odd'), depths('count'), depths('more')]).toEqual([new Set([1]), new Set([1, 2]), new Set([1])]);
  for (let stop = 0; stop < call.stops.length; stop += 3)
    expect((await variables(stepper, history, FIRST, stop))[0].line).toBe(call.stops[stop].line);
});
