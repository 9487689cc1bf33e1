import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { GAME, marked, RULES, writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { jsonLines, scratch, vera } from './vera.ts';

const script = (...types: string[]) => ({ input: JSON.stringify(types.map((type) => ({ type }))) });
const traceIn = (path: string) => jsonLines(readFileSync(path, 'utf8'));

describe('vera run', () => {
  test('random play repeats for a seed, and leaves the stream of the game alone', async () => {
    const folder = scratch();
    const game = writeGame(folder);
    const [a, b, c] = ['a.jsonl', 'b.jsonl.gz', 'c.jsonl'].map((name) => join(folder, name));
    for (const out of [a, b]) await vera(['run', game, '--seed', '5', '--random', '500', '--out', out]);
    const input = JSON.stringify(
      traceIn(a)
        .slice(1)
        .map(({ command }) => command),
    );
    const { stdout } = await vera(['run', game, '--seed', '5', '--commands', '-', '--out', c, '--json'], { input });
    expect(JSON.parse(stdout)).toEqual({ game: 'counter', seed: '5', steps: 500, effects: 1000, rejected: 0, out: c });
    expect([String(gunzipSync(readFileSync(b))), readFileSync(c, 'utf8')]).toEqual(
      Array(2).fill(readFileSync(a, 'utf8')),
    );
  });

  test('each command is played once and in order, however slow ones break up the batches', async () => {
    const rule = `Refuse({ n, slow }) {
      if (slow) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 45);
      return { effects: [{ type: 'Count.Add', by: n }] };
    },`;
    const folder = scratch();
    const [game, out] = [
      writeGame(folder, { 'parts/rules.ts': RULES.replace(/Refuse.*/, rule) }),
      join(folder, 'out.jsonl'),
    ];
    const slow = [1, 2, 64, 65, 300, 301, 302, 1500, 2999];
    const commands = Array.from({ length: 3000 }, (_, i) => ({ type: 'Refuse', n: i + 1, slow: slow.includes(i + 1) }));
    await vera(['run', game, '--commands', '-', '--out', out], { input: JSON.stringify(commands) });
    const counts = traceIn(out)
      .slice(1)
      .map(({ effects }) => effects[1].effect.count);
    expect(counts).toEqual(commands.map(({ n }) => (n * (n + 1)) / 2));
  });

  test('what the game prints goes to standard error', async () => {
    const { stdout, stderr, code } = await vera(['run', writeGame(scratch()), '--commands', '-', '--json'], {
      ...script('Say', 'Refuse'),
      env: { FORCE_COLOR: undefined },
    });
    expect([code, JSON.parse(stdout).rejected, stderr]).toEqual([0, 1, 'game: said undefined\ngame: raw\n']);
  });

  test.each([
    ['Throw', { code: 'GAME_THREW', ...marked('Throw') }],
    [
      'Spin',
      {
        code: 'TIMEOUT',
        ...marked('Spin'),
        chain: [
          { kind: 'command', name: 'Spin' },
          { kind: 'rule', name: 'Spin' },
        ],
      },
    ],
    ['Hoard', { code: 'OUT_OF_MEMORY', line: marked('Hoard').line - 2 }],
    ['Die', { code: 'CRASH' }],
  ])('a run that ends in %s leaves every step in its trace', async (type, error) => {
    const folder = scratch();
    const out = join(folder, 'out.jsonl');
    const args = [
      'run',
      writeGame(folder),
      '--commands',
      '-',
      '--out',
      out,
      '--memory',
      '100',
      '--timeout',
      type === 'Spin' ? '2' : '30',
    ];
    const { code, stderr } = await vera(args, script(...Array(100).fill('Roll'), type, 'Add'));
    const steps = traceIn(out).slice(1);
    expect([code, steps.length]).toEqual([1, 101]);
    expect(steps[100]).toMatchObject({ turn: 100, rng: steps[99].rng, command: { type }, error });
    expect(stderr).toContain('Step 101 failed');
    expect(readFileSync(out, 'utf8')).not.toContain(folder);
  });

  test('a loop of many lines that rolls leaves the same file each time, and is reported at a line of its own', async () => {
    const loop =
      'Refuse(command, ctx, rng) {\nlet n = 0;\nfor (;;) {\nfor (let i = 0; i < 1e5; i++) n += i;\nn += rng.int(1, 6);\n}\n},';
    const folder = scratch();
    const game = writeGame(folder, { 'parts/rules.ts': RULES.replace(/Refuse.*/, loop) });
    const line = RULES.split('\n').findIndex((each) => each.includes('Refuse')) + 1;
    const outs = ['a.jsonl', 'b.jsonl'].map((name) => join(folder, name));
    for (const out of outs) {
      const args = ['run', game, '--commands', '-', '--out', out, '--timeout', '2', '--json'];
      expect(JSON.parse((await vera(args, script('Refuse'))).stdout).error.line).toBeGreaterThan(line);
    }
    expect(traceIn(outs[0])[1].error).toMatchObject({ code: 'TIMEOUT', line });
    expect(readFileSync(outs[0], 'utf8')).toBe(readFileSync(outs[1], 'utf8'));
  });

  const body = (state: string) => `{ name: 'g', setup: () => (${state}), rules: {}, apply: {} }`;
  const place = (folder: string, file: string) => ({ at: join(folder, file) });
  test.each([
    [
      'game.cjs',
      {
        'game.cjs': `const { defineGame } = require('vera-kit'); const { join } = require('node:path');\nmodule.exports = defineGame(${body("{ at: join(__dirname, 'x') }")});`,
      },
      (folder) => place(folder, 'x'),
    ],
    [
      'game.js',
      {
        'game.js': `Object.defineProperty(exports, '__esModule', { value: true }); exports.default = ${body('{ at: __filename }')};`,
      },
      (folder) => place(folder, 'game.js'),
    ],
    [
      'game.mjs',
      {
        'game.mjs': `\ufeff#!/usr/bin/env node\r\nconst { url } = await import('./in/a.js');\r\nexport default ${body('{ url }')};`,
        'in/a.ts': 'export const url = import.meta.url;',
      },
      (folder) => ({ url: pathToFileURL(join(folder, 'in/a.ts')).href }),
    ],
    [
      'game.mts',
      {
        'game.mts': `import n from 'dep'; enum E { A = 4 }; export default ${body('{ n, e: E.A }')};`,
        'node_modules/dep/index.js': 'module.exports = 3;',
      },
      () => ({ n: 3, e: 4 }),
    ],
  ])('%s loads from a folder with an awkward name', async (name, files, state) => {
    const folder = join(scratch(), 'a b#é%20');
    writeFiles(folder, files);
    const { stderr } = await vera(['run', name, '--random', '0', '--out', 'o.jsonl'], { cwd: folder });
    expect([stderr, traceIn(join(folder, 'o.jsonl'))[0].state]).toEqual(['', state(folder)]);
  });

  test('every command loads a module alike, whatever it exports and whatever its text looks like', async () => {
    const folder = scratch();
    writeFiles(folder, {
      'game.ts': `import { basename } from 'node:path';
const text = \`
import "a";
export { text };
// game.ts
var class\`;
const game = {
  setup: () => ({ n: 0, text: basename(text) }),
  rules: { Add: () => ({ effects: [{ type: 'Added' }] }) },
  apply: { Added: (state) => void state.n++ },
  moves: () => [{ type: 'Add' }],
};
export * from 'node:os';
export { game as "my game", game as "a, b as }", game as default };`,
      'add.scenario.yaml': 'game: game.ts\nsteps: [{ do: Add, expect: { state: { n: 1 } } }]\nverify: [determinism]',
    });
    for (const args of [['run', 'game.ts', '--random', '2'], ['test'], ['check', 'game.ts', '--runs', '1']])
      expect(await vera(args, { cwd: folder }), args[0]).toMatchObject({ code: 0, stderr: '' });
  });

  test.each([
    ['a syntax error', '\nlet = ;', 2, { code: 'SYNTAX', line: 2 }],
    [
      'no default export',
      `export const game = ${body('{}')};`,
      2,
      { message: expect.stringContaining('export default game') },
    ],
    ['an import of a component', `export { default } from './hero.svelte';`, 2, { code: 'LOAD', line: 1 }],
    ['a throw at the top', '\n\nnull.x;', 2, { code: 'LOAD', line: 3 }],
    [
      'a name that vera-kit lacks',
      `import { nope } from 'vera-kit'; nope();`,
      2,
      { code: 'LOAD', line: 1, message: expect.stringMatching(/"vera-kit".*nope/) },
    ],
    ['a loop at the top', '\nwhile (true) {}', 1, { code: 'TIMEOUT', line: 2 }],
    ['a wait without end', 'await new Promise(() => {});', 1, { code: 'TIMEOUT' }],
    ['an exit at the top', '\nprocess.exit();', 1, { code: 'EXIT', line: 2 }],
    [
      'a loop in setup',
      GAME.replace(/setup: .*,/, 'setup() { for (;;); },'),
      1,
      { code: 'TIMEOUT', line: marked('setup').line },
    ],
    [
      'a throw in moves',
      GAME.replace(/moves: .*,/, 'moves: () => null.x,'),
      1,
      { code: 'GAME_THREW', chain: [{ kind: 'moves' }] },
    ],
  ])('%s is reported in the terms of the game', async (_, text, exit, error) => {
    const folder = scratch();
    writeGame(folder, { 'jeu é.ts': text, 'hero.svelte': '' });
    const { code, stdout, stderr } = await vera([
      'run',
      join(folder, 'jeu é.ts'),
      '--random',
      '1',
      '--json',
      '--timeout',
      '2',
    ]);
    expect([code, JSON.parse(stdout).error]).toMatchObject([exit, { file: 'jeu é.ts', ...error }]);
    expect(stderr).not.toMatch(/dist|base64|node:/);
  });
});

describe('with a recorded trace', () => {
  async function record() {
    const folder = scratch();
    const [game, trace] = [writeGame(folder), join(folder, 'golden.vera.jsonl')];
    await vera(['run', game, '--commands', '-', '--out', trace], script('Refuse', 'Add', 'Add', 'Roll'));
    return { folder, game, trace };
  }

  test('vera replay finds the first divergence, and --update accepts it', async () => {
    const { folder, game, trace } = await record();
    const replay = async (...more) => {
      const { code, stdout } = await vera(['replay', trace, '--game', game, '--json', ...more]);
      return { code, ...JSON.parse(stdout) };
    };
    expect(await replay()).toMatchObject({ code: 0, same: true });
    writeFiles(folder, { 'parts/step.json': '{ "step": 2 }' });
    expect(await replay()).toMatchObject({ code: 1, step: 2, kind: 'effect', source: { kind: 'rule', name: 'Add' } });
    expect(await replay('--update')).toMatchObject({ code: 0, same: false });
    expect([(await replay()).code, traceIn(trace).length, traceIn(trace)[2].effects[0].effect.by]).toEqual([0, 5, 2]);

    writeFileSync(game, GAME.replace('count: 0', 'count: 8'));
    expect(await replay()).toMatchObject({ code: 1, step: 0, kind: 'state' });
    expect((await replay('--keep-start')).code).toBe(0);
  });

  test('vera ask gives what only the game knows', async () => {
    const { game, trace } = await record();
    const ask = async (...more) => JSON.parse((await vera(['ask', trace, '--game', game, '--json', ...more])).stdout);
    expect(await ask('view', '--step', '3')).toEqual({ kind: 'grid', rows: ['2'] });
    expect(await ask('moves', '--step', '0')).toEqual([{ type: 'Add', by: 1 }, { type: 'Roll' }]);
    expect(await ask('derived', 'double.value', '--effect', '0')).toBe(2);
    expect((await ask('reads'))[0]).toMatchObject({
      name: 'Roll',
      reads: [{ path: ['count'], value: 2 }],
      rolls: [{ args: [1, 6] }],
    });
  });
});
