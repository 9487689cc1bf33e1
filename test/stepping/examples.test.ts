import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codeFile, stepLines } from '../../src/game-client/line-queries.ts';
import { formatPath, MISSING, valueAt } from '../../src/values/path.ts';
import { jsonLines, ROOT } from '../cli/vera.ts';
import { playGame } from './open-game.ts';

// The history is the oracle: it knows the state at each moment from the trace alone.
test.each(['cards', 'dungeon', 'chess'])(
  'in the tour of %s, every effect and change has its line, and every path holds its value',
  async (name) => {
    const folder = join(ROOT, 'fixtures/games', name);
    const commands = jsonLines(
      readFileSync(join(folder, 'tour.commands.jsonl'), 'utf8').replace(/^\s*(#|\/\/).*/gm, ''),
    );
    const { stepper, history } = await playGame(join(folder, 'game.ts'), commands.slice(0, name === 'chess' ? 8 : 45));
    const textAt = async ({ file, line }) => (await codeFile(stepper, file)).text.split('\n')[line - 1];
    let paths = 0;
    for (let step = 1; step <= history.stepCount; step++) {
      const calls = await stepLines(stepper, history, step);
      const { effects } = history.step(step);
      const made = calls.flatMap((call) => call.made);
      expect(made).toHaveLength(effects.length);
      for (const each of made) expect(await textAt(each)).toMatch(/\{/);
      const wrote = calls.flatMap((call) => call.wrote);
      expect(wrote.map(({ path }) => path)).toEqual(effects.flatMap(({ changes }) => changes.map(({ path }) => path)));
      for (const call of calls.filter(({ kind }) => kind !== 'apply')) {
        const shown = call.stops.flatMap(({ notes }) => notes.flatMap((note) => note.value ?? []));
        for (const each of [...shown, ...call.frames.flatMap(({ args }) => args)].slice(0, 300)) {
          if (each.place?.from !== 'state' || !('value' in each)) continue;
          const { at, path } = each.place;
          const [holder, held] = [path.slice(0, -1), path].map((part) => valueAt(history.stateAt(at), part));
          if (holder instanceof Set && typeof each.value === 'boolean') expect(held !== MISSING).toBe(each.value);
          else expect(held === MISSING ? undefined : held, formatPath(path)).toEqual(each.value);
          paths++;
        }
      }
    }
    expect(paths).toBeGreaterThan(100);
  },
  120_000,
);
