import type { CodeTarget, Hit, HitQuery, HitsPage, LineCounts, SourceLocation } from '../../../src/server/api.ts';
import { FIRST_PAGE } from '../../widgets/VirtualList.svelte';
import type { SessionState } from '../session.svelte.ts';
import { Lull } from './lull.svelte.ts';
import { Scan } from './scan.svelte.ts';
import { sameLine } from './subject.ts';

/** Counting replays the branch in the process that also answers for lines, so it waits for the user to pause. */
const BEFORE_COUNTING_MS = 300;

/** The rows to fetch, and the place to find among all the hits. */
type Wanted = [start: number, count: number, near: { step: number; target: CodeTarget | undefined }];

/** How often the lines on show ran in the branch, and each time that one chosen line did. */
export class Hits {
  /** The line whose hits are listed, and drawn on the timeline. */
  query = $state.raw<HitQuery>();
  page = $state.raw(FIRST_PAGE);
  readonly list: Scan<HitQuery, HitsPage, Wanted>;
  readonly counts: Scan<string, LineCounts>;
  readonly #session: SessionState;
  /** The run whose steps have all been counted. */
  #counted = '';

  constructor(session: SessionState) {
    this.#session = session;
    const { code, workspace } = session;
    this.list = new Scan(
      session,
      () => (session.playable ? this.query : undefined),
      (): Wanted => [...this.page, { step: session.selection.place.step, target: code.subject?.target }],
      (branch, query, page) => workspace.api.hits(branch, query, ...page),
    );
    // The chosen line is followed when an edit moves it.
    let landmark = '';
    let marked: HitQuery | undefined;
    $effect(() => {
      const { query } = this;
      if (!query || !session.playable) return;
      code.fileNamed(query.file).then(
        (source) => {
          if (this.query !== query) return;
          const line = source.find(marked === query ? landmark : '', query.line) ?? query.line;
          marked = this.query = line === query.line ? query : { ...query, line };
          landmark = source.landmarkOf(line);
        },
        // The list says what is wrong.
        () => {},
      );
    });

    const busy = new Lull(() => [session.selection.place, code.position, this.list.value]);
    this.counts = new Scan(
      session,
      () => (code.file?.countable.size && code.shown!.version === session.version ? code.file.file : undefined),
      () => undefined,
      async (branch, file) => {
        // Once every step has been counted, another file's counts need no replay.
        if (this.#counted !== this.#run) await busy.lasts(BEFORE_COUNTING_MS);
        const run = this.#run;
        const counts = await workspace.api.lineCounts(branch, file);
        if (!counts.partial && branch === session.branch.id) this.#counted = run;
        return counts;
      },
    );
  }

  get #run(): string {
    const { branch, version } = this.#session;
    return [branch.id, branch.steps, version].join();
  }

  isOn(at: SourceLocation): boolean {
    return this.query !== undefined && sameLine(this.query, at);
  }

  toggle({ file, line }: SourceLocation): void {
    this.ask(this.isOn({ file, line }) ? undefined : { file, line });
  }

  ask(query: HitQuery | undefined): void {
    this.query = query;
    this.list.cancelled = false;
  }

  goTo({ cursor, target }: Hit): void {
    const { selection, code } = this.#session;
    selection.jump('call' in target ? { step: target.step, call: target.call } : { ...cursor });
    code.show({ target });
  }
}
