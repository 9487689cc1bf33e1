import { SvelteMap } from 'svelte/reactivity';
import type { Cursor, SessionInfo, StepRef } from '../../src/server/api.ts';
import type { Tagged } from '../../src/values/tagged.ts';
import { breakpointText } from './probes.svelte.ts';
import type { QueryFor, SessionState } from './session.svelte.ts';
import { compareCursors } from './step-links.ts';

const BEAT_MS = 180;

/** Moves the game on: by playing the history, running to a breakpoint, or sending commands. */
export class Player {
  /** By type, the last command that was sent by hand. */
  readonly sent = new SvelteMap<string, Tagged>();
  /** Identifies the current spell of play, so that an older loop sees that it has been stopped. */
  #run = $state.raw<object>();
  #sending: Promise<unknown> = Promise.resolve();
  readonly #session: SessionState;
  readonly #pastScript: QueryFor<'script'>;

  constructor(session: SessionState) {
    this.#session = session;
    const { selection } = session;
    this.#pastScript = session.ask(
      'script',
      () => (session.info.script && !selection.atTail ? [session.branch.id, selection.place.step] : undefined),
      () => session.info.script,
    );
    $effect(() => () => this.pause());
  }

  /** Where the script stands after the selected step, which is where its next command would be sent from. */
  get script(): SessionInfo['script'] {
    return this.#pastScript.value ?? this.#session.info.script;
  }

  get playing(): boolean {
    return this.#run !== undefined;
  }

  pause(): void {
    this.#run = undefined;
  }

  async play(): Promise<void> {
    const { selection } = this.#session;
    const run = (this.#run = {});
    if (selection.atTail && selection.cursor.effect === undefined && !this.#scriptNext) selection.select({ step: 0 });
    while (this.#run === run && (await this.#beat(run))) await new Promise((resume) => setTimeout(resume, BEAT_MS));
    if (this.#run === run) this.pause();
  }

  async runToBreakpoint(direction: 1 | -1): Promise<void> {
    const hit = await this.#nextHit(this.#session.selection.cursor, direction);
    if (hit) this.#stopAt(hit);
    else this.#session.workspace.note = `No breakpoint is hit ${direction > 0 ? 'after' : 'before'} the cursor.`;
  }

  /** Does something that adds steps, and goes to where it ended. Each waits for the last, so quick clicks line up. */
  addSteps(work: () => Promise<StepRef>): Promise<StepRef> {
    const done = this.#sending.then(async () => {
      const end = await work();
      this.#session.selection.select({ step: end.step });
      return end;
    });
    this.#sending = done.catch(() => {});
    return done;
  }

  send(command: Tagged): Promise<StepRef> {
    const { workspace, selection } = this.#session;
    this.sent.set(command.type, command);
    return this.addSteps(() => workspace.api.send(command, selection.place.step, this.#session.branch.id));
  }

  sendScript(count: number): Promise<StepRef | undefined> {
    const { workspace, selection } = this.#session;
    return workspace.attempt(() =>
      this.addSteps(() => workspace.api.sendScript(count, selection.place.step, this.#session.branch.id)),
    );
  }

  get #scriptNext(): Tagged | undefined {
    return this.#session.playable ? this.#session.info.script?.next : undefined;
  }

  /** Goes one effect on, or at the tail sends the script's next command. False where play should stop. */
  async #beat(run: object): Promise<boolean> {
    const { selection } = this.#session;
    const from = selection.cursor;
    await selection.move('effect', 1);
    if (this.#run !== run) return false;
    const stuck = compareCursors(from, selection.cursor) >= 0;
    const sent = stuck && selection.atTail && this.#scriptNext && (await this.sendScript(1));
    const hit = await this.#nextHit(from, 1);
    if (!hit || compareCursors(hit.cursor, selection.cursor) > 0) return !stuck || Boolean(sent);
    this.#stopAt(hit);
    return false;
  }

  async #nextHit(from: Cursor, direction: 1 | -1): Promise<{ cursor: Cursor; breakpoint: number } | undefined> {
    const { workspace, branch, probes } = this.#session;
    if (probes.breakpoints.length === 0) return undefined;
    return workspace.attempt(() => workspace.api.nextBreak(branch.id, from, direction, probes.breakpoints));
  }

  #stopAt({ cursor, breakpoint }: { cursor: Cursor; breakpoint: number }): void {
    const { workspace, selection, probes } = this.#session;
    const hit = probes.breakpoints[breakpoint];
    selection.jump(cursor);
    if (hit) workspace.note = `Stopped at the breakpoint ${breakpointText(hit)}.`;
  }
}
