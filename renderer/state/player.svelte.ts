import { SvelteMap } from 'svelte/reactivity';
import type { Break, Cursor, SessionInfo, StepRef } from '../../src/server/api.ts';
import { stringify } from '../../src/values/encode.ts';
import type { Tagged } from '../../src/values/tagged.ts';
import { fail } from '../../src/values/user-error.ts';
import { isOffered } from './offers.ts';
import type { QueryFor, SessionState } from './session.svelte.ts';
import { compareCursors } from './step-links.ts';
import { count } from './words.ts';

const BEAT_MS = 180;

/** Moves the game on: by playing the history, running to a breakpoint, or sending commands. */
export class Player {
  /** By type, the last command that was sent by hand. */
  readonly sent = new SvelteMap<string, Tagged>();
  /** Identifies the current spell of play, so that an older loop sees that it has been stopped. */
  #run = $state.raw<object>();
  #sending: Promise<unknown> = Promise.resolve();
  #sendsLeft = $state(0);
  #remark = $state.raw<{ text: string; about: () => unknown; then: string }>();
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
    $effect(() => void (session.workspace.dialog && this.pause()));
    $effect(() => {
      const remark = this.#remark;
      if (remark && this.#situation(remark.about) !== remark.then) this.#remark = undefined;
    });
  }

  /** Why play stopped, or a run went nowhere. It goes once the cursor moves, or it stops being true. */
  get remark(): string | undefined {
    return this.#remark?.text;
  }

  /** Where the script stands after the selected step, which is where its next command would be sent from. */
  get script(): SessionInfo['script'] {
    return this.#pastScript.value ?? this.#session.info.script;
  }

  /** Steps are being added, and the selection will go to the last of them. */
  get sending(): boolean {
    return this.#sendsLeft > 0;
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
    else if (hit === null) {
      const text = `No breakpoint is hit ${direction > 0 ? 'after' : 'before'} the cursor.`;
      this.#say(text, () => [this.#session.branch.steps, this.#session.probes.breakpoints]);
    }
  }

  /** Does something that adds steps, and goes to where it ended. Each waits for the last, so quick clicks line up. */
  addSteps<End extends StepRef>(work: () => Promise<End>): Promise<End> {
    const done = this.#sending.then(async () => {
      const end = await work();
      const { selection } = this.#session;
      const { place, chosen } = selection;
      selection.select({ step: end.step }, end.step === place.step ? chosen : undefined);
      return end;
    });
    this.#sendsLeft++;
    this.#sending = done.catch(() => {}).then(() => this.#sendsLeft--);
    return done;
  }

  send(command: Tagged): Promise<StepRef> {
    const { workspace, selection } = this.#session;
    this.sent.set(command.type, command);
    return this.addSteps(() => workspace.api.send(command, selection.place.step, this.#session.branch.id));
  }

  /**
   * Sends a move, or the command of an item in the view. What is on screen lags behind quick presses, so it is sent only
   * if the game still offers it when its turn comes.
   */
  sendOffered(command: Tagged, key: string, as: 'move' | 'item'): Promise<unknown> {
    const session = this.#session;
    const { workspace, selection } = session;
    const shown = stringify(session.scene.args);
    this.sent.set(command.type, command);
    return workspace.attempt(() =>
      this.addSteps(async () => {
        const [branch, cursor] = [session.branch.id, selection.cursor];
        if (stringify([branch, cursor]) !== shown && !isOffered(await workspace.api.scene(branch, cursor), key, as))
          fail('CANCELLED', 'The game no longer offers this.');
        return workspace.api.send(command, cursor.step, branch);
      }),
    );
  }

  sendScript(most: number): Promise<StepRef | undefined> {
    const { workspace, selection } = this.#session;
    return workspace.attempt(() =>
      this.addSteps(() => workspace.api.sendScript(most, selection.place.step, this.#session.branch.id)),
    );
  }

  async playRandom(moves: number): Promise<void> {
    const { workspace, selection } = this.#session;
    const result = await workspace.attempt(() =>
      this.addSteps(() => workspace.api.playRandom(moves, selection.place.step, this.#session.branch.id)),
    );
    if (!result?.end) return;
    const why = { failure: 'the last one failed', outcome: 'the game is over', 'no moves': 'the game offers no moves' };
    this.#say(`Played ${count(result.played, 'random move')}: ${why[result.end]}.`);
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
    const hit = await this.#nextHit(from, 1, selection.cursor);
    if (hit) this.#stopAt(hit);
    return hit === null && (sent ? !(await this.#stopsAtFailure(sent)) : !stuck);
  }

  async #stopsAtFailure({ branch, step }: StepRef): Promise<boolean> {
    const { workspace } = this.#session;
    const detail = await workspace.attempt(() => workspace.api.step(branch, step));
    if (detail?.error) this.#say(`Stopped: the script’s command failed at step ${step}.`);
    return !detail || detail.error !== undefined;
  }

  /** `null` where there is none, and `undefined` where the search failed or was cancelled. */
  async #nextHit(from: Cursor, direction: 1 | -1, until?: Cursor): Promise<Break | null | undefined> {
    const { workspace, branch, probes, lineBreakpoints } = this.#session;
    if (probes.breakpoints.length === 0) return null;
    const breakpoints = await lineBreakpoints.inForce();
    return workspace.attempt(
      async () => (await workspace.api.nextBreak(branch.id, from, direction, breakpoints, until)) ?? null,
    );
  }

  #stopAt({ cursor, breakpoint, hit }: Break): void {
    const { selection, probes, code } = this.#session;
    selection.jump(cursor);
    if (hit) code.show({ target: hit.target });
    const threw = hit?.error ? ` Its condition threw ${hit.error}` : '';
    this.#say(`Stopped at the breakpoint ${breakpoint}.${threw}`, () => probes.breakpoints.includes(breakpoint));
  }

  /** `about` gives what else, beside the branch and the place, the text depends on. */
  #say(text: string, about: () => unknown = () => null): void {
    this.#remark = { text, about, then: this.#situation(about) };
  }

  #situation(about: () => unknown): string {
    const { branch, selection } = this.#session;
    return stringify([branch.id, branch.revision, selection.place, about()]);
  }
}
