import { describe, expect, test } from 'vitest';
import { adding, counter, FEW, onlyFault, project, summary } from './games.ts';

describe.concurrent('what lies outside the game', () => {
  test.each([
    ['a likely Math.random', adding('Math.random() > 0.999999 ? 2 : 1'), '', 'NONDETERMINISM Add: Add'],
    ['a kept reference to Math.random', adding('random()'), 'const { random } = Math;', 'NONDETERMINISM Add: Add'],
    ['chance at the top level', adding('BONUS'), 'const BONUS = Math.random();', 'NONDETERMINISM Add: Add'],
    ['chance in setup', 'setup: () => ({ n: 0, id: crypto.randomUUID() }),', '', 'NONDETERMINISM counter: '],
    ['elapsed time', adding('-(performance.now() - performance.now()) > 100 ? 0 : 1'), '', 'NONDETERMINISM Add: Add'],
    ['a closure', adding('next()'), 'const next = ((n) => () => ++n)(0);', 'NONDETERMINISM Add: Add'],
    ['a flag that is set once', adding('seen ? 1 : (seen = 5)'), 'let seen = 0;', 'NONDETERMINISM Add: Add'],
    [
      'a counter that apply keeps',
      'apply: { Added: (state) => { state.n = ++count; } },',
      'let count = 0;',
      'IMPURE_APPLY Added: Add',
    ],
    [
      'a table keyed by the state',
      adding('times.set(state, (times.get(state) ?? 0) + 1).get(state)'),
      'const times = new WeakMap();',
      'RESUME Add: Add Add',
    ],
  ])('%s', async (_, more, top, expected) => expect(await onlyFault(counter(more, top))).toBe(expected));

  test('a log that apply only writes to is no fault, and nor is a constant that it stores', async () => {
    const apply = 'apply: { Added: (state) => { LOG.push(state.n++); state.pet ??= PET; state.pet.age++; } },';
    const source = counter(apply, 'const LOG = []; const PET = { age: 0 };');
    expect(await project(source).check(...FEW)).toMatchObject({ code: 0, faults: [] });
  });

  test('a fault names the variables that play changed', async () => {
    const { faults } = await project(counter(adding('++spent'), 'let spent = 0; let idle = 0;')).check(...FEW);
    expect(faults[0].message).toMatch(/play changed spent\.$/);
  });

  test('a cache, a timer and printing that change no outcome are no fault', async () => {
    const top = `const cache = new Map();
      function square(n) {
        const began = Date.now();
        if (!cache.has(n)) cache.set(n, n * n);
        if (Math.random() < 0.5) console.log(Date.now() - began);
        return cache.get(n);
      }`;
    expect(await project(counter(adding('1 + square(state.n % 3)'), top)).check(...FEW)).toMatchObject({
      code: 0,
      faults: [],
    });
  });
});

test.concurrent('a module is read whole, whatever its text and comments look like', async () => {
  const top = `/*! A licence that a bundler would keep. */
    const HELP = await Promise.resolve(\`
import x from "y";
export { x };
\`);`;
  const source = counter(
    `invariants: { intact: () => HELP.split('\\n').length === 4 && HELP.includes('import x') },`,
    top,
  );
  expect(await project(source).check(...FEW)).toMatchObject({ code: 0 });
});

describe.concurrent('what ends a process', { timeout: 180_000 }, () => {
  const at2 = (expression: string) => counter(adding(`state.n === 2 ? ${expression} : 1`));

  test('process.exit', async () => expect(await onlyFault(at2('process.exit(3)'))).toBe('EXIT Add: Add Add Add'));

  test('a crash', async () => {
    expect(await onlyFault(at2(`process.kill(process.pid, 'SIGKILL')`))).toBe('CRASH Add: Add Add Add');
  });

  test('running out of memory', async () => {
    const hoard = '(() => { for (const kept = []; ; ) kept.push(new Array(1e5).fill(1.5)); })()';
    expect(await onlyFault(at2(hoard), '--memory', '100', '--timeout', '60')).toBe('OUT_OF_MEMORY Add: Add Add Add');
  });

  test('a rule that is only slow is no fault', async () => {
    const wait = 'state.n === 2 && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400) ? 1 : 1';
    expect(
      await project(counter(adding(wait))).check('--runs', '1', '--steps', '5', '--timeout', '86400'),
    ).toMatchObject({
      code: 0,
      commands: 5,
    });
  });
});

describe.concurrent('outside any dispatch', () => {
  test.each([
    [
      'moves',
      `moves: ({ state }) => state.n === 2 ? state.missing.list : [{ type: 'Add' }],`,
      'GAME_THREW counter: Add Add',
    ],
    ['view', `view: ({ state }) => ({ kind: 'grid', rows: state.n > 1 ? 5 : [] }),`, 'BAD_VALUE counter: Add Add'],
    ['label', `label: (_, { state }) => (state.n > 1 ? undefined : 'Add one'),`, 'BAD_VALUE counter: Add Add'],
    ['outcome', `outcome: ({ n }) => (n > 1 ? null.winner : null),`, 'GAME_THREW counter: Add Add'],
    ['setup', `setup: () => ({ n: 0, helper() {} }),`, 'BAD_VALUE counter: '],
  ])('%s', async (_, more, expected) => expect(await onlyFault(counter(more))).toBe(expected));

  test('a derive that only moves reads can go stale', async () => {
    const more = (on) =>
      `derives: { n: { run: (state) => state.n, ${on} } }, moves: ({ derived }) => (derived.n, [{ type: 'Add' }]),`;
    const { check, run, write } = project(counter(more('on: []')));
    const { faults } = await check(...FEW);
    expect(faults.map(summary)).toEqual(['STALE_DERIVE n: Add']);
    expect((await run('test', faults[0].scenario)).stdout).toContain('STALE_DERIVE');
    write(counter(more('')));
    expect((await run('test', faults[0].scenario)).code).toBe(0);
  });
});

test.concurrent('faults are told apart by cause, not by message', async () => {
  const rules = `rules: { Add: (_, { state }, rng) => {
    const roll = rng.int(0, 9);
    if (roll === 0) throw new Error('at ' + state.n);
    if (roll === 1) throw new Error('at ' + state.n);
    return { effects: [{ type: 'Added', by: 1 }] };
  } },`;
  const { faults } = await project(counter(rules)).check('--runs', '16');
  expect(faults.map(({ line }) => line)).toEqual([10, 11]);
});

test.concurrent('an invariant that setup breaks hides no other fault', async () => {
  const { faults } = await project(counter('invariants: { never: () => false, small: ({ n }) => n < 3 },')).check(
    ...FEW,
    '--runs',
    '16',
  );
  expect(faults.map(summary)).toEqual(['INVARIANT never: Add', 'INVARIANT small: Add Add Add']);
});
