import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CLI, ROOT, scratch } from '../cli/vera.ts';
import { connect } from './client.ts';

/** Adds up numbers, by way of a second module and a data file. Its other commands misbehave. */
export const COUNTER = {
  'game.ts': `import { readFileSync } from 'node:fs';
import { worth } from './worth.ts';
const bonus = Number(readFileSync(new URL('bonus.txt', import.meta.url), 'utf8'));
export default {
  name: 'counter',
  setup: (rng, options) => ({ total: options?.total ?? 0, note: '', rows: options?.rows ?? [] }),
  rules: {
    Add({ by }) {
      if (by < 0) return { rejected: 'only upwards' };
      return { effects: [{ type: 'Sum.Add', by: worth(by) + bonus }] };
    },
    Roll: (_, ctx, rng) => ({ effects: [{ type: 'Sum.Add', by: rng.int(1, 6) }] }),
    Note: ({ text }) => ({ effects: [{ type: 'Sum.Note', text }] }),
    Print({ times }) {
      for (let i = 0; i < times; i++) console.log('line', i);
      process.stdout.write('{"jsonrpc":"2.0","id":1,"result":{}}\\n');
      return { effects: [] };
    },
    Throw() { throw new Error('broken'); },
    Hang() { for (;;); },
  },
  apply: {
    'Sum.Add'(state, { by }) { state.total += by; },
    'Sum.Note'(state, { text }) { state.note = text; },
  },
  derives: { pid: { run: () => process.pid } },
  moves: () => [{ type: 'Add', by: 1 }, { type: 'Add', by: 2 }],
  label: ({ by }) => 'Add ' + by,
  outcome: (state) => (state.total >= 1000 ? 'full' : undefined),
};`,
  'worth.ts': 'export const worth = (by) => by * 1;\n',
  'bonus.txt': '0',
};

export const add = (by: number) => ({ type: 'Add', by });

/** A folder with these files, or a copy of this example. */
export function project(files: string | Record<string, string> = COUNTER) {
  const folder = scratch();
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
  if (typeof files === 'string') cpSync(join(ROOT, 'fixtures/games', files), folder, { recursive: true });
  else for (const [name, text] of Object.entries(files)) write(name, text);
  function edit(name: string, from: string, to: string) {
    const text = readFileSync(join(folder, name), 'utf8');
    expect(text).toContain(from);
    write(name, text.replace(from, to));
  }
  return { folder, write, edit };
}

/** `vera mcp` in a new project, until the test ends. Nothing but the protocol may come from it. */
export async function agentIn(files?: Parameters<typeof project>[0], flags: string[] = []) {
  const made = project(files);
  const agent = await connect([process.execPath, CLI, 'mcp', ...flags], made.folder, scratch());
  onTestFinished(async () => {
    await agent.client.close();
    expect(agent.noise).toEqual([]);
  });
  async function refusal(name: string, input?: Record<string, unknown>) {
    const { text, isError } = await agent.call(name, input);
    expect(isError, text).toBe(true);
    return text;
  }
  return { ...made, ...agent, refusal };
}
