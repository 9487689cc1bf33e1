import type { Revision, StepDetail, StepRef } from '../../src/server/api.ts';
import { drawsOf } from '../../src/trace/forced-rolls.ts';
import { stringify } from '../../src/values/encode.ts';
import { formatPath, type Path } from '../../src/values/path.ts';
import { UserError } from '../../src/values/user-error.ts';
import type { SessionState } from './session.svelte.ts';
import { jsonText, parseTyped } from './typed.ts';
import { count, rollText } from './words.ts';

/** The revisions that are on their way, by their text. */
const pending = new Map<string, Promise<StepRef>>();

/** Its step is one of `revision.branch`, by default the one on show now. Asked for twice at once, it is made once. */
export function revise(session: SessionState, revision: Revision): Promise<StepRef> {
  const whole = { ...revision, branch: revision.branch ?? session.branch.id };
  const key = stringify(whole);
  if (!pending.has(key)) {
    const made = session.player.addSteps(() => session.workspace.api.revise(whole));
    pending.set(
      key,
      made.finally(() => pending.delete(key)),
    );
  }
  return pending.get(key)!;
}

export function promptForSeed({ workspace, branch, player }: SessionState): void {
  const same =
    branch.from === 'save' ? ' It starts from the same save.' : branch.options ? ' The options stay the same.' : '';
  workspace.dialog = {
    kind: 'prompt',
    title: 'Restart',
    label: 'Seed',
    initial: branch.seed,
    hint: `A whole number.${same} The run so far is kept as a branch.`,
    verb: 'Restart',
    submit: (seed) => player.addSteps(() => workspace.api.restart(seed.trim())),
  };
}

export function promptForRandomMoves({ workspace, branch, player }: SessionState): void {
  workspace.dialog = {
    kind: 'prompt',
    title: 'Play random moves',
    label: 'How many',
    initial: '100',
    hint: `They follow from the seed, ${branch.seed}, and stop at an outcome or a failure.`,
    verb: 'Play',
    submit(text) {
      const moves = wholeNumberIn(text.trim());
      if (!moves) throw new UserError('Give a whole number from 1, such as 100.');
      // The dialog closes at once, so that the steps can be seen as they come.
      void player.playRandom(moves);
    },
  };
}

/** It may have commas between its thousands. */
function wholeNumberIn(text: string): number | undefined {
  return /^(\d+|\d{1,3}(,\d{3})+)$/.test(text) ? Number(text.replaceAll(',', '')) : undefined;
}

export function promptForPlace(session: SessionState): void {
  session.workspace.dialog = {
    kind: 'prompt',
    title: 'Go to',
    label: 'Step or effect',
    initial: '',
    hint: 'A step such as 23, or an effect’s id such as #141.',
    verb: 'Go',
    async submit(text) {
      const isEffect = text.trim().startsWith('#');
      const number = wholeNumberIn(text.trim().replace(/^#\s*/, ''));
      if (number === undefined)
        throw new UserError('Give a whole number, such as 23 for a step or #141 for an effect.');
      const { workspace, branch, selection } = session;
      if (number > (isEffect ? branch.effects - 1 : branch.steps)) {
        throw new UserError(
          `This run has ${count(branch.steps, 'step')}, and ${count(branch.effects, 'effect')} from #0.`,
        );
      }
      selection.jump(isEffect ? await workspace.api.cursorOf(branch.id, number) : { step: number });
    },
  };
}

export async function promptForValue(session: SessionState, path: Path): Promise<void> {
  const { workspace, branch, selection } = session;
  const { step, effect } = selection.cursor;
  const value = await workspace.attempt(() => workspace.api.value(branch.id, { state: { step, effect } }, path));
  if (workspace.problem || workspace.disconnected) return;
  workspace.dialog = {
    kind: 'prompt',
    title: `Edit ${formatPath(path)}`,
    label: 'Value, as JSON',
    initial: jsonText(value),
    multiline: typeof value === 'object' && value !== null,
    hint: `The edit becomes a step after step ${step}${effect === undefined ? '' : ', wherever this value has moved by then'}. Any later steps are run again on a new branch.`,
    verb: 'Apply',
    submit: (text) =>
      revise(session, { kind: 'value', branch: branch.id, step, effect, path, value: parseTyped(text) }),
  };
}

/** `index` counts through all the rolls of the step. Others that were forced before stay forced. */
export function promptForRoll(session: SessionState, detail: StepDetail, index: number): void {
  // A roll that is still on show from another branch or version may not be this step's at all.
  if (session.selection.behind) return;
  const { step, forced } = detail;
  const { roll } = drawsOf(detail)[index]!;
  const isForced = (forced?.[index] ?? null) !== null;
  const branch = session.branch.id;
  session.workspace.dialog = {
    kind: 'prompt',
    title: `Force ${rollText(roll)}`,
    label: 'Result',
    initial: JSON.stringify(roll.result),
    hint: `${isForced ? 'Leave it empty to stop forcing this roll. ' : ''}This step and those after it are run again on a new branch.`,
    verb: isForced ? 'Apply' : 'Force',
    submit(text) {
      if (isForced && !text.trim()) return revise(session, { kind: 'unforce', branch, step, roll: index });
      const value = parseTyped(text);
      if (value === null) throw new UserError(`${rollText(roll)} cannot give null.`);
      return revise(session, { kind: 'rolls', branch, step, rolls: [...Array<null>(index).fill(null), value] });
    },
  };
}

/** Asks for a name, saves the steps up to the selected one, and shows the new scenario among the others. */
export function promptForTest({ workspace, branch, selection }: SessionState): void {
  const steps = selection.place.step || branch.steps;
  workspace.dialog = {
    kind: 'prompt',
    title: 'Save as test',
    label: 'What does it prove?',
    initial: '',
    hint: `Writes the first ${count(steps, 'step')}, with what each did, as a scenario and its golden trace in the game’s tests folder${branch.from ? ', with a save of where it starts' : ''}.`,
    verb: 'Save',
    async submit(name) {
      const saved = await workspace.api.saveScenario(branch.id, steps, name);
      workspace.dialog = { kind: 'scenarios', saved };
    },
  };
}
