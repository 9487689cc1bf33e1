// The whole way of a file in the desktop app: the page's own code, the preload script, the main process's dialogs and
// the server. Only Electron and the drawing of the page are stood in for.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chooseFile, exportBranch, exportPage, openDropped } from '../../renderer/state/files.ts';
import { scratch, vera } from '../cli/vera.ts';
import { writeFiles, writeGame } from '../game-host/faulty-game.ts';
import { connect, eventually } from '../server/debugger.ts';
import { start } from './load.ts';

async function desktop() {
  const { shell, world, window } = await start();
  vi.stubGlobal('window', { veraShell: shell });
  onTestFinished(() => void vi.unstubAllGlobals());
  const app = await connect(window.url);
  const workspace = {
    api: app.rpc,
    backend: { upload: (_name, file) => app.upload(file) },
    problem: undefined,
    note: '',
    attempt: (work) => (async () => work())().catch((problem) => void (workspace.problem = problem)),
  };
  return {
    ...{ app, world, workspace },
    open(path?: string) {
      world.answer = { canceled: !path, filePaths: path ? [path] : [] };
      chooseFile(workspace, 'Open', 'any', (chosen) => app.rpc.open(chosen));
    },
    exportTo(filePath?: string, action = exportBranch) {
      world.answer = { canceled: !filePath, filePath: filePath ?? '' };
      return action({ workspace, branch: app.branch() });
    },
  };
}

test('Open, Export and a drop go by path, and a refusal leaves the run and the file as they were', async () => {
  const folder = join(scratch(), 'my spel – ü');
  const [game, out, notes] = [writeGame(folder), join(folder, 'a run.vera.jsonl'), join(folder, 'package.json')];
  writeFiles(folder, { 'package.json': '{ "name": "mine" }' });
  const { app, world, workspace, open, exportTo } = await desktop();

  open(game);
  await eventually(() => expect(app.status().session?.kind).toBe('game'));
  await app.send('Add', 'Roll');
  open(undefined);
  open(notes);
  await eventually(() => expect(workspace.problem?.message).toContain('package.json'));
  expect(app.branch().steps).toBe(2);

  await exportTo(undefined);
  expect(world.dialogs.at(-1).defaultPath).toBe(join(folder, 'counter.vera.jsonl'));
  expect([workspace.note, existsSync(join(folder, 'counter.vera.jsonl'))]).toEqual(['', false]);
  await exportTo(notes);
  expect([workspace.problem.message, readFileSync(notes, 'utf8')]).toEqual([
    expect.stringContaining('it is not a trace'),
    '{ "name": "mine" }',
  ]);
  await exportTo(out);
  expect([workspace.note, readFileSync(out, 'utf8')]).toEqual([`Exported to ${out}.`, await app.exported()]);
  expect((await vera(['replay', out, '--game', game])).code).toBe(0);

  const page = join(folder, 'a run.html');
  await exportTo(page, exportPage);
  expect(world.dialogs.at(-1)).toMatchObject({
    defaultPath: join(folder, 'counter.html'),
    filters: [{ extensions: ['html'] }],
  });
  expect([workspace.note, (await vera(['diff', page, out])).code]).toEqual([`Exported to ${page}.`, 0]);

  // Its content is empty, so only its path can have opened it.
  openDropped(workspace, Object.assign(new File([], 'a run.vera.jsonl'), { path: out }));
  await eventually(() => expect(app.branch().origin).toMatchObject({ kind: 'file', path: out }));
  await app.rpc.attachGame(game);
  await app.send('Add');
  await exportTo(out);
  expect([app.branch().steps, readFileSync(out, 'utf8')]).toEqual([3, await app.exported()]);

  // As from a mail program, a file may have no path.
  openDropped(workspace, new File([readFileSync(out)], 'attached.vera.jsonl'));
  await eventually(() => expect(app.branch()).toMatchObject({ origin: { kind: 'text' }, steps: 3 }));
  openDropped(workspace, Object.assign(new File([], 'game.ts'), { path: game }));
  await eventually(() => expect(app.status().session.kind).toBe('game'));
  expect(world.recent).toEqual([game, notes, out, game]);
});
