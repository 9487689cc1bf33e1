// A replay may reach an edit with its entity at another path than it was recorded at, as when an earlier step has been
// skipped. To aim the edit is to rewrite its paths for that state (history/follow-edit.ts). Inputs are sent ahead, so
// that state is usually not known yet, and learning it costs a wait for the game's process. But an edit runs no rule, so
// the state after it can be worked out here, and several edits in a row need only one wait.
import { followEdit, landmarksOf } from '../history/follow-edit.ts';
import type { History } from '../history/history.ts';
import type { StepInput } from '../sandbox/replay.ts';
import type { Edit } from '../trace/step.ts';
import { Draft } from '../values/draft.ts';
import { identical } from '../values/equal.ts';
import type { Input } from './protocol.ts';

/** More than the inputs of the two batches that can be under way. */
const MOST_PLANNED = 8000;

export class EditAimer {
  /** The state that the input with this index will find, unless an edit before it fails. */
  private ahead: { index: number; state: unknown } | undefined;
  /** By index, as those that a batch had no time for are asked for again. */
  private readonly inputs = new Map<number, Input>();

  /** An edit that was made in the state `then`, for the state at the end of `soFar`, or for one that is not known yet. */
  aim(index: number, input: StepInput & { edit: Edit }, then: unknown, soFar: History | undefined): Input {
    const { edit } = input;
    const landmarks = landmarksOf(then, edit.changes);
    if (!soFar && this.ahead?.index !== index) return { ...input, landmarks };
    const now = soFar ? soFar.stateAt({ step: soFar.stepCount }) : this.ahead!.state;
    const hasMoved = !identical(landmarks, landmarksOf(now, edit.changes));
    if (soFar && !hasMoved) return input;
    const aimed = hasMoved ? { ...input, ...followEdit(then, now, edit) } : input;
    const after = new Draft(now);
    this.ahead = aimed.edit.changes.every((change) => after.apply(change))
      ? { index: index + 1, state: after.root }
      : undefined;
    this.inputs.set(index, aimed).delete(index - MOST_PLANNED);
    return aimed;
  }

  planned(index: number): Input | undefined {
    return this.inputs.get(index);
  }

  /** Call it whenever the real state is known again, as it is after any step that fails. */
  forget(): void {
    this.ahead = undefined;
    this.inputs.clear();
  }
}
