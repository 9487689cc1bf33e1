// Awkward games through the library and the command line. npm run bench -- shapes [PART OF A NAME]
import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createEngine, createRng } from 'vera-kit';
import { watchEngine } from '../src/record/watch.ts';
import { CLI, milliseconds, rounded } from './harness/measure.ts';
import { scratchFolder } from './harness/scratch.ts';
import { createLoop } from './peers/loop.ts';
import { shapes } from './shapes/games.ts';

const folder = scratchFolder();
const [module, script, trace] = ['game.ts', 'commands.json', 'trace.vera.jsonl'].map((name) => join(folder, name));
const library: Record<string, object> = {};
const commandLine: Record<string, object> = {};

for (const [name, { game, commands: count, path }] of Object.entries(shapes)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const rng = createRng(1);
  const commands = Array.from({ length: count }, () => ({ type: 'Go', n: rng.int(1, 1e9) }));
  const each = (dispatch: (command: (typeof commands)[number]) => unknown): number =>
    rounded((milliseconds(() => commands.forEach((command) => dispatch(command))) * 1000) / count);
  const [state, loop] = [game.setup(rng), createLoop(game, rng)];
  const recorded = createEngine(game, { checked: true });
  watchEngine(recorded, () => {});
  library[name] = {
    loop: each((command) => loop.run(state, command)),
    default: each(createEngine(game).dispatch),
    checked: each(createEngine(game, { checked: true }).dispatch),
    recorded: each(recorded.dispatch),
  };

  const source = JSON.stringify(resolve('bench/shapes/games.ts'));
  writeFileSync(module!, `import { shapes } from ${source}; export default shapes[${JSON.stringify(name)}].game;`);
  writeFileSync(script!, JSON.stringify(commands));
  const vera = (...args: string[]): number =>
    Math.round(milliseconds(() => execFileSync(process.execPath, [CLI, ...args], { stdio: 'ignore' })));
  commandLine[name] = {
    commands: count,
    run: vera('run', module!, '--commands', script!, '--out', trace!),
    MB: Math.round(statSync(trace!).size / 1e6),
    show: vera('show', trace!),
    state: vera('state', trace!, '--json'),
    why: vera('why', trace!, path),
    diff: vera('diff', trace!, trace!),
    replay: vera('replay', trace!, '--game', module!),
  };
}
console.log('library, µs a command');
console.table(library);
console.log('command line, ms');
console.table(commandLine);
