import { VeraError } from '../core/errors.ts';
import { checkForced } from '../core/rng.ts';
import type { History } from '../history/history.ts';
import { explainMissing } from '../history/places.ts';
import { replayOf } from '../game-client/input-source.ts';
import { fail, UserError } from '../values/user-error.ts';
import type { StepInput } from '../sandbox/replay.ts';
import type { Change } from '../values/change.ts';
import { equal } from '../values/equal.ts';
import { isObject } from '../values/kind.ts';
import { childAt, formatPath, MISSING, valueAt, type Path } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Operation } from './activity.ts';
import type { StepRef } from './branch.ts';
import { checkedCommand, playAfter } from './play.ts';
import type { Session } from './session.ts';

/** A change to the past. */
export type Revision =
  | { kind: 'skip'; step: number }
  | { kind: 'command'; step: number; command: Tagged }
  /** `rolls` holds a result for each draw of the step, in order; `null` leaves a draw alone. */
  | { kind: 'rolls'; step: number; rolls: unknown[] }
  /** An edit step is put after `step`. At the end of a branch it is only added, and no branch is made. */
  | { kind: 'value'; step: number; path: Path; value: unknown };

/** Changes the past, and recomputes the steps after it on a new branch. */
export async function revise(session: Session, op: Operation, revision: Revision): Promise<StepRef> {
  await session.current.loading;
  const { history } = session.current;
  const { step } = revision;
  const unchanged = revision.kind === 'value' ? step : step - 1;
  const first = revisedInputs(history, revision);
  const replay = replayOf(history, step, first, unchanged < step ? history.step(step).mark : undefined);
  // A changed command, or one with forced rolls, is still the same step.
  const kept = revision.kind === 'skip' ? unchanged : step;
  const splice = { kept, added: revision.kind === 'value' ? 1 : 0, resumed: step };
  const { branch } = await playAfter(session, op, unchanged, replay, { name: branchName(revision), splice });
  const left = unchanged + replay.count - session.current.history.stepCount;
  if (left > 0)
    session.current.notes.push(
      `On "${session.current.name}" the game hung or crashed, so the last ${left} steps were not recomputed.`,
    );
  return { branch, step: unchanged + first.length };
}

function revisedInputs(history: History, revision: Revision): StepInput[] {
  if (revision.kind === 'value') {
    const changes = valueChanges(history.stateAt({ step: revision.step }), revision.path, revision.value);
    return [{ edit: { label: formatPath(revision.path), changes } }];
  }
  const { command, calls } = history.step(revision.step);
  if (revision.kind === 'skip') return [];
  if (revision.kind === 'command') return [{ command: checkedCommand(revision.command) }];
  // Later rolls may differ once this one has, but the first that is changed can be refused before a branch is made.
  const rolls = calls.flatMap((call) => call.rolls ?? []);
  const changed = revision.rolls.findIndex((value, index) => value !== null && !equal(value, rolls[index]?.result));
  try {
    if (rolls[changed]) checkForced(rolls[changed], revision.rolls[changed]);
  } catch (error) {
    throw error instanceof VeraError ? new UserError(error.detail) : error;
  }
  return command ? [{ command, forced: revision.rolls }] : fail('BAD_INPUT', 'An edit has no rolls to force.');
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

function branchName(revision: Revision): string {
  if (revision.kind === 'value') return `${formatPath(revision.path)} set after step ${revision.step}`;
  return `step ${revision.step} ${{ skip: 'skipped', command: 'changed', rolls: 'rolled' }[revision.kind]}`;
}
