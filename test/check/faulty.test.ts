import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, scratch, vera } from '../cli/vera.ts';
import { summary } from './games.ts';

/** Each planted fault with its shortest case, and the edit that mends it. */
const PLANTED = {
  'BAD_VALUE Miner.Bless: Bless': ['apply.ts', `() => 'luck'`, `'luck'`],
  'CASCADE_LIMIT echo: Dig Dig Ring': ['game.ts', 'state.depth >= 2', 'state.depth >= 2 && state.bells % 2'],
  'GAME_THREW Sell: Sell': ['rules.ts', 'const price', `if (!state.ore[0]) return { rejected: 'no ore' }; const price`],
  'IMPURE Weigh: Weigh': ['rules.ts', '(state.ore as number[])', '[...state.ore]'],
  'IMPURE_APPLY Mule.Hire: Hire': ['apply.ts', '++lastMule', 'state.mules.length'],
  'IMPURE_APPLY Mine.Carve: Carve': ['apply.ts', 'Date.now()', 'state.day'],
  'INVARIANT hpWithinMax: Dig Climb Rest': ['rules.ts', 'amount: 2', 'amount: 1'],
  'NONDETERMINISM Beg: Beg': ['rules.ts', '++begged % 100 === 0', 'false'],
  'NONDETERMINISM Gamble: Gamble': ['rules.ts', '() => pay(Math.random()', '(_, ctx, rng) => pay(rng.float()'],
  'NONDETERMINISM Trade: Trade': ['rules.ts', 'new Date().getUTCDay() === 0', 'false'],
  'RESUME Stake: Stake Stake': ['rules.ts', /\(\) => (.*)\+\+lastClaim/, '(_, { state }) => $1state.claims.length'],
  'STALE_DERIVE load: Dig Drop': ['game.ts', `'Ore.Sell']`, `'Ore.Sell', 'Ore.Drop']`],
  'TIMEOUT Survey: Dig Dig Dig Dig Dig Dig Survey': ['rules.ts', 'while (level', 'if (level'],
  'WORK_LIMIT Pump: Dig Dig Dig Pump': ['rules.ts', 'state.depth >= 3', 'state.depth >= 3 && state.water > 0'],
} as const;

const UNWIRED = [
  'rejected Retire',
  'unsent Blast',
  'inert Miner.Polish',
  'unemitted Mine.Collapse',
  'silent nugget',
  'unread wealth',
];

function copy() {
  const cwd = scratch();
  cpSync(join(ROOT, 'fixtures/games/faulty'), cwd, { recursive: true });
  return cwd;
}

async function check(cwd: string, ...more: string[]) {
  const args = ['check', 'game.ts', '--json', '--runs', '24', '--timeout', '2', '--out', 'found', ...more];
  const { code, stdout } = await vera(args, { cwd });
  expect(code).toBe(1);
  const report = JSON.parse(stdout);
  expect(report.faults.map(summary).sort()).toEqual(Object.keys(PLANTED).sort());
  expect(report.unwired.map(({ gap, name }) => `${gap} ${name}`)).toEqual(UNWIRED);
  return report;
}

describe('the faulty game', { timeout: 180_000 }, () => {
  test('gives the same report on one process as on three', async () => {
    const [one, three] = await Promise.all(['1', '3'].map((n) => check(copy(), '--seed', '1', '--workers', n)));
    expect(one).toEqual(three);
  });

  test('gives up every fault for another seed', () => check(copy(), '--seed', '987654321'));

  test('has a scenario for each fault, which fails until that fault alone is mended', async () => {
    const cwd = copy();
    const { faults } = await check(cwd);
    const folders = faults.map((fault, i) => {
      const mended = join(cwd, `mended-${i}`);
      cpSync(join(ROOT, 'fixtures/games/faulty'), mended, { recursive: true });
      cpSync(join(cwd, fault.scenario), join(mended, fault.scenario));
      const [file, wrong, right] = PLANTED[summary(fault)];
      writeFileSync(join(mended, file), readFileSync(join(mended, file), 'utf8').replace(wrong, right));
      return mended;
    });
    const run = async (paths) =>
      JSON.parse((await vera(['test', ...paths, '--json', '--timeout', '2'], { cwd })).stdout);
    expect(await run(folders)).toMatchObject({ passed: faults.length, failed: 0 });
    const before = await run(['found']);
    expect(before).toMatchObject({ passed: 0, failed: faults.length });
    for (const { scenario, code } of faults) {
      const result = before.tests.find(({ file }) => join(file) === scenario);
      expect(result.failures[0].code, scenario).toBe(code);
    }

    const { trace } = faults.find(({ code }) => code === 'INVARIANT');
    expect((await vera(['show', trace], { cwd })).stdout).toContain('hpWithinMax');
  });
});

test.each(['dungeon', 'cards', 'chess'])('the %s example comes out clean', { timeout: 180_000 }, async (name) => {
  const { code, stdout } = await vera(['check', `fixtures/games/${name}/game.ts`]);
  expect(stdout).toMatch(/Nothing was unwired in [\d,]+ steps[^]*\n\nNo faults, and nothing unwired\.\n$/);
  expect(code).toBe(0);
});
