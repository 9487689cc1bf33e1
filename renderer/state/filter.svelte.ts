import type { Problem } from '../../src/server/api.ts';
import type { QueryFor, SessionState } from './session.svelte.ts';

/** The filter box. While its text is half typed, the last filter that could be read stays in force. */
export class FilterState {
  text = $state('');
  active = $state<string>();
  readonly #check: QueryFor<'checkFilter'>;

  constructor(session: SessionState) {
    this.#check = session.ask('checkFilter', () =>
      this.text.trim() ? [this.text.trim(), session.branch.id] : undefined,
    );
    $effect.pre(() => {
      if (!this.#check.problem) this.active = this.#check.args?.[0];
    });
  }

  /** Why the text cannot be read, or what it names that the branch lacks. */
  get hint(): Problem | undefined {
    const { problem, value } = this.#check;
    return problem ?? (value === undefined ? undefined : { code: 'BAD_INPUT', message: value });
  }
}
