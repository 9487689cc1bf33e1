import type { InputSource } from '../game-client/input-source.ts';
import { parseSeed } from '../values/seed.ts';
import { formatValue } from '../values/format.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import { fail } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import { append } from './append.ts';
import type { StepRef } from './branch.ts';
import { prepareToPlay } from './fork.ts';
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
  const isBlank = current.history.stepCount === 0 && !current.fixed && current.version === version;
  if (!isBlank) session.current = session.add(`seed ${seed}`, history);
  else {
    Object.assign(current, { revision: current.revision + 1, forkedFrom: undefined, reloaded: undefined });
    session.replaceHistory(current, history);
  }
  if (script) script.sent = 0;
  return { branch: session.current.id, step: 0 };
}

/** Plays after a step of the current branch. Before its last step, or on a run of other code, that starts a new one. */
export async function playAfter(
  session: Session,
  op: Operation,
  after: number | undefined,
  inputs: InputSource,
  name?: string,
): Promise<StepRef> {
  const { client } = session.playing();
  const from = session.current;
  await from.loading;
  const step = after ?? from.history.stepCount;
  // Refuses a step that is not there.
  from.history.positionOf({ step });
  await prepareToPlay(session, op, step, name ?? `from step ${step}`);
  const { id, history } = session.current;
  await append(session, op, client, history, inputs);
  return { branch: id, step: history.stepCount };
}

export function checkedCommand(command: unknown): Tagged {
  if (isTagged(command)) return command;
  return fail('INVALID_COMMAND', `A command is an object with a string "type", not ${formatValue(command)}.`);
}
