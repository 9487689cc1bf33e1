// Each question of the command line as a whole process, on a short and a long trace of the dungeon.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, percentile, rounded, runNode } from './harness/measure.ts';
import { scratchFolder } from './harness/scratch.ts';

const GAME = 'fixtures/games/dungeon/game.ts';
const RUNS = 3;
const folder = scratchFolder();
process.env.VERA_HOME = join(folder, 'home');
const line =
  1 +
  readFileSync('fixtures/games/dungeon/combat.ts', 'utf8')
    .split('\n')
    .findIndex((text) => text.includes('victim.hp ='));

const rows: Record<string, Record<string, number>> = {};
for (const commands of [100, 10_000]) {
  const trace = join(folder, `${commands}.vera.jsonl`);
  const [withGame, last] = [
    ['--game', GAME],
    ['--step', `${commands}`],
  ];
  const questions = {
    'run --random --out': ['run', GAME, '--random', `${commands}`, '--out', trace],
    state: ['state', trace, 'player.hp'],
    why: ['why', trace, 'player.hp'],
    'show --step': ['show', trace, ...last],
    diff: ['diff', trace, trace],
    replay: ['replay', trace, ...withGame],
    'ask view': ['ask', trace, 'view', ...withGame],
    'ask lines': ['ask', trace, 'lines', ...withGame, ...last],
    'ask hits': ['ask', trace, 'hits', `fixtures/games/dungeon/combat.ts:${line}`, ...withGame, '--eval', 'amount'],
    export: ['export', trace, '--out', join(folder, 'run.html')],
    'export --game': ['export', trace, '--out', join(folder, 'run.html'), ...withGame],
  };
  for (const [name, args] of Object.entries(questions)) {
    const times = Array.from({ length: RUNS }, () => runNode([CLI, ...args]).ms / 1000);
    (rows[name] ??= {})[`${commands} commands`] = rounded(percentile(times, 0.5));
  }
  console.log(`${commands} commands: ${rounded(statSync(trace).size / 1e6)} MB`);
}
console.log(`seconds; Node alone takes ${rounded(runNode(['-e', '0']).ms / 1000)}`);
console.table(rows);
