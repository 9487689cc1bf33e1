import { isIndex } from '../values/path.ts';
import { fail } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import type { BranchId, StepRef } from './branch.ts';
import { assertCurrent, playAfter } from './play.ts';
import type { Session } from './session.ts';

const MOST_MOVES = 1_000_000;

/** Why random play cannot go on. */
type RandomEnd = 'failure' | 'outcome' | 'no moves';

/**
 * Plays random moves after the step `after`, by default the last. They follow from the branch's seed, and from the start
 * they are those of `vera run --random`. A failure or an outcome ends them early.
 */
export async function playRandom(
  session: Session,
  op: Operation,
  count: number,
  after?: number,
  on?: BranchId,
): Promise<StepRef & { played: number; end: RandomEnd | undefined }> {
  assertCurrent(session, on);
  if (!isIndex(count - 1, MOST_MOVES)) fail('BAD_INPUT', 'Give a whole number of moves from 1 to 1,000,000.');
  const { outline, queries } = session.playing().client;
  if (!outline.hasMoves) fail('BAD_INPUT', 'Random play picks from the game\'s "moves", and it has none. Add "moves".');
  const endAt = async (step: number): Promise<RandomEnd | undefined> => {
    const { history } = session.current;
    if (outline.hasOutcome && (await queries.ask(history, { step }, 'outcome')) !== null) return 'outcome';
    return (await queries.ask(history, { step }, 'moves', 0)).moveCount === 0 ? 'no moves' : undefined;
  };

  await session.current.loading;
  const start = after ?? session.current.history.stepCount;
  // Asked first, as playing from the past would start a branch and then add nothing to it.
  const over = await endAt(start);
  if (over) return { branch: session.current.id, step: start, played: 0, end: over };
  let failed = false;
  const last = await playAfter(session, op, start, { count, stop: (_done, error) => (failed = error !== undefined) });
  const played = last.step - start;
  return { ...last, played, end: failed ? 'failure' : played < count ? await endAt(last.step) : undefined };
}
