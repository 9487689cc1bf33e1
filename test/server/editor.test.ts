import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../cli/vera.ts';
import { marked, writeGame } from '../game-host/faulty-game.ts';
import { eventually, isRunning, launch, refusal } from './debugger.ts';

test('an editor is given the file and line, and vera ends while it stays open', async () => {
  const folder = scratch();
  const [editor, told] = [join(folder, 'my editor.cjs'), join(folder, 'told.json')];
  const tell = `fs.writeFileSync(${JSON.stringify(told)}, JSON.stringify([process.pid, ...process.argv.slice(2)]))`;
  writeFileSync(
    editor,
    `const fs = require('fs'); ${tell}; fs.closeSync(1); fs.closeSync(2); setTimeout(() => {}, 120000);`,
  );
  const env = { LAUNCH_EDITOR: `'${process.execPath}' '${editor}' --wait` };
  const { rpc, stop } = await launch([writeGame(folder)], { env });
  expect((await refusal(rpc.openInEditor({ file: editor, line: 1 }))).message).toContain('not a file of this game');

  const at = marked('note');
  await rpc.openInEditor(at);
  const [pid, ...given] = await eventually(() => JSON.parse(readFileSync(told, 'utf8')));
  onTestFinished(() => void process.kill(pid));
  expect(given.slice(0, 3)).toEqual(['--wait', expect.stringMatching(/game\.ts$/), String(at.line)]);
  await stop();
  expect(isRunning(pid)).toBe(true);
});

test('a missing editor or file is reported', async () => {
  const folder = scratch();
  const { rpc } = await launch([writeGame(folder)], { env: { LAUNCH_EDITOR: join(folder, 'none') } });
  // On Windows a shell is started first, and may report too late.
  if (process.platform !== 'win32')
    expect((await refusal(rpc.openInEditor(marked('note')))).message).toContain('Set LAUNCH_EDITOR');
  rmSync(join(folder, 'game.ts'));
  expect((await refusal(rpc.openInEditor(marked('note')))).message).toContain('no longer there');
});
