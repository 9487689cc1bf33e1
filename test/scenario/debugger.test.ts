import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serverApi } from '../../src/server/api.ts';
import { Workspace } from '../../src/server/workspace.ts';
import { scratch } from '../cli/vera.ts';
import { folderOf, report, scenario } from './folder.ts';

function serve() {
  const workspace = new Workspace(scratch());
  onTestFinished(() => workspace.stop());
  return { api: serverApi(workspace), branch: () => workspace.status().session.branches[0] };
}

const BAD = scenario('do: Heal, expect: { error: INVARIANT }', 'do: Hit, expect: { state: { hp: 9 } }');

test('a scenario, and the trace that it leaves, open at the failed check and not at an expected error', async () => {
  const folder = folderOf({ 'a.scenario.yaml': BAD });
  const { api, branch } = serve();
  for (const file of ['a.scenario.yaml', '.vera/a.vera.jsonl']) {
    await api.open(join(folder, file));
    expect(branch().firstFailure).toBe(2);
    expect(api.step(branch().id, 2).unmet).toMatchObject([{ line: 4, expected: '9', actual: '4' }]);
  }
});

test('the steps so far are saved as a test that passes, and never over another', async () => {
  const folder = folderOf({ 'a.scenario.yaml': BAD, 'other.scenario.yaml': BAD.replace('game.js', 'other.js') });
  const { api, branch } = serve();
  await api.open(join(folder, 'game.js'));
  await api.restart('7');
  for (const type of ['Hit', 'Rest', 'Heal']) await api.send({ type });
  await api.revise({ kind: 'value', step: 3, path: ['hp'], value: 20 });
  await api.send({ type: 'Hit' });

  expect(await api.saveScenario(branch().id, 5, '../Two hits!')).toMatchObject({ failures: [] });
  expect(readFileSync(join(folder, 'tests/two-hits.scenario.yaml'), 'utf8')).toContain('hp: 19');
  expect(await report(folder, ['tests'])).toMatchObject({ passed: 1, failed: 0 });
  await expect(api.saveScenario(branch().id, 1, 'two hits')).rejects.toThrow('is there already');
  expect(await api.runScenarios()).toMatchObject([
    { name: 'a', openable: true, failures: [{ step: 2 }] },
    { failures: [] },
  ]);
});
