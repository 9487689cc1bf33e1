// Microseconds per command, beside the peers. Each figure comes from a process of its own.
import { createHash } from 'node:crypto';
import { stringify } from '../src/values/encode.ts';
import { milliseconds, percentile, rounded, runNode } from './harness/measure.ts';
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
    ms += milliseconds(() => {
      for (const command of commands) player.dispatch(command);
    });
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
  const median = percentile(rounds, 0.5);
  return { us: (median * 1000) / count, digest: createHash('sha256').update(stringify(states)).digest('hex') };
}

const [only, contender] = process.argv.slice(2);
if (only && contender) console.log(JSON.stringify(measure(only, contender)));
else {
  for (const workload of only ? [only] : Object.keys(workloads)) {
    const results = Object.keys(contenders).map((name) => {
      const { output } = runNode([process.argv[1]!, workload, name]);
      return { name, ...(JSON.parse(output) as ReturnType<typeof measure>) };
    });
    const hand = results[0]!;
    const odd = results.find(({ digest }) => digest !== hand.digest);
    if (odd) throw new Error(`${odd.name} ended ${workload} in another state than the hand-written loop.`);
    const best = Math.min(...results.filter(({ name }) => name in peers).map(({ us }) => us));
    const row = (us: number): object => ({
      'µs a command': rounded(us),
      'time ÷ loop': rounded(us / hand.us),
      'best peer ÷ time': rounded(best / us),
    });
    console.log(`dispatch: ${workload}`);
    console.table(Object.fromEntries(results.map(({ name, us }) => [name, row(us)])));
  }
}
