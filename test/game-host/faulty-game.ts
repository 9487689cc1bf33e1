import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A counter with a rule for every way of going wrong. A comment `// @name` marks a line that tests expect to see. */
export const RULES = `import { step } from './step.json';

function spin(): never {
  for (;;) {} // @spin
}

export const rules = {
  Add: (command, ctx) => ({ effects: [{ type: 'Count.Add', by: (command.by ?? 1) * step }] }), // @Add
  Roll: (command, ctx, rng) => ({ effects: [{ type: 'Count.Add', by: ctx.state.count % 2 + rng.int(1, 6) }] }),
  Refuse: () => ({ rejected: 'no' }),
  Say(command) {
    console.log('said', command.text);
    process.stdout.write('raw\\n');
    return { effects: [] };
  },
  Throw() {
    throw new Error('boom'); // @Throw
  },
  Spin: () => spin(), // @Spin
  Exit() {
    process.exit(3); // @Exit
  },
  Hoard() {
    const kept = [];
    for (;;) kept.push({ name: 'item ' + kept.length, tags: [[], []] }); // @Hoard
  },
  Die() {
    process.kill(process.pid, 'SIGKILL');
  },
  Echo: () => ({ effects: [{ type: 'Echo' }] }),
  Sink: () => ({ effects: [{ type: 'Count.Add', by: -1000 }] }),
};
`;

export const GAME = `import { defineGame } from 'vera-kit';
import { z } from 'zod';
import { rules } from './parts/rules';

export default defineGame({
  name: 'counter',
  setup: (rng) => ({ count: 0, luck: rng.int(1, 1000), log: [] }), // @setup
  rules,
  apply: {
    'Count.Add'(state, { by }) { // @apply
      state.count += by;
    },
    'Log.Push': (state, { count }) => void state.log.push(count),
    Echo() {},
  },
  reactions: {
    'Count.Add': { note: (effect, ctx) => [{ type: 'Log.Push', count: ctx.state.count }] }, // @note
    Echo: { again: () => [{ type: 'Echo' }] }, // @again
  },
  derives: { double: { run: (state) => ({ value: state.count * 2 }) } },
  invariants: { afloat: (state) => state.count >= 0 }, // @afloat
  schemas: { Add: z.object({ by: z.int().min(1).default(1) }) },
  moves: ({ state }) => [{ type: 'Add', by: state.count % 3 + 1 }, { type: 'Roll' }],
  view: ({ state }) => ({ kind: 'grid', rows: [String(state.count)] }), // @view
});
`;

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Writes the game into a folder with no `node_modules`, and gives its module's path. */
export function writeGame(folder: string, changed: Record<string, string> = {}): string {
  writeFiles(folder, { 'game.ts': GAME, 'parts/rules.ts': RULES, 'parts/step.json': '{ "step": 1 }', ...changed });
  return join(folder, 'game.ts');
}

/** The place of a marked line. */
export function marked(name: string) {
  for (const [file, text] of [
    ['game.ts', GAME],
    ['parts/rules.ts', RULES],
  ]) {
    const line = text.split('\n').findIndex((each) => each.endsWith(`// @${name}`)) + 1;
    if (line > 0) return { file, line };
  }
  throw new Error(`no line is marked ${name}`);
}
