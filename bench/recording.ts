// `vera run --out` beside Immer writing its patches, each as a whole process; then the memory that a history holds.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openTrace } from '../src/node/traces/open.ts';
import { stringify } from '../src/values/encode.ts';
import { CLI, heldBytes, runNode } from './harness/measure.ts';
import { scratchFolder } from './harness/scratch.ts';
import { immerPlayer, lineFile, peers } from './peers/contenders.ts';
import { workloads } from './peers/workloads.ts';

const SIZES = { small: [32, 20, 500_000], large: [256, 2000, 200_000] };
// Two of the peers keep a copy of the large map for each command.
const HELD_COMMANDS = 3000;

function writePatches(workload: string, commandsFile: string, out: string): void {
  const { write, finish } = lineFile(out);
  const player = immerPlayer(workloads[workload]!.game, 0, (patches) => write(`${JSON.stringify(patches)}\n`));
  for (const command of JSON.parse(readFileSync(commandsFile, 'utf8'))) player.dispatch(command);
  finish();
  console.log(stringify(player.state()));
}

async function heldBy(make: () => unknown): Promise<number> {
  const before = heldBytes();
  Object.assign(globalThis, { held: await make() });
  const bytes = heldBytes() - before;
  Object.assign(globalThis, { held: undefined });
  return bytes;
}

/** Run in a process of its own, where no other peer's garbage can be collected in the middle. */
function heldByPeer(workload: string, peer: string): Promise<number> {
  const { game, episodes } = workloads[workload]!;
  const [player, { commands }] = [peers[peer]!(game, 0), episodes(HELD_COMMANDS)[0]!];
  return heldBy(() => (commands.forEach((command) => player.dispatch(command)), [player, commands]));
}

async function compare(name: string, [width, entities, count]: number[], folder: string): Promise<void> {
  const { episodes } = workloads[name]!;
  const { commands } = episodes(count!)[0]!;
  const [module, list, trace, patches] = ['game.ts', 'list.json', 'trace.jsonl', 'patches.jsonl'].map((file) =>
    join(folder, name + file),
  );
  const arena = JSON.stringify(resolve('bench/peers/arena.ts'));
  writeFileSync(module!, `import { createArena } from ${arena}; export default createArena(${width}, ${entities});`);
  writeFileSync(list!, JSON.stringify(commands));

  const ours = runNode([CLI, 'run', module!, '--commands', list!, '--out', trace!]);
  const immer = runNode([process.argv[1]!, name, list!, patches!]);
  if (runNode([CLI, 'state', trace!, '--json']).output !== immer.output) throw new Error('The end states differ.');
  const ratio = (immer.ms / ours.ms).toFixed(2);
  console.log(
    `run --out, ${name}, ${count} commands: ${ours.ms.toFixed(0)} ms; Immer ${immer.ms.toFixed(0)} ms; ${ratio}×`,
  );

  let effects = 0;
  const open = await heldBy(async () => {
    const { history, loaded } = await openTrace(trace!);
    await loaded;
    effects = history.effectCount;
    return history;
  });
  const held: Record<string, number> = { 'vera-kit, an open trace': Math.round(open / effects) };
  for (const peer of Object.keys(peers)) {
    const bytes = Number(runNode(['--expose-gc', process.argv[1]!, name, peer]).output);
    held[peer] = Math.round(bytes / ((HELD_COMMANDS * effects) / count!));
  }
  console.log(`bytes held per effect, ${name}:`, held);
}

const [workload, list, out] = process.argv.slice(2);
if (workload && list && out) writePatches(workload, list, out);
else if (workload && list) console.log(await heldByPeer(workload, list));
else {
  const folder = scratchFolder();
  for (const [name, size] of Object.entries(SIZES)) await compare(name, size, folder);
}
