import type { InputSource } from '../game-client/input-source.ts';
import { isFatal } from '../game-client/protocol.ts';
import { parseSeed } from '../values/seed.ts';
import type { GameClient } from '../game-client/game-client.ts';
import type { History } from '../history/history.ts';
import { formatValue } from '../values/format.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import { fail } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import type { StepRef } from './branch.ts';
import type { Session } from './session.ts';
import { beginAgain } from './start.ts';

/** Runs a command after the step `after`, by default the last. One that fails or is rejected is still a step. */
export function send(session: Session, op: Operation, command: Tagged, after?: number): Promise<StepRef> {
  const input = { command: checkedCommand(command) };
  return playAfter(session, op, after, { count: 1, inputAt: () => input });
}

/** Sends the script's next commands, and stops at a failure. */
export function sendScript(session: Session, op: Operation, most: number, after?: number): Promise<StepRef> {
  const script = session.script ?? fail('BAD_INPUT', 'No script is loaded.');
  const first = script.sent;
  const count = Math.min(most, script.commands.length - first);
  if (!(count > 0)) fail('BAD_INPUT', 'The script has no more commands. Restart to go through it again.');
  return playAfter(session, op, after, {
    count,
    inputAt: (index) => ({ command: script.commands[first + index]! }),
    stop(done, error) {
      script.sent = first + done;
      return error !== undefined;
    },
  });
}

/** Starts again from the same options or save, on a new branch, which keeps the run so far. A branch with no steps is replaced. */
export async function restart(session: Session, _op: Operation, seedText: string): Promise<StepRef> {
  const seed = parseSeed(seedText);
  const { client, version } = session.playing();
  const { current, script } = session;
  const history = await beginAgain(session, client, current.history.header, seed);
  if (current.history.stepCount > 0 || current.feed) session.current = session.add(`seed ${seed}`, history);
  else {
    Object.assign(current, { revision: current.revision + 1, version, forkedFrom: undefined, reloaded: undefined });
    session.replaceHistory(current, history);
  }
  if (script) script.sent = 0;
  return { branch: session.current.id, step: 0 };
}

/** Plays inputs at the end of a history, and gives how many. Each batch of steps is stored before anyone hears of it. */
export function append(
  session: Session,
  op: Operation,
  client: GameClient,
  history: History,
  inputs: InputSource,
): Promise<number> {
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

/** Plays after a step of the current branch. Before its last step, or on a record of other code, that starts a new one. */
export async function playAfter(
  session: Session,
  op: Operation,
  after: number | undefined,
  inputs: InputSource,
  name?: string,
): Promise<StepRef> {
  const { client, version } = session.playing();
  const from = session.current;
  await from.loading;
  const step = after ?? from.history.stepCount;
  // Refuses a step that is not there.
  from.history.positionOf({ step });
  const branches = step < from.history.stepCount || from.version !== version;
  if (branches || !session.store.owns(from.history)) {
    const fork = await session.store.fork(from.history, step, op);
    session.hangs.set(fork, new Map([...(session.hangs.get(from.history) ?? [])].filter(([at]) => at <= step)));
    // The engine may have to read the old history on its way. If it cannot follow, it is sent the state later.
    await client.follow(from.history, fork).catch(() => {});
    const forkedFrom = { branch: from.id, step };
    if (branches) session.current = session.add(name ?? `from step ${step}`, fork, { forkedFrom });
    else session.replaceHistory(from, fork);
  }
  const { id, history } = session.current;
  await append(session, op, client, history, inputs);
  return { branch: id, step: history.stepCount };
}

export function checkedCommand(command: unknown): Tagged {
  if (isTagged(command)) return command;
  return fail('INVALID_COMMAND', `A command is an object with a string "type", not ${formatValue(command)}.`);
}
