import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mutateGame } from '../../src/game-host/mutate-game.ts';
import { withSuiteHost } from '../../src/game-host/suite.ts';
import { changeableFields, withChangedField } from '../../src/mutate/fields.ts';
import { Planner } from '../../src/node/plan-scenarios.ts';
import { ROOT } from '../cli/vera.ts';
import { folderOf, report, veraTest } from '../scenario/folder.ts';
import { lineOf, MINE, onMine } from './mine.ts';

const DIG = onMine('do: Dig, rolls: [3], expect: { state: { ore.tin: 3, day: 2, lit: true } }');
const changes = ({ missed }) => missed.map(({ name, change }) => `${name}: ${change}`);

/** A game of one command, whose one effect adds to `n`. */
const counter = (parts = '', apply = '') => `export default {
  name: 'counter',
  setup: () => ({ n: 0, seen: 0 }),
  rules: { Go: () => ({ effects: [{ type: 'N.Add', by: 2 }] }) },
  apply: { 'N.Add': (state, { by }) => { state.n += by; ${apply} } },
  ${parts}
};`;
const GO = 'game: game.js\nsteps: [{ do: Go, expect: { ok: true } }]\n';

test.each(['dungeon', 'cards', 'chess'])('the scenarios of %s miss no mutant', async (name) => {
  const folder = join(ROOT, 'fixtures/games', name);
  // A golden notices everything, for no stated reason.
  const files = readdirSync(join(folder, 'tests')).filter((file) => /(?<!opening)\.scenario\.yaml$/.test(file));
  const { code, mutants } = await report(join(folder, 'tests'), ['--mutate', ...files]);
  expect(mutants).toMatchObject({ missed: [] });
  expect(mutants.caught).toBeGreaterThan(30);
  expect(code).toBe(0);
});

test('every report has what was missed, with its line from the working folder and what went wrong', async () => {
  const cwd = folderOf({ 'src/mine.js': MINE, 'src/dig.scenario.yaml': DIG });
  const files = ['json=r.json', 'junit=r.xml', 'github=r.txt'].flatMap((each) => ['--reporter', each]);
  const { code, stdout } = await veraTest(cwd, ['--mutate', ...files]);
  const read = (file: string) => readFileSync(join(cwd, file), 'utf8');
  const { ok, failed, mutants } = JSON.parse(read('r.json'));
  const line = lineOf("type: 'Gold.Gain'");
  expect([code, ok, failed]).toEqual([1, false, 0]);
  expect(mutants.missed).toContainEqual({
    ...{ name: 'sell', part: 'reaction', kind: 'change', effect: 'Gold.Gain', field: 'amount' },
    ...{ change: 'change amount of Gold.Gain', file: 'src/mine.js', line },
    ...{ evidence: 'gold is 31, not 30', scenario: { file: 'src/dig.scenario.yaml', line: 3 } },
  });
  expect(stdout).toContain(
    `MISSED src/mine.js:${line} reaction sell\n  drop Gold.Gain: after src/dig.scenario.yaml:3, gold is 0, not 30\n`,
  );
  expect(stdout).toContain(`${mutants.caught} mutants caught, ${mutants.missed.length} missed`);
  expect(read('r.xml').match(/<failure type="mutant"/g)).toHaveLength(mutants.missed.length);
  expect(read('r.txt')).toContain(`::error file=src/mine.js,line=${line},title=Missed mutant of reaction sell`);

  // What no scenario reaches cannot be noticed either.
  expect(changes(mutants)).toEqual(expect.arrayContaining(['Hero.Move: empty it', 'stumble: silence it on Hero.*']));
  expect(stdout).toContain('rule Walk\n  reject what it would accept: no scenario gets it to accept a command');
});

test('a part that does nothing, or is listed as intended, is not missed for being unreached', async () => {
  const reactions = `reactions: { 'N.Add': {
    stub: () => [], method() { return []; },
    rare: (_, { state }) => (state.n > 99 ? [{ type: 'N.Add', by: -99 }] : []),
    excused: (_, { state }) => (state.n > 999 ? [{ type: 'N.Add', by: 1 }] : []),
  } }, intended: { silent: ['excused'] },`;
  const cwd = folderOf({ 'game.js': counter(reactions), 'a.scenario.yaml': GO.replace('ok: true', 'state: { n: 2 }') });
  expect(changes((await report(cwd, ['--mutate'])).mutants)).toEqual(['rare: silence it on N.Add']);
});

test('a rule that is never accepted and a handler that never writes are missed, unless they are intended', async () => {
  const parts = `rules: {
      Go: () => ({ effects: [{ type: 'N.Add', by: 2 }, { type: 'N.Cap' }] }),
      Unsent: () => ({ effects: [{ type: 'N.Add', by: 1 }] }),
      Refused: (_, { state }) => (state.n < 9 ? { rejected: 'poor' } : { effects: [{ type: 'N.Add', by: -9 }] }),
      Throws: (_, { state }) => ({ effects: [{ type: 'N.Add', by: state.pet.size }] }),
    },
    apply: { 'N.Add': (state, { by }) => { state.n += by; }, 'N.Cap': (state) => { state.n = Math.min(state.n, 9); } },`;
  const steps = `[{ do: Go, expect: { state: { n: 2 } } }, { do: Refused, expect: { rejected: poor } },
    { do: Throws, expect: { error: GAME_THREW } }]`;
  const run = (more: string) =>
    report(folderOf({ 'game.js': counter(parts + more), 'a.scenario.yaml': `game: game.js\nsteps: ${steps}` }), [
      '--mutate',
    ]);
  const { code, mutants } = await run('');
  expect([code, ...changes(mutants)]).toEqual([
    1,
    ...['Unsent', 'Refused', 'Throws'].map((name) => `${name}: reject what it would accept`),
    'N.Cap: empty it',
  ]);
  const intended = `intended: { unsent: ['Unsent', 'Throws'], rejected: ['Refused'], inert: ['N.Cap'] },`;
  expect(await run(intended)).toMatchObject({ code: 0, mutants: { missed: [] } });
});

test('a reaction is silenced under each trigger apart, and two of one name are two', async () => {
  const game = `const note = ({ type }) => [{ type: 'Log.Add', about: type }];
    export default {
      name: 'two',
      setup: () => ({ log: [] }),
      rules: { Go: () => ({ effects: [{ type: 'A.X' }, { type: 'B.X' }, { type: 'C.X' }] }) },
      apply: { 'A.X'() {}, 'B.X'() {}, 'C.X'() {}, 'Log.Add': (state, { about }) => { state.log.push(about); } },
      reactions: { 'A.X': { note }, 'B.X': { note },
        'C.X': { note: () => [{ type: 'Log.Add', about: 'c' }] } },
    };`;
  const scenario = GO.replace('ok: true', 'state: { log: { contains: A.X } }');
  const { mutants } = await report(folderOf({ 'game.js': game, 'a.scenario.yaml': scenario }), ['--mutate']);
  const ofNote = mutants.missed.filter(({ name, kind }) => name === 'note' && ['silence', 'drop'].includes(kind));
  expect(ofNote.map(({ change, line }) => `${line} ${change}`).sort()).toEqual([
    '1 silence it on B.X',
    '8 drop Log.Add',
    '8 silence it on C.X',
  ]);
});

test('a mutant is played only on scenarios that reach it, and on no more once one has failed', async () => {
  const logged = MINE.replace('setup: () => (', `setup: (_, name) => (appendFileSync('plays', name), `);
  const cwd = folderOf({
    'mine.js': `import { appendFileSync } from 'node:fs';\n${logged}`,
    'rest.scenario.yaml': `options: a\n${onMine('do: Rest, expect: { state: { day: 2 } }')}`,
    'rest2.scenario.yaml': `options: b\n${onMine('do: Rest, expect: { state: { day: 2 } }')}`,
    'still.scenario.yaml': `options: c\n${onMine('expect: { state: { day: 1 } }')}`,
  });
  expect((await report(cwd, ['--mutate'])).mutants.caught).toBe(3);
  // The plain run, the survey, and then the three mutants.
  expect(readFileSync(join(cwd, 'plays'), 'utf8').slice(3)).toBe('abcaaa');
});

test('a mutant that hangs, exits or kills its process is caught, with no wait for the time limit', async () => {
  const trap = `if (by === 3) for (;;); if (state.n === 4) process.kill(process.pid, 'SIGKILL'); console.log('added');`;
  const game = counter(`invariants: { ran: ({ n }) => n > 0 || process.exit(3) },`, trap);
  const cwd = folderOf({ 'game.js': game, 'a.scenario.yaml': GO });
  const { code, stdout, stderr } = await veraTest(cwd, ['--mutate', '--json', '--timeout', '80000']);
  expect(JSON.parse(stdout).mutants).toMatchObject({ caught: 4, missed: [] });
  expect(code).toBe(0);
  expect(stderr.match(/added/g)).toHaveLength(1);
});

test('a mutant that waits long for the processor is not taken for one that hangs', async () => {
  const game = counter('', 'if (by === 3) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900);');
  const { mutants } = await report(folderOf({ 'game.js': game, 'a.scenario.yaml': GO }), ['--mutate']);
  expect(changes(mutants)).toContain('Go: change by of N.Add');
});

test('what only `verify` would notice is caught', async () => {
  const game = counter(`moves: ({ state }) => { if (state.n === 3) throw new Error('odd'); return []; },`);
  const { mutants } = await report(folderOf({ 'game.js': game, 'a.scenario.yaml': `${GO}verify: [moves]` }), [
    '--mutate',
  ]);
  expect(mutants.caught).toBe(1);
  expect(changes(mutants)).not.toContain('Go: change by of N.Add');
});

test('a suite that fails is not mutated, and says so', async () => {
  const cwd = folderOf({ 'mine.js': MINE, 'a.scenario.yaml': DIG, 'b.scenario.yaml': DIG.replace('day: 2', 'day: 9') });
  const result = await report(cwd, ['--mutate']);
  expect(result).toMatchObject({ code: 1, failed: 1, notMutated: expect.stringContaining('fails already') });
  expect(result.mutants).toBeUndefined();
  expect((await veraTest(cwd, ['--mutate'])).stdout).toContain('Nothing was mutated');
});

test('a game that uses chance behind the engine gets no mutant of its own for it', async () => {
  const game = counter('', 'state.seen = Math.random();').replace('by: 2', 'by: 2, unread: 1');
  const { mutants } = await report(folderOf({ 'game.js': game, 'a.scenario.yaml': GO }), ['--mutate']);
  expect(mutants.harmless).toBe(1);
});

test('it writes nothing: no golden, and no trace of a mutant', async () => {
  const cwd = folderOf({
    'mine.js': MINE,
    'a.scenario.yaml': `${onMine('do: Rest')}golden: true`,
    'b.scenario.yaml': DIG,
  });
  const listing = () =>
    readdirSync(cwd, { recursive: true }).map((file) => [file, statSync(join(cwd, `${file}`)).mtimeMs]);
  expect((await report(cwd, ['--mutate'])).tests[0].failures[0].kind).toBe('golden');
  expect(readdirSync(cwd)).not.toContain('a.vera.jsonl');
  await veraTest(cwd);
  const before = listing();
  expect((await report(cwd, ['--mutate'])).mutants.caught).toBeGreaterThan(5);
  expect(listing()).toEqual(before);
  for (const other of [['--update'], ['--shard', '1/2']])
    expect((await veraTest(cwd, ['--mutate', ...other])).code).toBe(2);
});

test('each of several games is mutated by its own scenarios', async () => {
  const cwd = folderOf({ 'game.js': counter(), 'a.scenario.yaml': GO, 'mine.js': MINE, 'b.scenario.yaml': DIG });
  const [both, a, b] = await Promise.all(
    [[], ['a.scenario.yaml'], ['b.scenario.yaml']].map(
      async (paths) => (await report(cwd, ['--mutate', ...paths])).mutants,
    ),
  );
  expect(both).toMatchObject({ caught: a.caught + b.caught, missed: [...a.missed, ...b.missed] });
});

test('the result is the same on one process and on several', async () => {
  const cwd = folderOf({ 'mine.js': MINE });
  const files = [2, 3, 4].map((roll) => join(cwd, `${roll}.scenario.yaml`));
  files.forEach((file, i) => writeFileSync(file, onMine(`do: Dig, rolls: [${i + 2}], expect: { state: { day: 2 } }`)));
  const plans = [...new Planner().plan(files)];
  // Time flies, so there always seems to be enough work left for another process.
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1e5));
  const { setInterval } = globalThis;
  vi.spyOn(globalThis, 'setInterval').mockImplementation((tick) => setInterval(tick, 1));
  onTestFinished(() => void vi.restoreAllMocks());
  const on = (workers: number, order: typeof plans) =>
    withSuiteHost({ workers }, async (host) => {
      const processes = new Set();
      const run = host.pool.run.bind(host.pool);
      host.pool.run = (bundle, job) => run(bundle, (process) => (processes.add(process), job(process)));
      return { result: await mutateGame(host, join(cwd, 'mine.js'), order, () => {}), processes: processes.size };
    });
  const one = await on(1, plans);
  expect(await on(3, plans.toReversed())).toEqual({ result: one.result, processes: 3 });
  expect(one.result.missed.length).toBeGreaterThan(5);
});

test('a changed field keeps its type, and the effect that it came from is left alone', () => {
  const make = () => ({
    ...{ type: 'T', n: Infinity, big: 1n, set: new Set([1, 2]), map: new Map([[1, 2]]), bytes: Uint8Array.of(1, 2) },
    ...{ when: new Date(5), text: 'a', nothing: null, none: [], deep: { a: { b: 1 }, c: 2, d: 3, e: 4 } },
  });
  const effect = make();
  const fields = changeableFields(effect);
  expect(fields.map((path) => path.join('.')).join(' ')).toBe('n big set map bytes when text deep.a.b deep.c deep.d');
  expect(fields.reduce((each, field) => withChangedField(each, field, ['a']), effect)).toEqual({
    ...{ type: 'T', n: 0, big: 2n, set: new Set([1]), map: new Map(), bytes: Uint8Array.of(1), when: new Date(6) },
    ...{ text: 'a?', nothing: null, none: [], deep: { a: { b: 2 }, c: 3, d: 4, e: 4 } },
  });
  expect(effect).toEqual(make());
});
