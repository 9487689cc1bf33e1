import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { vera } from '../cli/vera.ts';

// These tests run side by side, so no folder can be tied to the one that is running.
const root = mkdtempSync(join(tmpdir(), 'vera-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** Writes a game module into an empty folder, and gives the ways to check and test it there. */
export function project(source: string) {
  const cwd = mkdtempSync(join(root, 'game-'));
  const write = (text: string, name = 'game.ts') => writeFileSync(join(cwd, name), text);
  write(source);
  return {
    cwd,
    write,
    run: (...args: string[]) => vera(args, { cwd }),
    async check(...args: string[]) {
      const { code, stdout, stderr } = await vera(['check', 'game.ts', '--json', '--workers', '1', ...args], { cwd });
      if (!stdout) throw new Error(stderr);
      return { code, ...JSON.parse(stdout) };
    },
  };
}

/** A counter, with whatever `more` adds or replaces. */
export function counter(more = '', top = '') {
  return `${top}
export default {
  name: 'counter',
  setup: () => ({ n: 0 }),
  rules: { Add: () => ({ effects: [{ type: 'Added', by: 1 }] }) },
  apply: { Added: (state, { by }) => { state.n += by; } },
  moves: () => [{ type: 'Add' }],
  ${more}
};`;
}

/** A rule that adds what the expression gives. */
export function adding(expression: string) {
  return `rules: { Add: (command, { state }, rng) => ({ effects: [{ type: 'Added', by: ${expression} }] }) },`;
}

export function summary({ code, chain, commands }) {
  return `${code} ${chain.at(-1).name}: ${commands.map(({ type }) => type).join(' ')}`;
}

export const FEW = ['--runs', '4', '--steps', '40'];

/** The one fault of a game, whose scenario fails on it and passes on the plain counter. */
export async function onlyFault(source: string, ...args: string[]) {
  const { check, run, write } = project(source);
  const { code, faults } = await check(...FEW, ...args);
  expect(faults).toHaveLength(1);
  expect(code).toBe(1);
  expect((await run('test', faults[0].scenario, ...args)).code).toBe(1);
  write(counter());
  expect((await run('test', faults[0].scenario)).code).toBe(0);
  return summary(faults[0]);
}
