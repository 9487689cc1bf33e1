import type { Problem } from '../../src/server/api.ts';
import { problemIn } from './problems.ts';
import type { QueryFor, SessionState } from './session.svelte.ts';

/** The filter box. While its text is half typed, the last filter that could be read stays in force. */
export class FilterState {
  text = $state('');
  active = $state<string>();
  readonly #check: QueryFor<'checkFilter'>;
  readonly #session: SessionState;

  constructor(session: SessionState) {
    this.#session = session;
    this.#check = session.ask(
      'checkFilter',
      () => (this.text.trim() ? [this.text.trim(), session.branch.id] : undefined),
      () => session.branch.steps,
    );
    $effect.pre(() => {
      if (!this.#check.problem) this.active = this.#check.args?.[0];
    });
  }

  /** Goes to a match of the text as it stands, which `active` may not have caught up with. */
  async goToMatch(direction: 1 | -1): Promise<void> {
    const { workspace, branch, selection } = this.#session;
    const text = this.text.trim();
    if (await problemIn(() => workspace.api.checkFilter(text, branch.id))) return;
    if (text === this.text.trim()) this.active = text || undefined;
    await selection.move('effect', direction);
  }

  /** The earlier filter that is in force, while the text cannot be read. */
  get kept(): string | undefined {
    return this.#check.problem && this.active;
  }

  /** Why the text cannot be read, or what it names that the branch lacks. */
  get hint(): Problem | undefined {
    const { problem, value } = this.#check;
    return problem ?? (value === undefined ? undefined : { code: 'BAD_INPUT', message: value });
  }
}
