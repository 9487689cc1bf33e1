import { spawn } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, jsonLines } from '../cli/vera.ts';
import { writeFiles } from '../game-host/faulty-game.ts';
import { folderOf, GAME, report, scenario, veraTest } from './folder.ts';

const GOOD = scenario('do: Hit, expect: { ok: true }');
const BAD = scenario('do: Hit, rolls: [1], expect: { effects: [{ effect: { type: Foe.Hurt, amount: 9 } }] }');
const statuses = ({ tests }) => Object.fromEntries(tests.map(({ name, status }) => [name, status]));

test('a failure shows what was expected, the tree and how to rerun, and leaves a trace until it passes', async () => {
  const folder = folderOf({ 'a b.scenario.yaml': BAD });
  const { code, stdout } = await veraTest(folder);
  expect(code).toBe(1);
  for (const part of ['a b.scenario.yaml:3', 'amount is 1, expected 9', 'rule Hit', 'foes[0].hp'])
    expect(stdout).toContain(part);
  expect(stdout).toMatch(/rerun: vera test ['"]a b.scenario.yaml['"]/);
  const trace = join(folder, '.vera/a b.vera.jsonl');
  expect(jsonLines(readFileSync(trace, 'utf8'))[1].unmet).toMatchObject([{ line: 3, message: 'No effect matches.' }]);
  writeFileSync(join(folder, 'a b.scenario.yaml'), GOOD);
  expect((await veraTest(folder)).code).toBe(0);
  expect(existsSync(trace)).toBe(false);
});

test('a hanging or crashing scenario fails alone', async () => {
  const ok = (type: string) => scenario(`do: ${type}, expect: { ok: true }`);
  const folder = folderOf({
    'a.scenario.yaml': ok('Hang'),
    'b.scenario.yaml': GOOD,
    'c.scenario.yaml': ok('Die'),
    'd.scenario.yaml': GOOD,
  });
  const { tests } = await report(folder, ['--timeout', '2']);
  expect(tests.map(({ failures }) => failures[0]?.code)).toEqual(['TIMEOUT', undefined, 'CRASH', undefined]);
  expect(tests[0].failures[0].message).toContain('rule Hang');
});

test('a crash among many quick scenarios takes none of its neighbours with it', async () => {
  const texts = Array.from({ length: 60 }, (_, i) =>
    i % 25 === 20 ? scenario('do: Die, expect: { ok: true }') : GOOD,
  );
  const { tests } = await report(
    folderOf(Object.fromEntries(texts.map((text, i) => [`${10 + i}.scenario.yaml`, text]))),
  );
  expect(tests.map(({ failures }) => failures[0]?.code)).toEqual(
    texts.map((text) => (text === GOOD ? undefined : 'CRASH')),
  );
});

test('extends runs the base first, and refuses a cycle', async () => {
  const folder = folderOf({
    'base.scenario.yaml': scenario('set: { hp: 9 }'),
    'deep/child.scenario.yaml': 'extends: ../base.scenario.yaml\nsteps: [{ do: Hit, expect: { state: { hp: 8 } } }]',
    'x.scenario.yaml': `${GOOD}extends: y.scenario.yaml`,
    'y.scenario.yaml': `${GOOD}extends: x.scenario.yaml`,
  });
  const result = await report(folder);
  expect(statuses(result)).toEqual({ child: 'passed', x: 'failed', y: 'failed' });
  expect(result.tests[1].failures[0].message).toContain('x.scenario.yaml → y.scenario.yaml → x.scenario.yaml');
  expect((await report(folder, ['base.scenario.yaml'])).code).toBe(1);
});

test("extends keeps the base's verify", async () => {
  const folder = folderOf({
    'base.scenario.yaml': `${scenario('do: Hit')}verify: [determinism]`,
    'child.scenario.yaml': 'extends: base.scenario.yaml\nsteps: [{ do: Luck, expect: { ok: true } }]',
  });
  const [base, child] = (await report(folder)).tests;
  expect(base.failures).toEqual([]);
  expect(child.failures).toMatchObject([{ kind: 'determinism', file: 'base.scenario.yaml', line: 4 }]);
});

test('a scenario in a dot-folder runs, and a golden whose scenario is gone is named', async () => {
  const deep = GOOD.replace('game.js', '../game.js');
  const folder = folderOf({
    '.wip/a.scenario.yaml': `${deep}golden: true`,
    '.vera/b.scenario.yaml': deep,
    '.wip/old.vera.jsonl': '',
    'tests/gone.vera.jsonl': '',
    'recordings/mine.vera.jsonl': '',
  });
  const { stdout, stderr } = await veraTest(folder, ['--json']);
  expect(JSON.parse(stdout).tests).toMatchObject([{ file: '.wip/a.scenario.yaml', status: 'passed' }]);
  expect(stderr.match(/\S+\.vera\.jsonl/g)).toEqual(['.wip/old.vera.jsonl', 'tests/gone.vera.jsonl']);
  expect((await report(folder, ['.vera/*.yaml'])).passed).toBe(1);
});

test('a golden is missing in CI, written elsewhere, compared, and updated', async () => {
  const folder = folderOf({ 'a.scenario.yaml': `${scenario('do: Hit')}golden: true` });
  expect((await report(folder, [], { CI: 'true' })).tests[0].failures[0].message).toContain('is missing');
  expect((await report(folder)).tests[0].wrote).toBe('a.vera.jsonl');
  expect((await report(folder, [], { CI: 'true' })).code).toBe(0);
  writeFileSync(join(folder, 'game.js'), GAME.replace('amount: -1', 'amount: -2'));
  expect((await report(folder)).tests[0].failures).toMatchObject([
    { kind: 'golden', step: 1, message: expect.stringContaining('Hit') },
  ]);
  expect((await report(folder, ['--update'])).code).toBe(0);
  expect((await report(folder, [], { CI: 'true' })).code).toBe(0);
});

test('filter, shard and bail select, and selecting nothing fails', async () => {
  const folder = folderOf({
    'one.scenario.yaml': BAD,
    'three.scenario.yaml': GOOD,
    'two.scenario.yaml': GOOD,
    'empty/x.txt': '',
  });
  expect(statuses(await report(folder, ['--filter', 'TWO']))).toEqual({ two: 'passed' });
  expect(statuses(await report(folder, ['--shard', '1/2']))).toEqual({ one: 'failed', two: 'passed' });
  expect(statuses(await report(folder, ['--shard', '2/2']))).toEqual({ three: 'passed' });
  // They run side by side, so any of them may be the first to end.
  const allBad = folderOf({ 'a.scenario.yaml': BAD, 'b.scenario.yaml': BAD, 'c.scenario.yaml': BAD });
  expect(await report(allBad, ['--bail'])).toMatchObject({ code: 1, passed: 0, failed: 1, skipped: 2 });
  for (const args of [['--filter', 'thre3'], ['--shard', '4/4'], ['empty']]) {
    expect(await report(folder, args)).toMatchObject({
      code: 1,
      ok: false,
      error: expect.stringContaining('No tests found'),
    });
  }
  for (const args of [['--shard', '0/2'], ['nowhere'], ['--reporter', 'junt']])
    expect((await veraTest(folder, args)).code).toBe(2);
});

test('a scenario behind a link runs once, from its own folder, and a path that gives none is named', async () => {
  const folder = folderOf({ 'a.scenario.yaml': GOOD, 'deep/x.txt': '' });
  symlinkSync(folder, join(folder, 'deep/up'), 'junction');
  const { stdout, stderr } = await veraTest(folder, ['.', 'deep', 'tset/*.yaml', '--json']);
  expect(JSON.parse(stdout).tests).toMatchObject([{ file: 'a.scenario.yaml', status: 'passed' }]);
  expect(stderr).toBe('note: tset/*.yaml has no scenarios.\n');
});

test('reporters keep a name as text', async () => {
  const folder = folderOf({ 'a.scenario.yaml': `${BAD}name: "<a>, & \\e[31m\\n::x"` });
  const { stdout } = await veraTest(folder, ['--reporter', 'github', '--reporter', 'junit=out/report.xml']);
  expect(stdout).toContain(
    '::error file=a.scenario.yaml,line=3,title=<a>%2C & \\u001b[31m\\u000a%3A%3Ax::No effect matches.%0A',
  );
  expect(stdout).not.toContain('\x1b');
  const xml = readFileSync(join(folder, 'out/report.xml'), 'utf8');
  expect(xml).toContain('tests="1" failures="1"');
  expect(xml).toContain('<testcase name="&lt;a&gt;, &amp; \\u001b');
});

test('watch runs again when the game changes, and when a new folder gets a scenario', async () => {
  const folder = folderOf({ 'a.scenario.yaml': scenario('do: Hit, expect: { state: { hp: 4 } }') });
  const child = spawn(process.execPath, [CLI, 'test', '--watch', '--json'], { cwd: folder });
  onTestFinished(() => void child.kill());
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  await vi.waitFor(() => expect(output).toContain('"ok":true'), 30_000);
  writeFileSync(join(folder, 'game.js'), GAME.replace('amount: -1', 'amount: -2'));
  await vi.waitFor(() => expect(output).toContain('"ok":false'), 30_000);
  writeFiles(folder, { 'new/deep/b.scenario.yaml': GOOD.replace('game.js', '../../game.js') });
  await vi.waitFor(() => expect(output).toContain('"passed":1,"failed":1'), 30_000);
  writeFiles(folder, { 'new/deep/c.scenario.yaml': GOOD.replace('game.js', '../../game.js') });
  await vi.waitFor(() => expect(output).toContain('"passed":2,"failed":1'), 30_000);
});

test.each([
  ['the workspace', [], 'repo/web/a.scenario.yaml'],
  ['a checkout in a folder', ['repo/.git/HEAD'], 'web/a.scenario.yaml'],
  ['the repository round a submodule', ['.git/HEAD', 'repo/web/.git'], 'repo/web/a.scenario.yaml'],
])('an annotation names its file from the top of %s', async (_, marks, file) => {
  const git = Object.fromEntries(marks.map((mark) => [mark, '']));
  const workspace = folderOf({ 'repo/web/game.js': GAME, 'repo/web/a.scenario.yaml': BAD, ...git });
  const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: workspace };
  expect((await veraTest(join(workspace, 'repo/web'), [], env)).stdout).toContain(`::error file=${file},line=3,`);
});

test.each(['C# & co', '100% a%20b', 'é [1]+$&;=@~'])('a source in the folder %s is named as it is', async (name) => {
  const cwd = folderOf({
    [`${name}/game.js`]: `export { default } from './${name}/rules.js';`,
    [`${name}/${name}/rules.js`]: GAME.replace('for (;;);', "throw new Error('no');"),
    [`${name}/a.scenario.yaml`]: GOOD,
    [`${name}/b.scenario.yaml`]: scenario('do: Hang, expect: { ok: true }'),
  });
  const file = `${name}/${name}/rules.js`;
  expect((await report(cwd, [`${name}/b.scenario.yaml`])).tests[0].failures[0].source).toMatchObject({
    file,
    line: 16,
  });
  const { mutants, unreached } = await report(cwd, [`${name}/a.scenario.yaml`, '--mutate', '--coverage']);
  expect([mutants.missed[0].file, unreached[0].file]).toEqual([file, file]);
});
