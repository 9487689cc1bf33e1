import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, vera } from './vera.ts';

async function asker(label: string) {
  const cwd = scratch();
  writeFileSync(
    join(cwd, 'game.js'),
    `class Cell { constructor(n) { this.n = n; } name() { return 'cell ' + this.n; } }
    export default { name: 'labels', classes: { Cell }, setup: () => ({ at: 0 }),
      rules: { Go: ({ to }) => ({ effects: [{ type: 'Went', n: to.n }] }) },
      apply: { Went: (state, { n }) => void (state.at = n) },
      moves: () => [1, 2, 3, 4].map((n) => ({ type: 'Go', to: new Cell(n) })),
      label: ${label} };`,
  );
  await vera(['run', 'game.js', '--random', '0', '--out', 'run.vera.jsonl'], { cwd });
  return async (...more) => (await vera(['ask', 'run.vera.jsonl', '--game', 'game.js', ...more], { cwd })).stdout;
}

test('moves are listed by their labels, and a label that fails is reported beside its move', async () => {
  const ask = await asker(
    `({ to }, { state }) => [\`From \${state.at} to \${to.name()}\\x1b[2J\`, ' ', undefined][to.n - 1]?.toString() ?? (to.n === 3 ? 3 : state.at++)`,
  );
  const lines = (await ask('moves')).trimEnd().split('\n');
  expect(lines.slice(0, 3)).toEqual([
    'From 0 to cell 1\\u001b[2J  (Go to Cell { n: 1 })',
    'Go to Cell { n: 2 }  "label" failed at game.js:6: "label" must return text for every move, not " ".',
    'Go to Cell { n: 3 }  "label" failed at game.js:6: "label" must return text for every move, not 3.',
  ]);
  const labelled = JSON.parse(await ask('labels', '--json'));
  expect(labelled.map(({ label, labelProblem }) => label ?? labelProblem.code)).toEqual([
    'From 0 to cell 1\x1b[2J',
    'BAD_VALUE',
    'BAD_VALUE',
    'IMPURE',
  ]);
  expect(JSON.parse(await ask('moves', '--json'))).toEqual(labelled.map(({ command }) => command));
});

test('a label that never ends hides no move', async () => {
  const ask = await asker('() => { for (;;); }');
  const moves = JSON.parse(await ask('labels', '--json', '--timeout', '1'));
  expect(moves.map(({ command, labelProblem }) => [command.type, labelProblem.code])).toEqual(
    Array(4).fill(['Go', 'TIMEOUT']),
  );
});
