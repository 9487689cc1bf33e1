import { VeraError } from '../core/errors.ts';
import { checkForced } from '../core/rng.ts';
import { followToEndOfStep } from '../history/follow-in-step.ts';
import type { History } from '../history/history.ts';
import { explainMissing } from '../values/missing-path.ts';
import { replayOf } from '../game-client/input-source.ts';
import { fail, UserError } from '../values/user-error.ts';
import { meantFor } from '../sandbox/forcing.ts';
import type { StepInput } from '../sandbox/replay.ts';
import { drawsOf } from '../trace/forced-rolls.ts';
import type { Step } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { equal } from '../values/equal.ts';
import { isObject } from '../values/kind.ts';
import { childAt, formatPath, MISSING, valueAt, type Path } from '../values/path.ts';
import { counted } from '../values/plural.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Operation } from './activity.ts';
import type { BranchId, StepRef } from './branch.ts';
import { assertCurrent, checkedCommand, playAfter } from './play.ts';
import { editFinder } from './replay.ts';
import type { Session } from './session.ts';

/** A change to the past. With `branch`, it is refused unless that is still the current one. */
export type Revision = { branch?: BranchId } & (
  | { kind: 'skip'; step: number }
  | { kind: 'command'; step: number; command: Tagged }
  /** `rolls` holds a result for each draw of the step, in order; `null` leaves a draw as it is, forced or not. */
  | { kind: 'rolls'; step: number; rolls: unknown[] }
  /** The draw with the index `roll` is left to the generator again. Others stay as they are. */
  | { kind: 'unforce'; step: number; roll: number }
  /**
   * An edit step is put after `step`. At the end of a branch it is only added, and no branch is made. With `effect`,
   * `path` is a place in the state after that effect, and is followed to the end of the step.
   */
  | { kind: 'value'; step: number; effect?: number | undefined; path: Path; value: unknown }
);

/** Changes the past, and recomputes the steps after it on a new branch. */
export async function revise(session: Session, op: Operation, revision: Revision): Promise<StepRef> {
  assertCurrent(session, revision.branch);
  await session.current.loading;
  const { history } = session.current;
  const { step } = revision;
  const unchanged = revision.kind === 'value' ? step : step - 1;
  const first = revisedInputs(history, revision);
  const mark = unchanged < step ? history.step(step).mark : undefined;
  const replay = replayOf(history, step, { first, mark, findEdit: editFinder(session, session.current) });
  // A changed command, or one with forced rolls, is still the same step.
  const kept = revision.kind === 'skip' ? unchanged : step;
  const splice = { kept, added: revision.kind === 'value' ? 1 : 0, resumed: step };
  const { branch } = await playAfter(session, op, unchanged, replay, { name: branchName(revision, first[0]), splice });
  const left = unchanged + replay.count - session.current.history.stepCount;
  if (left > 0)
    session.current.notes.push(
      `On "${session.current.name}" the game hung or crashed, so the last ${left} steps were not recomputed.`,
    );
  return { branch, step: unchanged + first.length };
}

function revisedInputs(history: History, revision: Revision): StepInput[] {
  if (revision.kind === 'value') return [editOf(history, revision)];
  const step = history.step(revision.step);
  if (revision.kind === 'skip') return [];
  if (revision.kind === 'rolls') return [withRolls(step, revision.rolls)];
  if (revision.kind === 'unforce') return [withoutRoll(step, revision.roll)];
  const command = checkedCommand(revision.command);
  const keepsRolls = step.forced && command.type === step.command?.type;
  return [keepsRolls ? { command, forced: step.forced, meantFor: meantFor(step) } : { command }];
}

function withRolls(step: Step, rolls: unknown[]): StepInput {
  const command = step.command ?? fail('BAD_INPUT', 'An edit has no rolls to force.');
  const draws = drawsOf(step);
  // Later rolls may differ once this one has, but the first that is changed can be refused before a branch is made.
  const changed = rolls.findIndex((value, index) => value !== null && !equal(value, draws[index]?.roll.result));
  if (changed >= draws.length)
    fail('BAD_ROLL', `There is no roll ${changed + 1} to force: the step has ${counted(draws.length, 'roll')}.`);
  try {
    if (changed >= 0) checkForced(draws[changed]!.roll, rolls[changed]);
  } catch (error) {
    throw error instanceof VeraError ? new UserError(error.detail) : error;
  }
  const meant = meantFor(step, rolls);
  return { command, forced: meant.map((_, index) => rolls[index] ?? step.forced?.[index] ?? null), meantFor: meant };
}

function withoutRoll(step: Step, roll: number): StepInput {
  const { command, forced = [] } = step;
  if (!command || (forced[roll] ?? null) === null)
    fail('BAD_INPUT', 'That roll is not forced. Give a result to force it.');
  const left = forced.with(roll, null);
  return left.some((value) => value !== null) ? { command, forced: left, meantFor: meantFor(step) } : { command };
}

function editOf(history: History, { step, effect, path: given, value }: Revision & { kind: 'value' }): StepInput {
  const path =
    (effect === undefined ? given : followToEndOfStep(history, { step, effect }, given)) ??
    fail(
      'BAD_INPUT',
      `An edit is made after its step, and by the end of step ${step} what stood at ${formatPath(given)} is gone, or ` +
        'cannot be told from others. Select an earlier step, and edit it there.',
    );
  return { edit: { label: formatPath(path), changes: valueChanges(history.stateAt({ step }), path, value) } };
}

function valueChanges(state: unknown, path: Path, after: unknown): Change[] {
  const holder = path.slice(0, -1);
  const parent = valueAt(state, holder);
  if (path.length === 0 || isObject(path.at(-1)))
    fail('BAD_INPUT', 'That cannot be set by itself. Edit a field in it, or the value that holds it.');
  if (!isObject(parent)) fail('BAD_INPUT', explainMissing(state, path));
  const before = childAt(parent, path.at(-1));
  if (before === MISSING && valueAt(state, path) !== MISSING)
    fail('BAD_INPUT', 'A length cannot be set. Edit the collection.');
  if (before === MISSING) return [{ op: 'insert', path, after }];
  if (!(parent instanceof Set)) return [{ op: 'set', path, before, after }];
  return [
    { op: 'remove', path, before },
    { op: 'insert', path: [...holder, after], after },
  ];
}

function branchName({ kind, step }: Revision, input: StepInput | undefined): string {
  if (input && 'edit' in input) return `${input.edit.label} set after step ${step}`;
  return `step ${step} ${kind === 'skip' ? 'skipped' : kind === 'command' ? 'changed' : 'rolled'}`;
}
