import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePath } from '../../src/values/parse-path.ts';
import { jsonLines, scratch, vera } from '../cli/vera.ts';
import { HEADER } from '../history/scripted.ts';
import { launch } from '../server/debugger.ts';

const map = (...v) => ({ $: 'Map', v });
const state = {
  stock: { 7: 0, '-1': 0, true: 0 },
  list: [0],
  both: map(['7', 0], [7, 0]),
  shops: [{ stock: { 7: 0 } }],
  later: {},
};
const CHANGES = [
  ['set', ['stock', 7], 0, 1],
  ['set', ['stock', '-1'], 0, 1],
  ['set', ['stock', 'true'], 0, 1],
  ['set', ['list', 0], 0, 1],
  ['set', ['both', '7'], 0, 1],
  ['set', ['both', 7], 0, 1],
  ['set', ['shops', 0, 'stock', 7], 0, 1],
  ['insert', ['later', 'made'], { stock: { 7: 0 }, both: map(['7', 0], [7, 0]) }],
  ['set', ['later', 'made', 'stock', 7], 0, 1],
  ['set', ['later', 'made', 'both', '7'], 0, 1],
  ['set', ['later', 'made', 'both', 7], 0, 1],
];
const TRACE = [
  { format: 'vera-trace', version: 1, ...HEADER, state },
  ...CHANGES.map((change) => {
    return { turn: 0, rng: 0, calls: [], effects: [{ effect: { type: 'Write' }, call: null, changes: [change] }] };
  }),
];

/** A path, and the one step that sets it to 1. */
const WRITERS = [
  ['stock["7"]', 1],
  ['stock[7]', 1],
  ['stock[-1]', 2],
  ['stock[true]', 3],
  ['list["0"]', 4],
  ['both["7"]', 5],
  ['both[7]', 6],
  ['shops[*].stock["7"]', 7],
  ['later.made.stock["7"]', 9],
  ['later.made.both["7"]', 10],
  ['later.made.both[7]', 11],
] as const;

test('the command line and the window agree on a key, however it is spelt', async () => {
  const file = join(scratch(), 'keys.vera.jsonl');
  writeFileSync(file, TRACE.map((line) => JSON.stringify(line)).join('\n'));
  const { rpc } = await launch([file]);
  const end = { step: CHANGES.length };
  const json = async (command, ...args) => jsonLines((await vera([command, file, ...args, '--json'])).stdout);

  for (const [path, step] of WRITERS) {
    const [keys, filter] = [parsePath(path), `changed:${path}=1`];
    const steps = {
      why: (await json('why', path))[0].step,
      watch: (await json('state', path, '--watch')).at(-1).step,
      show: (await json('show', '--filter', filter)).map((effect) => effect.step).join(),
      'window: why': (await rpc.why(0, end, path, 1)).writes[0]?.cursor.step,
      'window: filter': (await rpc.steps(0, 0, 99, filter)).rows.map((row) => row.step).join(),
      'window: plot': (await rpc.plot(0, path, 0, end.step, end.step)).last.indexOf(1) + 1,
      'window: breakpoint': (await rpc.nextBreak(0, end, -1, [path]))?.cursor.step,
    };
    for (const [asked, answer] of Object.entries(steps)) expect(String(answer), `${asked} ${path}`).toBe(`${step}`);
    expect((await rpc.watch(0, end, path)).rows).toMatchObject([{ value: 1 }]);
    if (path.includes('*')) continue;
    expect((await rpc.why(0, end, keys, 1)).writes[0].cursor.step).toBe(step);
    expect(await rpc.value(0, { state: end }, keys)).toBe(1);
  }
}, 120_000);

test('a search under [*] names real places', async () => {
  const input = TRACE.map((line) => JSON.stringify(line)).join('\n');
  const { stdout } = await vera(['state', '-', 'shops[*].stock', '--search', '1', '--json'], { input });
  expect(jsonLines(stdout)).toEqual([{ path: 'shops[0].stock[7]', value: 1 }]);
});
