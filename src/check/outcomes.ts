import { formatValue } from '../values/format.ts';

/** How many plays ended with one outcome. It is `null` for those that were still open. */
export interface OutcomeCount {
  outcome: unknown;
  /** Random games. */
  games: number;
  /** Plays of the search, which seeks out what is rare, and so says nothing of the odds. */
  searched: number;
}

// An outcome that holds a score can differ in every game.
const MOST_OUTCOMES = 1000;

export class OutcomeTally {
  private readonly counts = new Map<string, OutcomeCount>();

  add({ outcome, games, searched }: OutcomeCount): void {
    const key = formatValue(outcome, Infinity);
    if (!this.counts.has(key) && this.counts.size < MOST_OUTCOMES)
      this.counts.set(key, { outcome, games: 0, searched: 0 });
    const count = this.counts.get(key);
    if (count) Object.assign(count, { games: count.games + games, searched: count.searched + searched });
  }

  /** The commonest comes first. */
  list(): OutcomeCount[] {
    return [...this.counts.values()].sort((a, b) => b.games - a.games || b.searched - a.searched);
  }
}
