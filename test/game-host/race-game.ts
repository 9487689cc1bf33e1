import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, scratch } from '../cli/vera.ts';
import { writeFiles } from './faulty-game.ts';

/** A race to `options.goal`, with an outcome, and reactions that return only a cue or only a follow-up. */
export const RACE = `export default {
  name: 'race',
  setup: (rng, options) => ({ at: 0, goal: options?.goal ?? 100, cheers: 0, rolls: [] }),
  rules: {
    Step: () => ({ effects: [{ type: 'Race.Move', by: 1 }] }),
    Roll: (command, ctx, rng) => ({ effects: [{ type: 'Race.Note', roll: rng.int(1, 1e6) }] }),
    Cheer: () => ({ effects: [{ type: 'Crowd.Cheer' }] }),
  },
  apply: {
    'Race.Move': (state, { by }) => void (state.at += by),
    'Race.Note': (state, { roll }) => void state.rolls.push(roll),
    'Crowd.Cheer': (state) => void state.cheers++,
  },
  reactions: {
    'Race.*': { excite: ({ type }) => ({ commands: type === 'Race.Move' ? [{ type: 'Cheer' }] : [] }) },
    'Crowd.*': { roar: () => ({ presentation: [{ type: 'Roar' }] }) },
  },
  invariants: { lucky: ({ at, goal }) => at !== 3 || goal !== 13 },
  moves: ({ state }) => (state.at < state.goal ? [{ type: 'Step' }, { type: 'Roll' }] : []),
  outcome: ({ at, goal }) => (at >= goal ? { winner: 'hare', at } : null),
};`;

/** A folder with the game as `game.mjs`. */
export function raceFolder(files: Record<string, string> = {}): string {
  const folder = scratch();
  writeFiles(folder, { 'game.mjs': RACE, ...files });
  return folder;
}

/** Runs a player's program there, which has `game`, `createEngine`, `record` and `writeFileSync`. Gives what it prints. */
export function playIn(folder: string, program: string): string {
  const dist = (name: string) => JSON.stringify(pathToFileURL(join(ROOT, 'dist', name)));
  const imports = `import { writeFileSync } from 'node:fs'; import game from './game.mjs';
    import { createEngine } from ${dist('index.js')}; import { record } from ${dist('record.js')};`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', imports + program], { cwd: folder }).toString();
}

/** Writes `player.save`, one step and one roll into a race. Gives the roll that comes next. */
export function saveIn(folder: string, goal: number): number {
  const program = `const engine = createEngine(game, { seed: 77, options: { goal: ${goal} } });
    engine.dispatch({ type: 'Step' }); engine.dispatch({ type: 'Roll' });
    writeFileSync('player.save', engine.save());
    engine.dispatch({ type: 'Roll' }); console.log(JSON.stringify(engine.state.rolls[1]));`;
  return Number(playIn(folder, program));
}

/** Writes `undo.vera.jsonl`: 1 Step, 2 Roll, 3 Step, 4 undo to after step 1, 5 Roll, 6 redo to after step 3, 7 Roll. */
export function undoTraceIn(folder: string): void {
  playIn(
    folder,
    `const engine = createEngine(game, { seed: 5, options: { goal: 9 } });
    const recording = record(engine);
    const send = (type) => engine.dispatch({ type });
    send('Step');
    const early = engine.checkpoint();
    send('Roll'); send('Step');
    const late = engine.checkpoint();
    engine.restore(early); send('Roll'); engine.restore(late); send('Roll');
    writeFileSync('undo.vera.jsonl', recording.text());`,
  );
}
