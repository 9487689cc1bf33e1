import { execSync } from 'node:child_process';
import { existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { brotliDecompressSync, gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { GAME, RULES, writeGame } from '../game-host/faulty-game.ts';
import { launch, refusal } from '../server/debugger.ts';
import { CLI, ROOT, scratch, vera } from './vera.ts';

const DUNGEON = join(ROOT, 'fixtures/traces/dungeon.vera.jsonl');
const DUNGEON_GAME = join(ROOT, 'fixtures/games/dungeon/game.ts');

/** Everything that a page holds, unpacked as docs/file-formats.md says, by the id of each part. */
function unpack(path: string): Record<string, string> {
  const html = readFileSync(path, 'utf8');
  const parts = [...html.matchAll(/<script type="text\/plain" id="(\w+)">([^<]*)/g)].map(([, id, text]) => {
    if (!text.startsWith('\n')) return [id, gunzipSync(Buffer.from(text, 'base64')).toString()];
    const blocks = text.trim().split('\n').slice(0, -1);
    return [
      id,
      Buffer.concat(blocks.map((line) => brotliDecompressSync(Buffer.from(line.split(' ')[1], 'base64')))).toString(),
    ];
  });
  return { html, ...Object.fromEntries(parts) };
}

/** A folder with the counter game, and a trace of these commands. */
async function played(commands: object[], changed = {}) {
  const cwd = scratch();
  writeGame(cwd, changed);
  const run = (...args: string[]) => vera(args, { cwd });
  await vera(['run', 'game.ts', '--commands', '-', '--out', 'run.vera.jsonl'], {
    cwd,
    input: JSON.stringify(commands),
  });
  return { cwd, run, page: join(cwd, 'run.html') };
}

test('a page is a trace to every command, and gives back the very bytes', async () => {
  const cwd = scratch();
  const { stdout } = await vera(['export', DUNGEON, '--out', 'run.html', '--json'], { cwd });
  const { size } = statSync(join(cwd, 'run.html'));
  expect(JSON.parse(stdout)).toEqual({ out: 'run.html', steps: 96, effects: 259, views: false, bytes: size });
  expect(size - gzipSync(readFileSync(DUNGEON)).length).toBeLessThan(1e6);

  const game = ['--game', DUNGEON_GAME];
  for (const [name, ...rest] of [
    ['show'],
    ['state'],
    ['why', 'player.hp'],
    ['diff', DUNGEON],
    ['replay', ...game],
    ['ask', 'view', ...game],
  ]) {
    const [page, trace] = await Promise.all(
      ['run.html', DUNGEON].map((file) => vera([name, file, ...rest, '--json'], { cwd })),
    );
    expect(page, name).toEqual({ ...trace, code: 0 });
  }
  const html = readFileSync(join(cwd, 'run.html'), 'utf8');
  for (const input of [html, `\uFEFF\r\n${html.replaceAll('\n', '\r\n\r\n')}`, gzipSync(html)]) {
    await vera(['export', '-', '--out', 'back.vera.jsonl'], { cwd, input });
    expect(readFileSync(join(cwd, 'back.vera.jsonl'), 'utf8')).toBe(readFileSync(DUNGEON, 'utf8'));
  }
});

test('a step longer than a block comes back whole, and a damaged or cut page says so', async () => {
  const { cwd, run, page } = await played([
    { type: 'Add' },
    { type: 'Refuse', text: 'é☃'.repeat(2e6) },
    { type: 'Add' },
  ]);
  await run('export', 'run.vera.jsonl');
  expect(unpack(page).trace === readFileSync(join(cwd, 'run.vera.jsonl'), 'utf8')).toBe(true);
  expect((await run('state', 'run.html', 'count')).stdout).toBe('2\n');

  const html = readFileSync(page, 'utf8');
  const [start, ...blocks] = html.split('id="trace">\n')[1].split('\n').slice(0, 3);
  const read = (input: string) => vera(['state', '-', 'count'], { input });
  for (const input of [html.replace(`${blocks[0]}\n`, ''), html.replace(start, start.replace(/ ./, ' _'))])
    expect(await read(input)).toMatchObject({ code: 2, stderr: expect.stringContaining('is damaged') });
  for (const end of [html.indexOf(blocks[0]), html.indexOf(blocks[1]) + 20])
    expect(await read(html.slice(0, end))).toMatchObject({
      stdout: '1\n',
      stderr: expect.stringContaining('cut short'),
    });
  expect((await read(html.slice(0, 5000))).stderr).toContain('cut short before its trace');
  expect((await read(html.replace('data-version="1"', 'data-version="2"'))).stderr).toContain('a newer vera-kit');
});

test('the page of a cut trace is cut too', async () => {
  const cwd = scratch();
  await vera(['export', '-', '--out', 'run.html'], { cwd, input: readFileSync(DUNGEON).subarray(0, -20) });
  const { code, stderr } = await vera(['replay', 'run.html', '--game', DUNGEON_GAME], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('run.html is cut short in the middle of line 97')]);
});

test('with the game it holds each view, which outlast another export, and no code', async () => {
  const view = GAME.replace(
    'view: ({ state }) => (',
    "view: ({ state }) => state.count === 2 ? JSON.parse('secret rule'.slice(0, 0)) : (",
  );
  const { cwd, run, page } = await played(
    [{ type: 'Add' }, { type: 'Add' }, { type: 'Refuse' }, { type: 'Add', by: 5 }],
    { 'game.ts': view },
  );
  expect((await run('export', 'run.vera.jsonl', '--game', 'game.ts')).stdout).toBe(
    'Wrote run.html: 4 steps, 6 effects, with views\n',
  );
  await run('export', 'run.html', '--out', 'again.html');
  expect(readFileSync(join(cwd, 'again.html'), 'utf8') === readFileSync(page, 'utf8')).toBe(true);
  const { rpc } = await launch([page]);
  const scenes = await Promise.all([0, 1, 2, 3, 4].map((step) => rpc.scene(0, { step })));
  expect(scenes.map(({ view, viewProblem }) => view?.rows[0] ?? viewProblem.code)).toEqual([
    '0',
    '1',
    'GAME_THREW',
    'GAME_THREW',
    '7',
  ]);
  const all = Object.values(unpack(page)).join();
  expect(['secret rule', 'Hoard', cwd, ROOT].filter((text) => all.includes(text))).toEqual([]);
});

test('a game that plays the trace differently gives no views', async () => {
  const { cwd, run, page } = await played([{ type: 'Refuse' }, { type: 'Add' }]);
  writeGame(cwd, { 'parts/step.json': '{ "step": 2 }' });
  const { code, stderr } = await run('export', 'run.vera.jsonl', '--game', 'game.ts');
  expect([code, stderr, existsSync(page)]).toEqual([1, expect.stringContaining('plays step 2 differently'), false]);
  expect((await run('export', DUNGEON, '--out', 'run.html', '--game', 'game.ts')).stderr).toContain(
    'but the game is "counter"',
  );

  const { rpc } = await launch(['run.vera.jsonl', '--game', 'game.ts'], { cwd });
  expect(await rpc.exportPageTo(0, 'run')).toEqual({
    path: expect.stringMatching(/run\.html$/),
    notes: [expect.stringContaining('no views. The game plays step 2')],
  });
  expect(unpack(page).views).toBeUndefined();
});

test('replay --update leaves a page a page, with the new views', async () => {
  const { cwd, run, page } = await played([{ type: 'Add' }]);
  await run('export', 'run.vera.jsonl', '--game', 'game.ts');
  writeGame(cwd, { 'parts/step.json': '{ "step": 41 }' });
  expect((await run('replay', 'run.html', '--game', 'game.ts', '--update')).code).toBe(0);
  expect((await run('state', 'run.html', 'count')).stdout).toBe('41\n');
  expect(unpack(page).views).toContain('"41"');
});

test('errors and failed checks lose their folders, and still replay', async () => {
  const rules = RULES.replace(
    "new Error('boom')",
    "new Error('no ' + new URL('level.json', import.meta.url).pathname)",
  );
  const view = GAME.replace('view: ({ state }) => (', 'view: ({ state }) => state.count ? rules.Throw() : (');
  const { cwd, run, page } = await played([{ type: 'Add' }, { type: 'Throw' }], {
    'parts/rules.ts': rules,
    'game.ts': view,
  });
  expect(readFileSync(join(cwd, 'run.vera.jsonl'), 'utf8')).toContain(cwd);
  expect((await run('export', 'run.vera.jsonl', '--game', 'game.ts')).stderr).toContain('without their folders');
  const { trace, views } = unpack(page);
  for (const text of [trace, views])
    expect([text.includes(cwd), text.includes('no …/level.json')]).toEqual([false, true]);
  expect((await run('diff', 'run.html', 'run.vera.jsonl')).code).toBe(0);
  expect((await run('replay', 'run.html', '--game', 'game.ts')).code).toBe(0);

  writeFileSync(
    join(cwd, 'a.scenario.yaml'),
    'game: game.ts\nsteps:\n  - do: { type: Throw }\nverify: [determinism]\n',
  );
  await vera(['test', cwd], { cwd: ROOT });
  await vera(['export', join(cwd, '.vera/a.vera.jsonl'), '--out', page]);
  expect(unpack(page).trace).toContain('a.scenario.yaml');
  expect(unpack(page).trace).not.toContain(cwd.slice(1));
});

test.each([
  ['../../data/ann/orcs/', '…/'],
  ['../secret-client/tests/', '…/'],
  ['home/ann/orcs/', '…/'],
  [`${basename(homedir())}/orcs/`, '…/'],
  ['..\\..\\ann\\', '…/'],
  ['tests/fights/', 'tests/fights/'],
  ['../', '../'],
])('a page has the relative folder %s as %s', async (folder, expected) => {
  const { cwd, run, page } = await played([{ type: 'Throw' }]);
  const [header, line] = readFileSync(join(cwd, 'run.vera.jsonl'), 'utf8').split('\n');
  const step = JSON.parse(line);
  const failure = (start: string) => ({
    error: { ...step.error, file: `${start}a.ts`, stack: [{ file: `${start}a.ts`, line: 1 }] },
    unmet: [{ message: `It differs from ${start}a.vera.jsonl.`, file: `${start}a.scenario.yaml`, line: 2 }],
  });
  writeFileSync(join(cwd, 'run.vera.jsonl'), `${header}\n${JSON.stringify({ ...step, ...failure(folder) })}\n`);
  await run('export', 'run.vera.jsonl');
  expect(JSON.parse(unpack(page).trace.split('\n')[1])).toEqual({ ...step, ...failure(expected) });
});

test('a page of a Rust trace tells what the import skipped or guessed', async () => {
  const cwd = scratch();
  const dump = readFileSync(join(ROOT, 'fixtures/traces/rust.txt'), 'utf8');
  writeFileSync(join(cwd, 'rust.txt'), `${dump}\n${dump}`);
  await vera(['export', 'rust.txt'], { cwd });
  const notesOn = async (file: string) => (await vera(['show', file], { cwd })).stderr.split('\n').slice(1);
  expect(await notesOn('rust.txt')).toContainEqual(expect.stringContaining('holds 2 dumps'));
  expect(await notesOn('rust.html')).toEqual(await notesOn('rust.txt'));
});

test('a path of this machine in the game’s own data is refused, unless it is asked for', async () => {
  const game = GAME.replace('log: []', 'log: [process.cwd() + "/level.json"]');
  const { cwd, run, page } = await played([{ type: 'Add' }], { 'game.ts': game });
  const { code, stderr } = await run('export', 'run.vera.jsonl');
  expect([code, stderr, existsSync(page)]).toEqual([
    2,
    expect.stringMatching(/start of the trace.*--keep-paths/),
    false,
  ]);
  await run('export', 'run.vera.jsonl', '--keep-paths');
  expect(unpack(page).trace).toBe(readFileSync(join(cwd, 'run.vera.jsonl'), 'utf8'));
});

test('a trace past the limit is refused before it is read', async () => {
  const { cwd, run } = await played([]);
  truncateSync(join(cwd, 'run.vera.jsonl'), 501 * 2 ** 20);
  const { code, stderr } = await run('export', 'run.vera.jsonl');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/over the limit of 500 MB.*vera open/)]);
});

test('a page replaces only a page', async () => {
  const { cwd, run, page } = await played([{ type: 'Add' }]);
  writeFileSync(join(cwd, 'index.html'), '<!doctype html><html lang="en"><p>Mine');
  for (const [args, message] of [
    [['--out', 'index.html'], 'it is not an exported page'],
    [['--out', 'game.ts'], 'ends in .html'],
    [['--out', 'copy.vera.jsonl', '--game', 'game.ts'], 'Only a page holds views'],
  ])
    expect(await run('export', 'run.vera.jsonl', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  expect((await run('show', 'index.html')).stderr).toContain('is not a trace');

  const { rpc, url, send } = await launch(['game.ts'], { cwd });
  await send({ type: 'Say', text: 'said in private' });
  expect((await refusal(rpc.exportPageTo(0, 'index.html'))).message).toContain('it is not an exported page');
  expect(readFileSync(join(cwd, 'index.html'), 'utf8')).toContain('Mine');
  await run('export', 'run.vera.jsonl');
  await rpc.exportTo(0, 'run.html');
  const parts = unpack(page);
  expect(parts.trace).toContain('"Say"');
  const all = Object.values(parts).join();
  expect([new URL(url).pathname.slice(1, -1), 'said said', cwd].filter((text) => all.includes(text))).toEqual([]);
  expect((await run('run', 'game.ts', '--random', '1', '--out', 'run.html')).stderr).toContain('it is not a trace');
});

test.skipIf(process.platform === 'win32')('the manual’s step for CI makes a page of a failed scenario', async () => {
  const { cwd, run } = await played([]);
  writeGame(cwd, {
    'my tests/a.scenario.yaml': 'game: ../game.ts\nsteps:\n  - do: { type: Throw }\nverify: [determinism]\n',
  });
  expect((await run('test')).code).toBe(1);
  const [, step] = /run: (find .*)/.exec(readFileSync(join(ROOT, 'docs/testing.md'), 'utf8'));
  execSync(step.replace('npx vera', `'${process.execPath}' '${CLI}'`), { cwd });
  expect((await run('show', 'my tests/.vera/a.html')).stdout).toContain('boom');
  expect(existsSync(join(cwd, 'run.html'))).toBe(false);
});
