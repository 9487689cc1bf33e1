import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, vera } from './vera.ts';

test('diff, replay and a failed scenario show where two long values differ', async () => {
  const cwd = scratch();
  const run = (line: string) => vera(line.split(' '), { cwd });
  const rowWith = (char: string): string => `${'.'.repeat(200)}${char}${'.'.repeat(200)}`;
  const game = (cue: string, char: string): string =>
    `export default { name: 'row', setup: () => ({ n: '${rowWith('.')}' }), moves: () => [{ type: 'Add' }],
      rules: { Add: () => ({ effects: [{ type: 'Row.Set' }], presentation: ['${rowWith(cue)}'] }) },
      apply: { 'Row.Set': (state) => void (state.n = '${rowWith(char)}') } };`;
  writeFileSync(join(cwd, 'a.js'), game('A', 'A'));
  writeFileSync(join(cwd, 'b.js'), game('A', 'B'));
  writeFileSync(join(cwd, 'c.js'), game('C', 'A'));
  writeFileSync(
    join(cwd, 'a.scenario.yaml'),
    `game: a.js\nsteps:\n  - do: { type: Add }\n    expect: { state: { n: '${rowWith('B')}' } }\n`,
  );
  for (const name of ['a', 'b']) await run(`run ${name}.js --random 1 --out ${name}`);
  expect((await run('diff a b')).stdout).toMatch(/n "…\.+A\.+…" → "…\.+B\.+…" \(at index 200\)/);
  expect((await run('replay a --game c.js')).stdout).toMatch(/"…\.+A\.+…" against "…\.+C\.+…" \(at index 200\)/);
  expect((await run('test')).stdout).toMatch(/\(at index 200\)\.\s+expected: "…\.+B\.+…"\s+actual: +"…\.+A\.+…"/);
});
