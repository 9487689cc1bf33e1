import type { BranchId, Outcome } from '../../src/server/api.ts';
import { problemOf, valueOf } from './outcome.ts';
import type { Query } from './query.svelte.ts';
import type { Session } from './session.svelte.ts';

/** The filter box. While its text is half typed, the last filter that could be read stays in force. */
export class Filter {
  text = $state('');
  active = $state<string>();
  readonly #check: Query<[string, (BranchId | undefined)?], Outcome<string | undefined>>;

  constructor(session: Session) {
    this.#check = session.ask('checkFilter', () =>
      this.text.trim() ? [this.text.trim(), session.branch.id] : undefined,
    );
    $effect.pre(() => {
      if (!problemOf(this.#check.value)) this.active = this.#check.args?.[0];
    });
  }

  get hint(): string | undefined {
    return problemOf(this.#check.value)?.message ?? valueOf(this.#check.value);
  }
}
