import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lineOf, MINE, onMine } from '../mutate/mine.ts';
import { folderOf, report } from '../scenario/folder.ts';
import { eventually, launch, refusal } from './debugger.ts';

const DIG = onMine('do: Dig, expect: { state: { day: 2 } }');

test("the window's mutants and coverage are the command line's, and a failing suite has no mutants", async () => {
  const cwd = folderOf({ 'mine.js': MINE, 'package.json': '{}' });
  const { rpc } = await launch([join(cwd, 'mine.js')]);
  expect((await refusal(rpc.reportOnSuite(true))).message).toContain('no scenarios');

  writeFileSync(join(cwd, 'dig.scenario.yaml'), DIG);
  const [shown, printed] = [await rpc.reportOnSuite(true), await report(cwd, ['--mutate', '--coverage'])];
  const plain = ({ missed, ...counts }) => ({ ...counts, missed: missed.map(({ scenario, ...rest }) => rest) });
  expect(plain(shown.mutants)).toEqual(plain(printed.mutants));
  expect(shown.coverage.unreached).toEqual(printed.unreached);
  expect(printed.unreached).toContainEqual(expect.objectContaining({ file: 'mine.js', line: lineOf('Walk:') }));
  expect(await rpc.lastSuiteReport()).toEqual(shown);

  writeFileSync(join(cwd, 'dig.scenario.yaml'), DIG.replace('2', '3'));
  expect(await rpc.reportOnSuite(true)).toMatchObject({ passed: 0, failed: 1, mutants: null });
});

test('mutating shows progress and can be cancelled, which keeps the report before it', async () => {
  const stall = 'if (!on) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); state.lit = on;';
  const cwd = folderOf({ 'mine.js': MINE.replace('state.lit = on;', stall), 'dig.scenario.yaml': DIG });
  const { rpc, status } = await launch([join(cwd, 'mine.js'), '--timeout', '1000']);
  const covered = await rpc.reportOnSuite(false);
  const mutating = rpc.reportOnSuite(true);
  await eventually(() => expect(status().progress.fraction).toBeGreaterThan(0.16));
  expect(status().progress.label).toBe('Mutating');
  await rpc.cancel();
  expect(await refusal(mutating)).toMatchObject({ code: 'CANCELLED' });
  expect(await rpc.lastSuiteReport()).toEqual(covered);
});
