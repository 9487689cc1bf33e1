// Microseconds per command, beside the peers. Each figure comes from a process of its own.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { stringify } from '../src/values/encode.ts';
import { peers, unrecorded, type Contender } from './peers/contenders.ts';
import { workloads, type Episode, type Workload } from './peers/workloads.ts';

// Peers slow down as their history grows, so they get short runs. Ours are long enough to pay for snapshots.
const SHORT = 2000;
const LONG = 100_000;
const MILLISECONDS = 1500;

const contenders = { ...unrecorded, ...peers };

function play({ game }: Workload, contender: Contender, episodes: Episode[]): { ms: number; states: unknown[] } {
  let ms = 0;
  const states = episodes.map(({ seed, commands }) => {
    const player = contender(game, seed);
    const start = performance.now();
    for (const command of commands) player.dispatch(command);
    ms += performance.now() - start;
    return player.state();
  });
  return { ms, states };
}

function measure(workloadName: string, name: string): { us: number; digest: string } {
  const workload = workloads[workloadName]!;
  const { states } = play(workload, contenders[name]!, workload.episodes(SHORT));
  const count = name in unrecorded && workload.game.name === 'arena' ? LONG : SHORT;
  const episodes = workload.episodes(count);
  const rounds: number[] = [];
  for (const start = performance.now(); rounds.length === 0 || performance.now() - start < MILLISECONDS;) {
    rounds.push(play(workload, contenders[name]!, episodes).ms);
  }
  const median = rounds.sort((a, b) => a - b)[rounds.length >> 1]!;
  return { us: (median * 1000) / count, digest: createHash('sha256').update(stringify(states)).digest('hex') };
}

const [only, contender] = process.argv.slice(2);
if (only && contender) console.log(JSON.stringify(measure(only, contender)));
else {
  for (const workload of only ? [only] : Object.keys(workloads)) {
    const env = { ...process.env, NODE_ENV: 'production' };
    const results = Object.keys(contenders).map((name) => {
      const output = execFileSync(process.execPath, [process.argv[1]!, workload, name], { encoding: 'utf8', env });
      return { name, ...(JSON.parse(output) as ReturnType<typeof measure>) };
    });
    const hand = results[0]!;
    const odd = results.find(({ digest }) => digest !== hand.digest);
    if (odd) throw new Error(`${odd.name} ended ${workload} in another state than the hand-written loop.`);
    const best = Math.min(...results.filter(({ name }) => name in peers).map(({ us }) => us));
    const round = (value: number): number => Number(value.toPrecision(3));
    const row = (us: number): object => ({
      'µs a command': round(us),
      'time ÷ loop': round(us / hand.us),
      'best peer ÷ time': round(best / us),
    });
    console.log(`dispatch: ${workload}`);
    console.table(Object.fromEntries(results.map(({ name, us }) => [name, row(us)])));
  }
}
