import { appendFileSync, mkdirSync, readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openTrace } from '../../src/node/traces/open.ts';
import { listSaved } from '../../src/server/saved-sessions.ts';
import { scratch } from '../cli/vera.ts';
import { writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { attached, earn, newEngine } from '../live/helpers.ts';
import { record } from '../session/model/hunt.ts';
import { eventually, launch } from './debugger.ts';

const hunt = (steps: number, seed = '0') =>
  record('first', { seed }, Array(steps).fill({ command: { type: 'Gamble' } }));
const names = ({ status }) => status().session.branches.map(({ name }) => name);

test.each(['opened', 'pasted'])('a trace that was %s and played on is recovered with its branch', async (way) => {
  const folder = scratch();
  const game = writeGame(folder);
  const first = await launch([game, '--seed', '4']);
  await first.send('Roll', 'Roll', 'Add', 'Roll', 'Add', 'Roll');
  const [text, path] = [await first.exported(), await first.rpc.exportTo(0, join(folder, 'run.vera.jsonl'))];
  await (way === 'opened' ? first.rpc.open(path) : first.upload(text));
  await first.rpc.attachGame(game);
  await first.rpc.send({ type: 'Add' }, 4);
  // `runs` numbers the console's lines, which are not kept.
  const branches = first.status().session.branches.map((each) => ({ ...each, runs: expect.anything() }));
  await first.stop('SIGKILL');
  writeFileSync(path, '');

  const app = await launch([], { home: first.home });
  expect(await app.rpc.earlierRuns()).toMatchObject([
    { crashed: true, seed: '4', steps: 6, branches: 2 },
    { crashed: false, seed: '4', steps: 6, branches: 1 },
  ]);
  await app.rpc.recover(app.status().recoverable[0].id);
  expect([app.status().session.branches, await app.exported(0)]).toEqual([branches, text]);
  expect(app.branch().forkedFrom).toEqual({ branch: 0, step: 4 });
});

test('many saves keep the first run and the last on show, and the rest can be restored like a removed branch', async () => {
  const folder = scratch();
  const app = await launch([writeGame(folder)]);
  await app.send('Add');
  for (const step of [2, 3, 4]) {
    writeFiles(folder, { 'parts/step.json': `{ "step": ${step} }` });
    await eventually(async () => expect((await app.state()).count).toBe(step));
  }
  expect(names(app)).toEqual(['main', 'main before reload', 'main before reload (3)']);
  await app.rpc.removeBranch(0);
  for (const { id } of app.status().session.removed) await app.rpc.restoreBranch(id);
  const counts = await Promise.all([0, 1, 2, 3].map(async (id) => (await app.state(1, id)).count));
  expect([counts, app.status().session.removed]).toEqual([[4, 1, 2, 3], []]);
});

test('a long damaged trace that takes the place of a played run offers the way back', async () => {
  const { url, rpc, send, status, exported } = await launch([writeGame(scratch())]);
  await send('Roll', 'Add');
  const played = await exported();
  const upload = request(new URL('upload?name=long', url), { method: 'POST' }, (answer) => answer.resume());
  upload.write(hunt(50));
  await eventually(() => expect(status().replaced).toMatchObject({ name: 'counter' }));
  upload.end('{oops}\n');
  await eventually(() => expect(status().session.notices).toEqual([expect.stringContaining('damaged at line 52')]));
  await rpc.recover(status().replaced.id);
  expect([await exported(), status().session.notices, (await send('Add')).step]).toEqual([played, [], 3]);
});

test('a live run goes on unbroken through a recovery, and a dismissed crash stays listed', async () => {
  const first = await launch([writeGame(scratch())]);
  await first.send('Add');
  await first.stop('SIGKILL');
  const app = await launch([], { home: first.home, subcommand: 'listen' });
  await app.rpc.dismissCrash(app.status().recoverable[0].id);
  expect(app.status().recoverable).toEqual([]);
  const engine = newEngine();
  const live = attached(engine, app.status().live.address);
  earn(engine, 3);
  await live.flush();
  await app.rpc.recover((await app.rpc.earlierRuns())[0].id);
  earn(engine, 2);
  await live.flush();
  await eventually(() => expect(app.branch(1)).toMatchObject({ steps: 5, feed: { connected: true } }));
  expect([names(app), (await app.state(5, 1)).gold]).toEqual([['main', 'live 1'], engine.state.gold]);
  await app.rpc.close();
  expect(await app.rpc.earlierRuns()).toMatchObject([{ steps: 5, branches: 2 }]);
});

test('a trace that is overwritten in place, after or while it is read, shows no step of the new one', async () => {
  const path = join(scratch(), 'run.vera.jsonl');
  const [text, other] = [hunt(4000), hunt(4100, '1')];
  writeFileSync(path, text);
  const { rpc, branch, exported } = await launch([path]);
  await eventually(() => expect(branch().loading).toBe(false));
  writeFileSync(path, other);
  expect((await rpc.step(0, 20)).calls[0].rolls).toMatchObject(JSON.parse(text.split('\n')[20]).calls[0].rolls);
  expect(await exported()).toBe(text);
  // It is now the only record of that run.
  await rpc.close();
  expect(await rpc.earlierRuns()).toMatchObject([{ steps: 4000 }]);

  const overwritten = await openTrace(path, { onProgress: () => writeFileSync(path, text) });
  await expect(overwritten.loaded).rejects.toThrow('was overwritten while it was being read');
  overwritten.lines.close();
  const growing = await openTrace(path, { onProgress: (share) => share < 1 && appendFileSync(path, '\n') });
  await growing.loaded;
  growing.lines.close();
  expect(growing.history.stepCount).toBe(4000);
});

test('the alert about a followed file’s damaged line goes with the file, and with its run', async () => {
  const path = join(scratch(), 'run.vera.jsonl');
  writeFileSync(path, `${hunt(2)}oops\n`);
  const { rpc, status } = await launch(['--follow', path]);
  const problemIs = (expected) => eventually(() => expect(status().live.fileProblem).toEqual(expected));
  await problemIs(expect.stringContaining('line 4'));
  writeFileSync(path, '');
  await problemIs(undefined);
  writeFileSync(path, `${hunt(3)}oops\n`);
  await problemIs(expect.stringContaining('line 5'));
  await rpc.open(writeGame(scratch()));
  expect(status().live).not.toHaveProperty('fileProblem');
});

/** Leaves a kept history of this age. Its file is sparse, so its size takes no room. */
function keep(home: string, name: string, days: number, { closed = false, bytes = 0, text = '' } = {}) {
  const folder = join(home, 'histories', `${2 ** 30}-1-${name}`);
  const file = join(folder, '1.vera.jsonl');
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, hunt(2) + text);
  if (bytes) truncateSync(file, bytes);
  utimesSync(file, 0, Date.now() / 1000 - days * 86_400);
  const branches = [{ name: 'main', file: '1.vera.jsonl', current: true }];
  writeFileSync(join(folder, 'session.json'), JSON.stringify({ name, branches, closed }));
  return folder;
}

test('old crashes evict nothing, and only size does, never the newest', () => {
  const home = scratch();
  for (let days = 40; days < 52; days++) keep(home, `crash ${days}`, days);
  keep(home, 'closed', 3, { closed: true });
  expect(listSaved(home).map(({ name }) => name)).toMatchObject({ 0: 'closed', length: 13 });
  if (process.platform === 'win32') return;
  for (const days of [0, 1, 2]) keep(home, `huge ${days}`, days, { bytes: days ? 2 ** 30 + 1 : 2 ** 32 });
  expect(listSaved(home).map(({ name }) => name)).toMatchObject({ 0: 'huge 0', 1: 'huge 1', 2: 'closed', length: 15 });
  expect(readdirSync(join(home, 'histories'))).toHaveLength(15);
});

test('a kept history with a damaged record and line opens up to that line, and is not deleted', async () => {
  const home = scratch();
  const folder = keep(home, 'hurt', 1, { text: 'oops\n{}\n' });
  writeFileSync(join(folder, 'session.json'), '{"name":');
  const { rpc, status, exported } = await launch([], { home });
  await rpc.recover(status().recoverable[0].id);
  expect([await exported(), status().session.notices]).toEqual([hunt(2), [expect.stringContaining('line 4')]]);
  expect(readFileSync(join(folder, '1.vera.jsonl'), 'utf8')).toContain('oops');
});
