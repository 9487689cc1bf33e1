// Microseconds per command, beside the peers. Each figure comes from a process of its own.
//   dispatch [WORKLOAD [CONTENDER…]]
import { createHash } from 'node:crypto';
import { stringify } from '../src/values/encode.ts';
import { percentile, rounded, runNode } from './harness/measure.ts';
import { ours, peers, writers, type Contender } from './peers/contenders.ts';
import { workloads, type Episode, type Workload } from './peers/workloads.ts';

// Peers slow down as their history grows, so runs are short.
const COMMANDS = 2000;
const MILLISECONDS = 1500;
const PROCESSES = 3;
const HAND = 'hand-written loop';
const IMMER = 'Immer with patches';

const contenders = { ...ours, ...peers, ...writers };

function play({ game }: Workload, contender: Contender, episodes: Episode[]): { ms: number; states: unknown[] } {
  let ms = 0;
  const states = episodes.map(({ seed, commands }) => {
    const player = contender(game, seed);
    const start = performance.now();
    for (const command of commands) player.dispatch(command);
    player.finish?.();
    ms += performance.now() - start;
    return player.state();
  });
  return { ms, states };
}

function measure(workloadName: string, name: string): { us: number; digest: string } {
  const workload = workloads[workloadName]!;
  const episodes = workload.episodes(COMMANDS);
  const { states } = play(workload, contenders[name]!, episodes);
  const rounds: number[] = [];
  for (const start = performance.now(); rounds.length === 0 || performance.now() - start < MILLISECONDS;) {
    rounds.push(play(workload, contenders[name]!, episodes).ms);
  }
  const median = percentile(rounds, 0.5);
  return { us: (median * 1000) / COMMANDS, digest: createHash('sha256').update(stringify(states)).digest('hex') };
}

function compare(workload: string, names: string[]): void {
  const times = new Map(names.map((name) => [name, Infinity]));
  let expected: string | undefined;
  // In turns, keeping each contender's best, so that a busy moment on the machine is not held against one of them.
  for (let i = 0; i < PROCESSES; i++) {
    for (const name of names) {
      const { output } = runNode([process.argv[1]!, '--measure', workload, name]);
      const { us, digest } = JSON.parse(output) as ReturnType<typeof measure>;
      if (digest !== (expected ??= digest))
        throw new Error(`${name} ended ${workload} in another state than the ${HAND}.`);
      times.set(name, Math.min(times.get(name)!, us));
    }
  }
  const added = (name: string): number => times.get(name)! - times.get(HAND)!;
  const row = (name: string): object => ({
    'µs a command': rounded(times.get(name)!),
    'added to the loop': rounded(added(name)),
    '÷ what Immer adds': rounded(added(name) / added(IMMER)),
  });
  console.log(`dispatch: ${workload}`);
  console.table(Object.fromEntries(names.map((name) => [name, row(name)])));
}

const [first, ...rest] = process.argv.slice(2);
if (first === '--measure') console.log(JSON.stringify(measure(rest[0]!, rest[1]!)));
else {
  const names = rest.length > 0 ? [...new Set([HAND, IMMER, ...rest])] : Object.keys(contenders);
  for (const workload of first ? [first] : Object.keys(workloads)) compare(workload, names);
}
