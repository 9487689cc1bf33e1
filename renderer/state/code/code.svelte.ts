// The Code pane's state. It follows the selection, which stands for one call (subject.ts). Within that call the user has
// a position: a stop, and a marked line. A link can put another subject in the pane, until the selection next moves.
// Everything that the pane draws, its title included, comes from `shown`, so the lines and the name always agree.
import type { CallRef, OpenedCall, Problem, SourceLocation, StepDetail } from '../../../src/server/api.ts';
import { stringify } from '../../../src/values/encode.ts';
import { afterPaint } from '../../widgets/before-paint.svelte.ts';
import { settled } from '../../widgets/settled.svelte.ts';
import { query, type Query } from '../query.svelte.ts';
import type { SessionState } from '../session.svelte.ts';
import type { TracePlace } from '../step-links.ts';
import { GameFiles, type NeededFiles } from './game-files.ts';
import { Lull } from './lull.svelte.ts';
import { opening, restore, runOf, save, type Position, type SavedPosition } from './position.ts';
import { lineKey, shownRuns } from './shown-runs.ts';
import type { SourceFile } from './source-file.ts';
import { callStack, stopOnLine } from './stops.ts';
import { callAgain, failedTarget, sameLine, targetAt, type EffectSide, type Subject } from './subject.ts';

/** The other panes' questions go first, for this long at most. It is also the pause that steps must make as they pour in. */
const STAND_BACK_MS = 60;

interface Question extends Subject {
  branch: number;
  version: string;
}

export interface Shown extends Question, NeededFiles {
  call?: OpenedCall | undefined;
}

/** What the user did in the pane while one place was selected. Going back to the place brings it back. */
interface Visit {
  /** What a link put in the pane, and the run whose numbers it has. */
  link?: { subject: Subject; run: string } | undefined;
  /** What the link showed in that run, by which to find it in another. */
  seen?: { call: CallRef | undefined; detail: StepDetail | undefined; position: SavedPosition };
  position?: SavedPosition;
}

export class CodeState {
  side = $state<EffectSide>('made');
  readonly #session: SessionState;
  readonly #answer: Query<Question, Shown | undefined>;
  readonly #visits = new WeakMap<TracePlace, Visit>();
  #visitsChanged = $state(0);
  readonly #files: GameFiles;
  #lastSubject: Subject | undefined;
  #lastPosition: { shown: Shown; position: Position | undefined } | undefined;

  readonly #visit = $derived.by(() => (void this.#visitsChanged, this.#visits.get(this.#session.selection.chosen)));
  readonly #run = $derived.by(() => runOf({ branch: this.#session.branch.id, version: this.#session.version }));
  /** The selected step's details are still on their way, so its call is not known. */
  readonly #undecided = $derived.by(() => {
    const { behind, moving } = this.#session.selection;
    const link = this.#visit?.link;
    return link ? link.run !== this.#run && (behind || moving) : behind;
  });
  /** What a link put in the pane. After a reload or a change to the past, it is the same call of the new run. */
  readonly #linked: Subject | undefined = $derived.by(() => {
    const { link, seen } = this.#visit ?? {};
    if (!link || link.run === this.#run || this.#undecided) return link?.subject;
    if (!seen?.call) return seen && link.subject;
    const target = callAgain(seen.call, seen.detail, this.#session.selection.detail);
    return target && { target };
  });
  readonly subject: Subject | undefined = $derived.by(() => {
    const { place, detail } = this.#session.selection;
    if (this.#undecided) return this.#lastSubject;
    const target = detail?.step === place.step ? targetAt(detail, place, this.side) : undefined;
    return (this.#lastSubject = this.#linked ?? (target && { target }));
  });
  readonly #isOnShow = $derived.by(() => {
    const { playable, centre, enlarged = 'Code' } = this.#session;
    return playable && centre.kind === 'step' && enlarged === 'Code';
  });
  readonly #question: Question | undefined = $derived.by(() => {
    const { branch, version } = this.#session;
    return this.#isOnShow && this.subject ? { ...this.subject, branch: branch.id, version } : undefined;
  });
  /** `shown` is still the answer to an earlier question. */
  readonly waiting = $derived.by(() => this.#undecided || stringify(this.#answer.args) !== stringify(this.#question));

  readonly position: Position | undefined = $derived.by(() => {
    const { shown } = this;
    if (!shown) return undefined;
    if (this.waiting && this.#lastPosition?.shown === shown) return this.#lastPosition.position;
    const saved = this.#visit?.position ?? this.#visit?.seen?.position;
    const position = (saved && restore(saved, shown)) ?? opening(shown);
    this.#lastPosition = { shown, position };
    return position;
  });
  /** The stops on the call stack, innermost first. */
  readonly stack = $derived.by(() =>
    this.call && this.position?.stop !== undefined ? callStack(this.call, this.position.stop) : [],
  );
  /** The stop that the listing is on. */
  readonly stop: number | undefined = $derived.by(() => this.stack[this.position?.level ?? 0]);
  readonly runs = $derived.by(() => (this.stop === undefined ? undefined : shownRuns(this.call!, this.stop)));
  readonly file = $derived.by(() => this.position && this.shown!.files.get(this.position.at.file));

  constructor(session: SessionState) {
    this.#session = session;
    this.#files = new GameFiles(session);
    const steps = new Lull(() => (session.branch.feed || session.branch.loading) && session.branch.steps);
    this.#answer = query(
      () => this.#question,
      () => this.subject?.at && session.info.game?.problem,
      async (question) => {
        await Promise.all([steps.lasts(STAND_BACK_MS), session.questions.answered(STAND_BACK_MS)]);
        // Lines take the longest to find and to draw, so the frame with the other panes' answers comes first.
        await afterPaint(STAND_BACK_MS);
        return stringify(question) === stringify(this.#question) ? this.#fetch(question) : this.shown;
      },
    );
    $effect(() => {
      const visit = this.#visit;
      if (visit?.link?.run !== this.#run || this.waiting || session.selection.behind) return;
      const { shown, position } = this;
      // The place of a save that did not load is of no more use once one does.
      if (position && !shown!.broken)
        visit.seen = { call: shown!.call?.call, detail: session.selection.detail, position: save(position, shown!) };
    });
    // While the pane is empty, the process that gives lines can start. If it cannot, the first question says why.
    const isIdle = settled(() => session.version);
    $effect(() => {
      if (isIdle.current && this.#isOnShow && !this.#question) session.workspace.api.prepareLines().catch(() => {});
    });
  }

  get shown(): Shown | undefined {
    return this.#answer.value;
  }

  get call(): OpenedCall | undefined {
    return this.shown?.call;
  }

  get problem(): Problem | undefined {
    return this.waiting ? undefined : this.#answer.problem;
  }

  /** Whether a link has put something other than the selection's own call in the pane. */
  get isDiverted(): boolean {
    return this.#linked !== undefined;
  }

  /** Shows a subject until the selection moves. With none, it shows the selection's call again. */
  show(subject: Subject | undefined): void {
    const session = this.#session;
    this.#save({ link: subject && { subject, run: this.#run } });
    if (session.centre.kind !== 'step') session.centre = { kind: 'step' };
    if (session.enlarged !== 'Code') session.enlarged = undefined;
  }

  /** Shows a line: in the failed call if it is on the error's stack, and otherwise as it stands in its file. */
  showSource({ file, line }: SourceLocation): void {
    const { selection, info } = this.#session;
    const { detail } = selection;
    const at = { file, line };
    const frames = detail?.error?.stack ?? [];
    const isBroken = info.game?.problem?.file === file && info.game.problem.line === line;
    const onStack = !isBroken && frames.some((frame) => sameLine(frame, at));
    this.show({ target: onStack ? failedTarget(detail!) : undefined, at });
  }

  goTo(stop: number | undefined, level = 0): void {
    if (stop === undefined || this.waiting) return;
    const { file, line } = this.call!.stops[callStack(this.call!, stop)[level]!]!;
    this.#moveTo({ stop, level, at: { file, line } });
  }

  /** Marks a line of the file on show, and goes to its run if it has one. */
  goToLine(line: number): void {
    if (!this.position || this.waiting) return;
    const at = { file: this.position.at.file, line };
    if (sameLine(at, this.position.at)) return;
    const shownRun = this.runs?.lines.get(lineKey(at))?.stops[0];
    const stop = shownRun ?? (this.stop === undefined ? undefined : stopOnLine(this.call!, at, this.stop));
    if (stop === undefined) this.#moveTo({ ...this.position, at });
    else this.goTo(stop);
  }

  /** One of the files of the code that runs. */
  fileNamed(name: string): Promise<SourceFile> {
    return this.#files.named(name);
  }

  #moveTo(position: Position): void {
    this.#save({ ...this.#visit, position: save(position, this.shown!) });
  }

  #save(visit: Visit): void {
    this.#visits.set(this.#session.selection.chosen, visit);
    this.#visitsChanged++;
  }

  async #fetch(question: Question): Promise<Shown> {
    const { branch, target, at } = question;
    const call = target && (await this.#session.workspace.api.lines(branch, target));
    return { ...question, call, ...(await this.#files.needed(call, at)) };
  }
}
