import type { LineRange, SourceLocation, SuiteReport } from '../../src/server/api.ts';
import type { SessionState } from './session.svelte.ts';

/** What the game's scenarios reach and notice. The server keeps the last report, so it outlasts a reload of the page. */
export class Suite {
  report = $state.raw<SuiteReport>();
  running = $state<'coverage' | 'mutants'>();
  readonly #session: SessionState;

  /** What has changed since the report was made, if anything. */
  readonly outdatedBy = $derived.by(() => {
    const { workspace, info } = this.#session;
    if (this.report?.version !== info.game?.version) return 'game';
    return this.report?.scenarioVersion === workspace.scenarioVersion ? undefined : 'scenarios';
  });
  /** The lines that the last check or coverage run never reached, for as long as it is up to date. */
  readonly #unreached = $derived.by((): { by: string; ranges: LineRange[] } | undefined => {
    const { checking, workspace, info } = this.#session;
    const [check, report] = [checking.result, this.report];
    if (report?.coverage && report.checksBefore >= (workspace.check?.finished ?? 0))
      return this.outdatedBy ? undefined : { by: 'the scenarios', ranges: report.coverage.unreached };
    return check && check.version === info.game?.version ? { by: 'the check', ranges: check.unreached } : undefined;
  });

  constructor(session: SessionState) {
    this.#session = session;
    const { api, report, standalone } = session.workspace;
    if (!standalone) api.lastSuiteReport().then((last) => (this.report ??= last), report);
  }

  /** If this line is in a range that was never reached: where the range starts, and what failed to reach it. */
  unreachedAt({ file, line }: SourceLocation): { line: number; by: string } | undefined {
    const range = this.#unreached?.ranges.find(
      (each) => each.file === file && each.line <= line && line <= each.endLine,
    );
    return range && { line: range.line, by: this.#unreached!.by };
  }

  async run(what: 'coverage' | 'mutants'): Promise<void> {
    const { workspace, checking } = this.#session;
    this.#session.centre = { kind: 'wiring' };
    checking.source = 'scenarios';
    this.running = what;
    this.report = (await workspace.attempt(() => workspace.api.reportOnSuite(what === 'mutants'))) ?? this.report;
    this.running = undefined;
  }
}
