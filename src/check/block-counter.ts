import { TimedOut } from '../sandbox/sandbox.ts';
import type { Hooks, LiveFrame } from '../stepping/hooks.ts';

/** Code that is known to hang at times is stopped after this many statements, and not after the time limit. */
const MOST_STATEMENTS = 500_000;

/** Adds up what the hooks of a stepping bundle count. A block is one of their sites: a statement, or an arm of `&&`. */
export class BlockCounter {
  /** For each site, how often it has run. */
  readonly totals: Float64Array;
  readonly hooks: Hooks;
  /** How many sites have run at all. */
  reached = 0;

  constructor(hooks: Hooks) {
    this.hooks = hooks;
    // A timeout skips every `finally` beneath it, so an earlier job may have left a watcher.
    hooks.listen(hooks.nobody);
    this.totals = new Float64Array(hooks.counts.fill(0).length);
  }

  /** Visits each site that has run since the last call, and gives how many runs that was in all. */
  collect(visit?: (site: number, count: number) => void): number {
    const { totals } = this;
    const { counts } = this.hooks;
    let sum = 0;
    for (let site = 0; site < counts.length; site++) {
      const count = counts[site]!;
      if (count === 0) continue;
      if (totals[site] === 0) this.reached++;
      totals[site]! += count;
      counts[site] = 0;
      sum += count;
      visit?.(site, count);
    }
    return sum;
  }
}

/** Runs game code, and throws a `TimedOut` with no message if it ran too many statements. `entered` hears of each call. */
export function withStatementLimit<T>(hooks: Hooks, run: () => T, entered?: () => void): T {
  let statements = 0;
  const reached = ({ site }: LiveFrame): void => {
    // From then on every site throws, so no `catch` of the game's can keep it going.
    if (++statements > MOST_STATEMENTS) throw new TimedOut('');
    if (entered && hooks.map.sites[site]!.kind === 'entry') entered();
  };
  const result = hooks.during({ counts: hooks.counts, watched: hooks.everyFunction, watcher: { reached } }, run);
  if (statements > MOST_STATEMENTS) throw new TimedOut('');
  return result;
}
