import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, vera } from './vera.ts';

const GAME = `import table from './table.json';
console.log('loaded');
export default {
  name: 'bell',
  setup: () => ({ rung: table.start }),
  rules: { Ring: () => ({ effects: [{ type: 'Bell.Ring' }] }) },
  apply: { 'Bell.Ring': (state) => void state.rung++ },
  invariants: { quiet: (state) => state.rung < 4 },
  moves: () => [{ type: 'Ring' }],
};`;
const SCENARIO = 'name: rings\ngame: game.js\nsteps:\n  - do: { type: Ring }\n    expect: { state: { rung: 1 } }\n';

function project(more: Record<string, string> = {}) {
  const cwd = scratch();
  const files = {
    'game.js': GAME,
    'table.json': '{"start":0}',
    'package.json': '{}',
    'a.scenario.yaml': SCENARIO,
    ...more,
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(join(cwd, name, '..'), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
  return {
    cwd,
    read,
    run: (line: string) => vera(line.split(' '), { cwd }),
    expectUntouched: () => Object.entries(files).forEach(([name, text]) => expect(read(name), name).toBe(text)),
  };
}

test('an output never replaces another kind of file, and is refused before the game is loaded', async () => {
  const { cwd, run, expectUntouched } = project({ 'other.xml': '<?xml version="1.0"?>\n<testsuites name="jest"/>' });
  symlinkSync('package.json', join(cwd, 'link.vera.jsonl'));
  for (const line of [
    ...['package.json', 'a.scenario.yaml', 'table.json', 'link.vera.jsonl'].map(
      (out) => `run game.js --random 1 --out ${out}`,
    ),
    ...[
      'json=game.js',
      'json=package.json',
      'junit=other.xml',
      'terminal=table.json',
      'github=a.scenario.yaml',
      'json=.',
      'json=r --reporter junit=./r',
    ].map((reporter) => `test --reporter ${reporter}`),
    'check game.js --out package.json',
    'run game.js --random 1 --out run.html',
    'find game.js rung=1 --out found.html',
  ]) {
    const { code, stdout, stderr } = await run(line);
    expect([code, stdout], line).toEqual([2, '']);
    expect(stderr, line).toMatch(/^error: (Cannot write|Two reporters)[^\n]*\n$/);
  }
  expectUntouched();
});

test('an output replaces an earlier one of its own kind', async () => {
  const { cwd, run, read } = project({ 'empty.vera.jsonl': '' });
  for (const out of ['empty.vera.jsonl', 'run.gz'])
    for (const count of [1, 2]) expect((await run(`run game.js --random ${count} --out ${out}`)).code).toBe(0);
  expect(read('empty.vera.jsonl').trim().split('\n')).toHaveLength(3);
  const reporters =
    'test --reporter json=r.json --reporter junit=r.xml --reporter terminal=r.txt --reporter github=r.log';
  for (const rung of [1, 2, 1]) {
    writeFileSync(join(cwd, 'a.scenario.yaml'), SCENARIO.replace('rung: 1', `rung: ${rung}`));
    expect((await run(reporters)).code).toBe(rung - 1);
  }
  expect((await run('test --reporter junit=r.json')).code).toBe(2);
});

test('goldens, failure traces and repro files leave other files alone', async () => {
  const { run, expectUntouched } = project({
    'a.scenario.yaml': `golden: notes.vera.jsonl\n${SCENARIO}`,
    'notes.vera.jsonl': '{"notes":1}',
    '.vera/a.vera.jsonl': 'notes',
    '.vera/check/.gitignore': '*.jsonl\n',
    '.vera/check/invariant-in-invariant-quiet.scenario.yaml': SCENARIO,
    'found/invariant-in-invariant-quiet.vera.jsonl': 'notes',
  });
  expect(await run('test --update')).toMatchObject({ code: 1, stdout: expect.stringContaining('it is not a trace') });
  for (const out of ['', '', ' --out found']) {
    const { stdout } = await run(`check game.js --runs 1 --workers 1 --json${out}`);
    expect(JSON.parse(stdout).faults[0].trace).toMatch(/quiet-2\.vera\.jsonl$/);
  }
  expectUntouched();
});

test('replay --update does not rewrite a recording with another game', async () => {
  const { run, read } = project({
    'gong.js': GAME.replace("'bell'", "'gong'").replace('rung++', 'rung--'),
    'namesake.js': GAME.replace('{ Ring:', '{ Toll:'),
    'louder.js': GAME.replace('void state.rung++', 'void (state.rung += 2)'),
  });
  await run('run game.js --random 1 --out t.vera.jsonl');
  const recorded = read('t.vera.jsonl');
  for (const game of ['gong.js', 'namesake.js']) {
    expect(await run(`replay t.vera.jsonl --game ${game} --update`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is left as it was'),
    });
    expect(read('t.vera.jsonl')).toBe(recorded);
  }
  expect((await run('replay t.vera.jsonl --game louder.js --update')).code).toBe(0);
  expect(read('t.vera.jsonl')).toContain('["set",["rung"],0,2]');
});
