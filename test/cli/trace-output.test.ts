import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { FAILING } from '../history/scripted.ts';
import { folderOf, scenario } from '../scenario/folder.ts';
import { CLI, scratch, vera } from './vera.ts';

const BAD = '\u001b]0;x\u0007\u009b2J\r\u202e';
const instance = { $: 'class', name: BAD, v: { [BAD]: BAD.repeat(40), more: BAD } };
const tagged = { type: BAD, [BAD]: instance };
const rolls = [{ method: BAD, args: [BAD], result: BAD }];
const calls = [
  { kind: 'rule', name: BAD, rolls, presentation: [BAD] },
  { kind: 'reaction', name: BAD, trigger: 0 },
  { kind: 'rule', name: BAD, command: tagged, parent: 0, rejected: BAD },
];
const changes = (before, after) => [['set', ['box', BAD], before, after]];
const effects = (before, after) => [
  { effect: tagged, call: 0, changes: [] },
  { effect: tagged, call: 1, changes: changes(before, after) },
];
const error = { code: BAD, message: BAD, chain: [{ kind: BAD, name: BAD }], file: BAD, line: 1 };
const unmet = [{ message: BAD, file: BAD, line: 1, expected: BAD, actual: BAD, nearest: BAD }];
const HOSTILE = [
  { ...JSON.parse(FAILING.split('\n')[0]), game: BAD, state: { box: { [BAD]: 0 }, instance } },
  { turn: 0, rng: 0, calls: [], effects: [], edit: { label: BAD, changes: changes(0, BAD) } },
  { turn: 0, rng: 0, command: tagged, calls, effects: effects(BAD, instance) },
  { turn: 0, rng: 0, command: tagged, calls: [], effects: [], rejected: BAD },
  { turn: 0, rng: 0, command: tagged, calls, effects: effects(instance, 1), error, unmet },
];

test.each([
  'show a',
  'show a --json',
  'show a --filter is:reaction',
  'show a --filter type:none',
  'show rust',
  'state a',
  'state a --json',
  'state a box.none',
  'state a box --watch',
  'state a --search x',
  'why a box',
  'why a box --step 1',
  'diff a b',
  'diff a b --json',
])('vera %s prints no control character from the trace', async (line) => {
  const cwd = scratch();
  const trace = HOSTILE.map((each) => JSON.stringify(each)).join('\n');
  writeFileSync(join(cwd, 'a'), trace);
  writeFileSync(join(cwd, 'b'), trace.replace('"result":"', '"result":"other'));
  writeFileSync(join(cwd, 'rust'), 'Turn 1: [Rule { name: "\\u{1b}[2J" }] A("\\u{9b}")\n');
  const { stdout, stderr } = await vera(line.split(' '), { cwd });
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(stdout + stderr).toMatch(line.includes('type:none') ? 'Nothing matches' : '\\u001b');
});

test.each([[[]], [['--json']], [['--filter', 'hurt']]])('show %j is quiet when its reader leaves', async (flags) => {
  const path = join(scratch(), 'long');
  const lines = FAILING.split('\n');
  // A step can come again only if it leaves the state as it was.
  const step = lines[5].replace('["hp"],5,4', '["hp"],5,5');
  writeFileSync(path, `${lines[0]}\n${`${step}\n`.repeat(20_000)}`);
  const child = spawn(process.execPath, [CLI, 'show', path, ...flags]);
  child.stdout.once('data', () => child.stdout.destroy());
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect([code, stderr.replace(/^Reading .*\n/gm, '')]).toEqual([0, '']);
});

test.each(['test', 'check game.js --runs 1', 'run game.js --random 1', 'diff a b', 'replay a --game game.js'])(
  'vera %s still fails when its reader has left',
  async (line) => {
    const cwd = folderOf({
      'game.js': `export default { setup: () => ({}), rules: { Go: () => null.x }, apply: {}, moves: () => [{ type: 'Go' }] }`,
      'a.scenario.yaml': scenario('do: Go, expect: { ok: true }'),
      a: FAILING,
      b: FAILING.replace('gift', 'loan'),
    });
    const child = spawn(process.execPath, [CLI, ...line.split(' ')], { cwd });
    child.stdout.destroy();
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect([code, stderr]).toEqual([1, expect.not.stringContaining('EPIPE')]);
  },
);

test.each(['run game.js --random 1', 'check game.js', 'listen --json'])('vera %s refuses --out -', async (line) => {
  const outcome = await vera([...line.split(' '), '--out', '-'], { cwd: folderOf({}) });
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining('Give a path') });
});
