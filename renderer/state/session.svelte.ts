import { untrack } from 'svelte';
import type { BranchId, BranchInfo, Cursor, ServerApi, SessionInfo, ValuePlace } from '../../src/server/api.ts';
import type { Path } from '../../src/values/path.ts';
import { keepAddress } from './address.svelte.ts';
import { Board } from './board.svelte.ts';
import { keepBookmark } from './bookmark.svelte.ts';
import { Checking } from './checking.svelte.ts';
import { CodeState } from './code/code.svelte.ts';
import { Hits } from './code/hits.svelte.ts';
import { LineBreakpoints } from './code/line-breakpoints.svelte.ts';
import { DomainColors } from './domain-colors.ts';
import { FilterState } from './filter.svelte.ts';
import { Inspection, sendablePath } from './inspection.svelte.ts';
import { runToShow, showRun } from './live.ts';
import { OpenQuestions } from './open-questions.ts';
import { Player } from './player.svelte.ts';
import { Probes } from './probes.svelte.ts';
import { query, type Query } from './query.svelte.ts';
import { SelectionState } from './selection.svelte.ts';
import { Suite } from './suite.svelte.ts';
import { Viewport } from './viewport.svelte.ts';
import type { WorkspaceState } from './workspace.svelte.ts';

type Args<Name extends keyof ServerApi> = Parameters<ServerApi[Name]>;
export type QueryFor<Name extends keyof ServerApi> = Query<Args<Name>, Awaited<ReturnType<ServerApi[Name]>>>;

/** How long after its question an answer may wait for the others. */
const TOGETHER_MS = 30;

/** What the middle of the window shows. */
type Centre = { kind: 'step' | 'wiring' } | { kind: 'compare'; other: BranchId };

/** The panes that share the middle of the window. */
export type MiddlePane = 'Source tree' | 'Game' | 'Code';

/** One opened game or trace, with the user's place in it. */
export class SessionState {
  readonly workspace: WorkspaceState;
  readonly colors: DomainColors;
  readonly questions = new OpenQuestions();
  info: SessionInfo;
  centre = $state.raw<Centre>({ kind: 'step' });
  /** The pane that has the whole middle to itself. */
  enlarged = $state<MiddlePane>();
  // Assigned in the constructor, inside the effect root that `dispose` ends.
  selection!: SelectionState;
  filter!: FilterState;
  inspection!: Inspection;
  probes!: Probes;
  viewport!: Viewport;
  player!: Player;
  board!: Board;
  checking!: Checking;
  code!: CodeState;
  hits!: Hits;
  lineBreakpoints!: LineBreakpoints;
  suite!: Suite;
  scene!: QueryFor<'scene'>;
  locationsAnswer!: QueryFor<'locations'>;
  readonly dispose: () => void;

  readonly branch: BranchInfo = $derived.by(() => this.branchById(this.info.branch)!);
  /** Whether commands can be sent. */
  readonly playable = $derived.by(() => this.info.game !== undefined && this.branch.hasState);
  /** What to call the opened file, where it is not a game. */
  readonly fileKind = $derived.by(() => (this.branch.from === 'save' && this.branch.steps === 0 ? 'save' : 'trace'));
  /** The moment of the view. A page holds one for each step, and none for the effects in between. */
  readonly sceneCursor: Cursor = $derived.by(() =>
    this.info.storedViews ? { step: this.selection.place.step } : this.selection.cursor,
  );
  readonly locations = $derived.by(() => this.locationsAnswer.value);
  /** It changes when an answer to the same question might. */
  readonly version = $derived.by(() =>
    [this.workspace.connections, this.branch.revision, this.info.game?.path, this.info.game?.version].join(),
  );

  /** The address that the page was opened with is about the first session only. */
  constructor(workspace: WorkspaceState, info: SessionInfo, isFirst: boolean) {
    this.workspace = workspace;
    this.info = $state.raw(info);
    this.colors = new DomainColors(info.name, workspace.preferences, () => this.branch.domains);
    this.dispose = $effect.root(() => {
      this.filter = new FilterState(this);
      this.selection = new SelectionState(this);
      this.inspection = new Inspection(this);
      this.probes = new Probes(info.name, workspace.preferences);
      this.viewport = new Viewport(this);
      this.player = new Player(this);
      this.checking = new Checking(this);
      this.code = new CodeState(this);
      this.hits = new Hits(this);
      this.lineBreakpoints = new LineBreakpoints(this);
      this.suite = new Suite(this);
      this.scene = this.ask('scene', () =>
        this.playable || this.info.storedViews ? [this.branch.id, this.sceneCursor] : undefined,
      );
      this.board = new Board(this);
      this.locationsAnswer = this.ask('locations', () => (this.info.game ? [] : undefined));
      // A save has no steps to look at.
      if (untrack(() => this.fileKind === 'save')) this.inspection.tab = 'state';
      // A reload of an exported page, or a link to it, gives its own trace and not one that was dropped on it.
      if (workspace.standalone && !isFirst) return;
      const addressBefore = keepBookmark(this);
      keepAddress(this, isFirst && addressBefore !== location.hash);
    });
  }

  /** The selection and its detail have yet to catch up with what the user has done. */
  get unsettled(): boolean {
    return this.player.sending || this.selection.moving || this.selection.behind;
  }

  branchById(id: BranchId): BranchInfo | undefined {
    return this.info.branches.find((branch) => branch.id === id);
  }

  /** Keeps the answer to a server call up to date. `dependsOn` gives what else, beside the arguments, changes it. */
  ask<Name extends keyof ServerApi>(
    name: Name,
    args: () => Args<Name> | undefined,
    dependsOn?: () => unknown,
  ): QueryFor<Name> {
    const call = this.workspace.api[name] as unknown as (
      ...args: Args<Name>
    ) => Promise<NonNullable<QueryFor<Name>['value']>>;
    return query(
      args,
      () => [this.version, dependsOn?.()],
      (values) => this.questions.together(call(...values), TOGETHER_MS),
    );
  }

  update(info: SessionInfo): void {
    const before = this.branch;
    const arrived = runToShow(this, info);
    if (arrived !== undefined) void showRun(this, arrived);
    this.info = info;
    this.selection.follow(before);
    const { centre } = this;
    if (centre.kind === 'compare' && (centre.other === info.branch || !this.branchById(centre.other))) {
      const other = before.id === info.branch ? this.branch.reloaded?.old : this.branchById(before.id)?.id;
      this.centre = other === undefined ? { kind: 'step' } : { kind: 'compare', other };
    }
  }

  /** Shows the history of a value as it stood at a moment, and goes to the effect that wrote it. */
  async explain(path: Path, at: Cursor = this.selection.cursor, removed = false): Promise<void> {
    const { selection, inspection } = this;
    inspection.showWhy(path, at, removed);
    const findWriter = async (): Promise<Cursor | undefined> => {
      const { writes } = await this.workspace.api.why(this.branch.id, at, sendablePath(path), 1, removed);
      return writes[0]?.cursor;
    };
    // Pinned along with the jump, or Why would be asked and drawn again for the place jumped to.
    await selection.jumpWhenKnown(findWriter, () => inspection.pinWhy(at));
  }

  /** As `explain`, for a value that may be derived. No effect wrote that, so its derive's lines are shown. */
  explainPlace({ from, path, at }: ValuePlace): void {
    if (from === 'state') return void this.explain(path, at);
    this.inspection.showWhy(path, at, false, 'derived');
    this.code.show({ target: { derive: String(path[0]), at } });
  }

  /** Sets another branch beside this one, at the first step where they differ. */
  compareWith(other: BranchId): void {
    this.centre = { kind: 'compare', other };
    void this.selection.jumpWhenKnown(async () => {
      const { step } = await this.workspace.api.compare(other, this.branch.id);
      return step === undefined ? undefined : { step };
    });
  }
}
