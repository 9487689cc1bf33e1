// New steps may follow only steps that the running code gives too, or the run would be one that no version of the game
// produces. So steps of other or unknown code are played again before anything is added to them.
import type { History } from '../history/history.ts';
import type { Operation } from './activity.ts';
import type { Branch } from './branch.ts';
import { isConfirmed, noteConfirmed } from './confirm.ts';
import { firstDifferingStep, replay } from './replay.ts';
import type { Session } from './session.ts';

/** Makes the current branch one of the running code that ends at `step`. If that takes a new branch, it gets `name`. With `apart` it always does. */
export async function prepareToPlay(
  session: Session,
  op: Operation,
  step: number,
  name: string,
  apart = false,
): Promise<void> {
  const { client, version } = session.playing();
  const from = session.current;
  const goesOn = !apart && step === from.history.stepCount && !from.fixed && from.origin.kind !== 'scenario';
  // A scenario's steps hold what it expected, which is no part of a run that goes on from them.
  const isSame =
    from.origin.kind !== 'scenario' && (from.version === version || (await isConfirmed(session, op, step)));
  if (goesOn && isSame && session.store.owns(from.history)) {
    if (from.version === version) return;
    from.version = version;
    return session.store.record(session);
  }

  const history = isSame ? await copy(session, op, from, step) : await replay(session, op, client, from, step);
  const differsAt = isSame ? undefined : firstDifferingStep(from.history, history, true);
  if (!isSame && differsAt === undefined) noteConfirmed(from.history, version, step);

  if (goesOn && differsAt === undefined) {
    from.version = version;
    return session.replaceHistory(from, history);
  }
  session.current = session.add(name, history, {
    origin: { kind: 'fork' },
    forkedFrom: { branch: from.id, step },
    reloaded: differsAt === undefined ? undefined : { old: from.id, firstDifference: differsAt },
  });
  session.store.record(session);
}

async function copy(session: Session, op: Operation, { history }: Branch, steps: number): Promise<History> {
  const fork = await session.store.fork(history, steps, op);
  session.hangs.set(fork, new Map([...(session.hangs.get(history) ?? [])].filter(([at]) => at <= steps)));
  const { client } = session.playing();
  // The engine may have to read the old history on its way. If it cannot follow, it is sent the state later.
  await client.follow(history, fork).catch(() => {});
  return fork;
}
