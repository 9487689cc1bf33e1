import type { InputSource } from '../game-client/input-source.ts';
import { parseSeed } from '../values/seed.ts';
import { formatValue } from '../values/format.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import { fail } from '../values/user-error.ts';
import type { Operation } from './activity.ts';
import { append } from './append.ts';
import type { Branch, BranchId, StepRef } from './branch.ts';
import { inheritOrigins, newOrigins, spliced, upTo, type Splice } from './origins.ts';
import { noteScripted, scriptPosition } from './script.ts';
import { prepareToPlay } from './fork.ts';
import type { Session } from './session.ts';
import { beginAgain } from './start.ts';

interface PlayOptions {
  /** For the new branch, if there is one. */
  name?: string;
  /** Start a branch even after the last step. */
  apart?: boolean;
  /** Where the inputs are the branch's own later steps, played again. */
  splice?: Splice;
  /** Where the inputs are the script's: the index of the first. */
  scriptFrom?: number;
}

/** Runs a command after the step `after`, by default the last. One that fails or is rejected is still a step. */
export function send(
  session: Session,
  op: Operation,
  command: Tagged,
  after?: number,
  on?: BranchId,
): Promise<StepRef> {
  assertCurrent(session, on);
  const input = { command: checkedCommand(command) };
  return playAfter(session, op, after, { count: 1, inputAt: () => input });
}

/** As `send` for several commands, up to the first that fails. With none, it only goes back to the step `after`. */
export function sendAll(session: Session, op: Operation, commands: Tagged[], after?: number): Promise<StepRef> {
  return playAfter(session, op, after, untilFailure(commands.map(checkedCommand)));
}

export function untilFailure(commands: Tagged[]): InputSource {
  return {
    count: commands.length,
    inputAt: (index) => ({ command: commands[index]! }),
    stop: (_done, error) => error !== undefined,
  };
}

/** Sends the script's next commands, and stops at a failure. */
export function sendScript(
  session: Session,
  op: Operation,
  most: number,
  after?: number,
  on?: BranchId,
): Promise<StepRef> {
  assertCurrent(session, on);
  const { commands } = session.script ?? fail('BAD_INPUT', 'No script is loaded.');
  const first = scriptPosition(commands, session.current, after).sent;
  const count = Math.min(most, commands.length - first);
  if (!(count > 0))
    fail('BAD_INPUT', 'The script has no more commands. Go back to an earlier step, or restart, to send them again.');
  return playAfter(session, op, after, untilFailure(commands.slice(first, first + count)), { scriptFrom: first });
}

/** Starts again from the same options or save, on a new branch, which keeps the run so far. A branch with no steps is replaced. */
export async function restart(session: Session, _op: Operation, seedText: string): Promise<StepRef> {
  const seed = parseSeed(seedText);
  const { client, version } = session.playing();
  const { current } = session;
  const history = await beginAgain(session, client, current.history.header, seed);
  const isBlank = current.history.stepCount === 0 && !current.fixed && current.version === version;
  if (!isBlank) session.current = session.add(`seed ${seed}`, history);
  else {
    Object.assign(current, { revision: current.revision + 1, forkedFrom: undefined, reloaded: undefined });
    Object.assign(current, { origins: newOrigins(), scripted: undefined });
    session.replaceHistory(current, history);
  }
  return { branch: session.current.id, step: 0 };
}

/** Plays after a step of the current branch. Before its last step, or on a run of other code, that starts a new one. */
export async function playAfter(
  session: Session,
  op: Operation,
  after: number | undefined,
  inputs: InputSource,
  { name, apart, splice, scriptFrom }: PlayOptions = {},
): Promise<StepRef> {
  const { client } = session.playing();
  const from = session.current;
  await from.loading;
  const step = after ?? from.history.stepCount;
  // Refuses a step that is not there.
  from.history.positionOf({ step });
  await prepareToPlay(session, op, step, name ?? `from step ${step}`, apart);
  const branch = session.current;
  const { id, history } = branch;
  noteSources(branch, from, splice ?? { kept: step, added: 0, resumed: Infinity });
  if (scriptFrom !== undefined) noteScripted(branch, scriptFrom, inputs.count);
  // Before the steps, so that a recovery never finds steps that it knows nothing of.
  if (branch !== from || scriptFrom !== undefined) session.store.record(session);
  await append(session, op, client, history, inputs);
  return { branch: id, step: history.stepCount };
}

/** Notes where the steps that `branch` has, and is about to get, come from. */
function noteSources(branch: Branch, from: Branch, splice: Splice): void {
  const { origins, scripted, history } = from;
  branch.origins =
    branch === from ? { ...origins, inherited: upTo(origins.inherited, splice.kept) } : inheritOrigins(from, splice);
  branch.scripted = scripted && spliced(upTo(scripted, history.stepCount), splice);
}

/** A step's number means nothing on another branch, and an action may wait its turn behind one that changes the branch. */
export function assertCurrent({ current }: Session, id: BranchId | undefined): void {
  if (id !== undefined && id !== current.id)
    fail('BAD_INPUT', `Nothing was done, as the branch "${current.name}" was selected in the meantime.`);
}

export function checkedCommand(command: unknown): Tagged {
  if (isTagged(command)) return command;
  return fail('INVALID_COMMAND', `A command is an object with a string "type", not ${formatValue(command)}.`);
}
