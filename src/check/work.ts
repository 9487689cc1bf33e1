import type { SearchPlan } from './search/search.ts';

/**
 * What things cost, in about the time that one statement of a game takes. A budget is an amount of this work and never
 * of time, so a search does the same on a slow or busy machine, and a game with heavy rules gets fewer commands.
 */
export const WORK = {
  command: 600,
  /** An effect, or a call of a rule or reaction. */
  effect: 150,
  offer: 20,
  failure: 10_000,
  stall: 1_000_000,
  change: 250,
  restoredChange: 40,
  engine: 10_000,
  /** For the size of the state, which a new engine copies. */
  savedCharacter: 20,
};

const USUAL_WORK = 600_000_000;
/** Several times what the usual work takes. */
const USUAL_SECONDS = 30;

/** `amount` is a multiple of the usual search. */
export function searchBudget(amount: number): Pick<SearchPlan, 'work' | 'mostSeconds'> {
  return { work: amount * USUAL_WORK, mostSeconds: Math.max(1, amount) * USUAL_SECONDS };
}

/** What to tell the user of a search that had spent this share of its budget when its time was up. */
export function outOfTime(share: number): string {
  return `A search ran out of time after ${Math.floor(100 * share)}% of its work, so a faster machine may find more. Raise --search.`;
}
