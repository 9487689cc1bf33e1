import type { Session } from '../../state/session.svelte.ts';
import { count } from '../../state/words.ts';

/** Asks for a name, saves the steps up to the selected one, and shows the new scenario among the others. */
export function promptForTest({ workspace, branch, selection }: Session): void {
  const steps = selection.place.step || branch.steps;
  workspace.dialog = {
    kind: 'prompt',
    title: 'Save as test',
    label: 'What does it prove?',
    initial: '',
    hint: `Writes the first ${count(steps, 'step')}, with what each did, as a scenario in the game’s tests folder.`,
    verb: 'Save',
    async submit(name) {
      const outcome = await workspace.server.saveScenario(branch.id, steps, name);
      // The prompt closes itself once this returns.
      if (outcome.ok) setTimeout(() => (workspace.dialog = { kind: 'scenarios', saved: outcome.value }));
      return outcome;
    },
  };
}
