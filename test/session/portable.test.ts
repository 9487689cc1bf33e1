import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** A browser's bundle refuses Node's modules, and the new context has only the globals that are listed here. */
async function withoutNode(): Promise<typeof import('./in-memory.ts')> {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, 'in-memory.ts')],
    ...{ bundle: true, platform: 'browser', format: 'iife', globalName: 'exported', write: false },
  });
  const web = { AbortController, TextEncoder, TextDecoder, performance, setTimeout, setInterval, clearInterval };
  return runInNewContext(`${outputFiles[0].text}; exported`, web);
}

test('a session plays, branches, revises and reloads with no Node', async () => {
  const { openCounter, ADD } = await withoutNode();
  const { api, session, histories, save } = await openCounter();
  const counts = () =>
    session.info().branches.map(({ id, name, steps }) => [name, api.value(id, { state: { step: steps } }, ['count'])]);

  for (let i = 0; i < 3; i++) await api.send(ADD);
  expect(await api.send(ADD, 1)).toEqual({ branch: 1, step: 2 });
  await api.selectBranch(0);
  await api.revise({ kind: 'value', step: 1, path: ['count'], value: 100 });
  expect(counts()).toEqual([
    ['main', 3],
    ['from step 1', 2],
    ['count set after step 1', 102],
  ]);

  await api.selectBranch(0);
  await save(undefined);
  expect(session.info().game).toMatchObject({ version: 'adds 1', problem: { code: 'SYNTAX' } });
  await api.send(ADD);
  await save(10);
  expect(session.info().game).toMatchObject({ version: 'adds 10', problem: undefined });
  await api.selectBranch(1);
  await api.removeBranch(2);
  expect(counts()).toEqual([
    ['main', 40],
    ['from step 1', 20],
    ['main before reload', 4],
    ['from step 1 before reload', 2],
  ]);
  expect(histories.size).toBe(4);
});
