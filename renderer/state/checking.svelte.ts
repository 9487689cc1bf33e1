import type { CheckResult, Cursor, Part } from '../../src/server/api.ts';
import type { SessionState } from './session.svelte.ts';
import { count } from './words.ts';

/** The Wiring view's state. The check itself is the server's, so it outlasts the view, and a reload of the page. */
export class Checking {
  result = $state.raw<CheckResult>();
  /** What the graph is drawn from. */
  source = $state<'branch' | 'check' | 'scenarios'>('branch');
  seed = $state('0');
  runs = $state<number | null>(null);
  scrollTop = 0;
  readonly #session: SessionState;

  readonly running = $derived.by(() => this.#asking || Boolean(this.#session.workspace.check?.running));
  #asking = $state(false);

  constructor(session: SessionState) {
    this.#session = session;
    const { workspace } = session;
    const finished = $derived(workspace.check?.finished);
    $effect(() => {
      if (finished) workspace.api.lastCheck().then((result) => this.#show(result), workspace.report);
    });
  }

  async run(): Promise<void> {
    const { workspace } = this.#session;
    this.#session.centre = { kind: 'wiring' };
    this.#asking = true;
    await workspace.attempt(() => workspace.api.runCheck({ seed: this.seed, runs: this.runs ?? undefined }));
    this.#asking = false;
  }

  openFinding(index: number): Promise<void> {
    return this.#go(() => this.#session.workspace.api.openFinding(index));
  }

  openPart({ id }: Part): Promise<void> {
    const { workspace, branch } = this.#session;
    return this.#go(() => workspace.api.openPart(id, this.source === 'branch' ? branch.id : undefined));
  }

  /** Searches on from the cursor's step, and goes to the end of the play. Gives what to tell the user besides. */
  async findPlay(breakpoint: string): Promise<string> {
    const { workspace, selection } = this.#session;
    const { step } = selection.place;
    const play = await workspace.attempt(() => workspace.api.findPlay(breakpoint, step));
    if (!play) return '';
    if (play.found) selection.jump(play.cursor);
    const verdict = !play.found
      ? `No play from step ${step} reached this in ${count(play.searched, 'command')}.`
      : play.commands.length === 0
        ? `It holds at step ${step} already.`
        : `Reached in ${count(play.commands.length, 'command')} from step ${step}.`;
    return [verdict, ...play.notes].join(' ');
  }

  async saveFinding(index: number): Promise<void> {
    const { workspace } = this.#session;
    const path = await workspace.attempt(() => workspace.api.saveFinding(index));
    if (path) workspace.note = `Wrote ${path}`;
  }

  #show(result: CheckResult | undefined): void {
    if (!result) return;
    this.result = result;
    this.source = 'check';
  }

  async #go(find: () => Promise<Cursor>): Promise<void> {
    const cursor = await this.#session.workspace.attempt(find);
    if (!cursor) return;
    this.#session.centre = { kind: 'step' };
    this.#session.selection.jump(cursor);
  }
}
