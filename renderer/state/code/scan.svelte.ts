import type { Problem, ScanProgress } from '../../../src/server/api.ts';
import { stringify } from '../../../src/values/encode.ts';
import { query, type Query } from '../query.svelte.ts';
import type { SessionState } from '../session.svelte.ts';

interface Question<Subject, Page> {
  branch: number;
  version: string;
  subject: Subject;
  page: Page;
}

/**
 * The answer to a question that replays the branch, which grows as the replay goes on. Unlike a plain query, it gives
 * nothing that was found for another subject, branch or version of the game, and the user can cancel it.
 */
export class Scan<Subject, Answer extends ScanProgress, Page = undefined> {
  cancelled = $state(false);
  readonly #session: SessionState;
  readonly #query: Query<Question<Subject, Page>, Answer & { unfinished: boolean }>;
  readonly #question: () => Question<Subject, Page> | undefined;
  readonly #isCurrent = $derived.by(() => keyOf(this.#query.args) === keyOf(this.#question()));

  /** `fetch` may wait, and so let other work go first. */
  constructor(
    session: SessionState,
    subject: () => Subject | undefined,
    page: () => Page,
    fetch: (branch: number, subject: Subject, page: Page) => Promise<Answer>,
  ) {
    this.#session = session;
    this.#question = () => {
      const asked = subject();
      return asked && { branch: session.branch.id, version: session.version, subject: asked, page: page() };
    };
    this.#query = query(
      this.#question,
      () => [session.branch.steps, this.cancelled],
      async ({ branch, subject, page }) => {
        const answer = await fetch(branch, subject, page);
        const unfinished = answer.partial === true;
        return { ...answer, unfinished, partial: unfinished && !this.cancelled };
      },
    );
  }

  get value(): (Answer & { unfinished: boolean }) | undefined {
    return this.#isCurrent ? this.#query.value : undefined;
  }

  get problem(): Problem | undefined {
    return this.#isCurrent ? this.#query.problem : undefined;
  }

  /** The page that `value` has. */
  get page(): Page | undefined {
    return this.#query.args?.page;
  }

  /** Every step of the branch as it now stands has been through the replay. */
  get isWhole(): boolean {
    return this.value?.scanned === this.#session.branch.steps && this.value.skipped.length === 0;
  }
}

function keyOf(question: Question<unknown, unknown> | undefined): string {
  return stringify([question?.branch, question?.version, question?.subject]);
}
