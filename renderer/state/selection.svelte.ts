import type { BranchInfo, Cursor, Problem, StepDetail, Unit } from '../../src/server/api.ts';
import type { QueryFor, SessionState } from './session.svelte.ts';
import { causeOf, consequenceOf, momentOfCall, sameCall, type TracePlace } from './step-links.ts';

/** The one selection that drives every pane. It holds ids only. */
export class SelectionState {
  place = $state.raw<TracePlace>({ step: 0 });
  /** Where a range starts. It ends at the cursor. */
  anchor = $state.raw<Cursor>();
  /** The places that jumps have left, oldest first. */
  trail = $state.raw<TracePlace[]>([]);
  /** With a reaction or a follow-up selected, the moment on show is the one when it was called. */
  readonly #effect = $derived.by(() => {
    const { effect } = this.place;
    const { call } = this.within;
    return (call === undefined ? undefined : momentOfCall(this.detail!, call).effect) ?? effect;
  });
  readonly cursor: Cursor = $derived({ step: this.place.step, effect: this.#effect });
  readonly #foundAgain = new WeakMap<TracePlace, TracePlace>();
  /** The place as it was chosen. It stays the same object when `follow` finds the place again in another run. */
  readonly chosen = $derived(this.#foundAgain.get(this.place) ?? this.place);
  /** The place was carried to a new last step, and not chosen. Panes that the user has scrolled away stay there. */
  following = $state(false);
  readonly #session: SessionState;
  readonly #detail: QueryFor<'step'>;
  /** Until the user moves, a loading trace decides where the cursor is. */
  touched = $state(false);
  /** Counts direct choices, each of which cancels the moves that are still on their way. */
  #choices = 0;
  #scrubbed: number | undefined;
  #moves: Promise<unknown> = Promise.resolve();
  #movesLeft = $state(0);

  constructor(session: SessionState) {
    this.#session = session;
    this.place = opening(session.branch);
    this.#detail = session.ask('step', () => (this.place.step > 0 ? [session.branch.id, this.place.step] : undefined));
  }

  /** The selected step, or for a moment the one selected before it. */
  get detail(): StepDetail | undefined {
    return this.#detail.value;
  }

  /** A move is on its way, so `place` is not yet where the user has asked to be. */
  get moving(): boolean {
    return this.#movesLeft > 0;
  }

  /** `detail` is still that of another step, branch or version. */
  get behind(): boolean {
    return this.#detail.behind;
  }

  /** Why there is no `detail`. */
  get problem(): Problem | undefined {
    return this.#detail.problem;
  }

  /** The selection within `detail`, as indexes into its lists. */
  get within(): { effect?: number; call?: number } {
    const { detail, place } = this;
    if (detail?.step !== place.step) return {};
    const effect = (place.effect ?? -1) - detail.firstEffect;
    if (detail.effects[effect]) return { effect };
    return place.call !== undefined && detail.calls[place.call] ? { call: place.call } : {};
  }

  get atTail(): boolean {
    return this.place.step === this.#session.branch.steps;
  }

  /** Give `chosen` where the place is that one, found again. */
  select(place: TracePlace, chosen?: TracePlace): void {
    if (chosen) this.#foundAgain.set(place, chosen);
    this.#choices++;
    this.#set(place);
  }

  /** A selection that Back returns from. */
  jump(place: TracePlace): void {
    if (place.step !== this.place.step || place.effect !== this.place.effect) {
      this.trail = [...this.trail.slice(-99), this.place];
    }
    this.following = false;
    this.select(place);
  }

  /** Jumps to a place that the server must find, unless the user has gone elsewhere by then. */
  async jumpWhenKnown(find: () => Promise<TracePlace | undefined>, arrived?: () => void): Promise<void> {
    this.#movesLeft++;
    const place = await this.#find(++this.#choices, find);
    this.#movesLeft--;
    if (!place) return;
    this.jump(place);
    arrived?.();
  }

  /** Goes to an effect by its id. Of the ids given while one is being found, only the last is. */
  scrubTo(effect: number): void {
    const { workspace, branch } = this.#session;
    this.#scrubbed = effect;
    void this.#queue(async () => {
      const id = this.#scrubbed;
      this.#scrubbed = undefined;
      return id === undefined ? undefined : workspace.api.cursorOf(branch.id, id);
    });
  }

  back(): void {
    const place = this.trail.at(-1);
    this.trail = this.trail.slice(0, -1);
    if (place) this.select(place);
  }

  move(unit: Unit, direction: 1 | -1): Promise<unknown> {
    const { workspace, branch, filter } = this.#session;
    return this.#queue(() => workspace.api.move(branch.id, this.cursor, unit, direction, filter.active));
  }

  followLink(link: 'cause' | 'consequence'): void {
    const { workspace, branch } = this.#session;
    void this.#queue(async () => {
      if (this.place.step === 0) return undefined;
      const detail = await workspace.api.step(branch.id, this.place.step);
      return (link === 'cause' ? causeOf : consequenceOf)(detail, this.place);
    });
  }

  /** Keeps the user's place when the branch grows, is replaced or gives way to another. */
  follow(before: BranchInfo): void {
    const { branch, workspace } = this.#session;
    const { step, effect } = this.place;
    if (branch.id === before.id && branch.revision === before.revision) {
      if (branch.steps === before.steps) return;
      if (!this.touched && before.loading) this.place = opening(branch);
      else if (step === before.steps && effect === undefined) this.place = { step: branch.steps };
      this.following ||= this.place.step !== step;
      return;
    }
    // A followed Rust log is read afresh as it grows.
    if (branch.id === before.id && branch.feed && step === before.steps) {
      this.select({ step: branch.steps });
      this.following = true;
      return;
    }
    // Effect ids belong to one run, so the effect is found again by its position in its step.
    const { effect: offset, call } = this.within;
    const { chosen, detail: was } = this;
    const again = (place: TracePlace): TracePlace => (this.#foundAgain.set(place, chosen), place);
    this.anchor = undefined;
    this.trail = [];
    this.select({ step }, chosen);
    const mayHaveMoved = branch.id !== before.id && this.#session.branchById(before.id) !== undefined;
    const isWhole = offset === undefined && call === undefined;
    if (isWhole && !mayHaveMoved) return;
    void this.#queue(async () => {
      // On another branch, the same step may have another number.
      const same = (mayHaveMoved ? await workspace.api.sameStep(before.id, step, branch.id) : undefined) ?? step;
      if (isWhole || same > branch.steps) return same === step ? undefined : again({ step: same });
      const now = await workspace.api.step(branch.id, same);
      if (offset === undefined) return again({ step: same, call: sameCall(was!, call!, now) });
      return offset < now.effects.length ? again({ step: same, effect: now.firstEffect + offset }) : { step: same };
    });
  }

  #set(place: TracePlace): void {
    const { steps } = this.#session.branch;
    this.touched = true;
    if (place.step !== this.place.step || place.effect !== undefined) this.following = false;
    this.place = place.step > steps ? { step: steps } : place;
  }

  /** Each move starts from where the one before it ended, however fast the keys are pressed. */
  #queue(find: () => Promise<TracePlace | undefined>): Promise<unknown> {
    const choice = this.#choices;
    this.#movesLeft++;
    this.#moves = this.#moves.then(async () => {
      const place = choice === this.#choices && (await this.#find(choice, find));
      this.#movesLeft--;
      if (place) this.#set(place);
    });
    return this.#moves;
  }

  /** Once the user has made a later choice, neither the place nor a failure to find it matters. */
  async #find(choice: number, find: () => Promise<TracePlace | undefined>): Promise<TracePlace | undefined> {
    const place = await find().catch(
      (error) => void (choice === this.#choices && this.#session.workspace.report(error)),
    );
    return choice === this.#choices ? place : undefined;
  }
}

function opening(branch: BranchInfo): TracePlace {
  return { step: branch.firstFailure ?? branch.steps };
}
