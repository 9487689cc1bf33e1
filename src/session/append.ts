import type { GameClient } from '../game-client/game-client.ts';
import type { InputSource } from '../game-client/input-source.ts';
import { isFatal } from '../game-client/protocol.ts';
import type { History } from '../history/history.ts';
import type { Operation } from './activity.ts';
import { notePlaying } from './printing.ts';
import type { Session } from './session.ts';

/** Plays inputs at the end of a history, and gives how many. Each batch of steps is stored before anyone hears of it. */
export function append(
  session: Session,
  op: Operation,
  client: GameClient,
  history: History,
  inputs: InputSource,
): Promise<number> {
  notePlaying(session, history);
  return client.appendSteps(history, {
    ...inputs,
    signal: op.signal,
    stop(done, error) {
      const stop = inputs.stop?.(done, error) ?? false;
      if (isFatal(error))
        session.hangs.set(history, new Map(session.hangs.get(history)).set(history.stepCount, error!));
      op.report(done / inputs.count);
      session.store.flush(history);
      return stop;
    },
  });
}
