import { audit, type Audit } from '../check/audit.ts';
import { Tally } from '../check/wiring.ts';
import type { History } from '../history/history.ts';
import { finishInSlices, type Task } from '../history/task.ts';
import type { BranchId } from './branch.ts';
import type { Session } from './session.ts';

const tallies = new WeakMap<History, { tally: Tally; counted: number }>();

/** What a branch's steps reach. With the game at hand, it also has the parts that they do not. Derives leave no step. */
export async function wiring(session: Session, id: BranchId): Promise<Audit> {
  const { history } = session.branch(id);
  const seen = (await finishInSlices(tallyOf(history))).wiring();
  // An imported trace has no changes to tell a working effect from an idle one.
  if (history.header.imported) for (const part of seen.parts) if (part.kind === 'effect') part.useful = part.count;
  const client = session.game?.client;
  // This fails where the game's `intended` is at fault, which running the check will say.
  const declared = await client?.withProcess(({ call }) => call.declared()).catch(() => undefined);
  return audit(seen, declared && { ...declared, parts: { ...declared.parts, derive: [] } });
}

/** Counts only the steps that have been added since the last time. */
function* tallyOf(history: History): Task<Tally> {
  const soFar = tallies.get(history) ?? { tally: new Tally(), counted: 0 };
  tallies.set(history, soFar);
  while (soFar.counted < history.stepCount)
    yield void soFar.tally.add(history.step(soFar.counted + 1), 0, ++soFar.counted);
  return soFar.tally;
}
