// `vera test --mutate` beside one plain run of the same suite: npm run bench -- mutate [ROUNDS [GAME]]
// Processor time is read from /proc, so this needs Linux.
import { pathToFileURL } from 'node:url';
import { CLI, percentile, rounded, runNode } from './harness/measure.ts';
import { scratchFolder, writeIn } from './harness/scratch.ts';

const [rounds = '5', only] = process.argv.slice(2);

// As `vera` exits, this prints the time used by it and by its children, whether they have been waited for or not.
const METER = `import { readFileSync, writeSync } from 'node:fs';
const read = (pid, file) => readFileSync(\`/proc/\${pid}/\${file}\`, 'utf8');
const ticks = (pid) => read(pid, 'stat').split(') ')[1].split(' ').slice(11, 15).reduce((sum, n) => sum + +n, 0);
process.on('exit', () => {
  const children = read(process.pid, \`task/\${process.pid}/children\`).split(' ').filter(Boolean);
  writeSync(1, \`\${[process.pid, ...children].reduce((sum, pid) => sum + ticks(pid), 0) / 100}\\n\`);
});`;
const meter = pathToFileURL(writeIn(scratchFolder(), 'meter.mjs', METER)).href;

function measure(game: string, ...flags: string[]): { clock: number; processor: number; mutants: number } {
  const { ms, output } = runNode(['--import', meter, CLI, 'test', `fixtures/games/${game}`, '--json', ...flags]);
  const [report, seconds] = output.split('\n');
  const { caught = 0, harmless = 0 } = JSON.parse(report!).mutants ?? {};
  return { clock: ms / 1000, processor: Number(seconds), mutants: caught + harmless };
}

const rows: Record<string, object> = {};
for (const game of only ? [only] : ['dungeon', 'cards', 'chess']) {
  const pairs = Array.from({ length: Number(rounds) }, () => [measure(game), measure(game, '--mutate')] as const);
  for (const by of ['clock', 'processor'] as const) {
    const [plain, mutated] = [0, 1].map((side) =>
      percentile(
        pairs.map((pair) => pair[side]![by]),
        0.5,
      ),
    );
    rows[`${game}, ${by}`] = {
      mutants: pairs[0]![1].mutants,
      plain: rounded(plain!),
      '--mutate': rounded(mutated!),
      ratio: rounded(mutated! / plain!),
    };
  }
}
console.log('seconds');
console.table(rows);
