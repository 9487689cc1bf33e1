import type { SourceLocation } from '../../../src/server/api.ts';
import { lineBreakpointText, readLineBreakpoint, type LineBreakpoint } from '../../../src/values/line-breakpoint.ts';
import type { SessionState } from '../session.svelte.ts';
import { statementIn } from './source-file.ts';
import { sameLine } from './subject.ts';

/**
 * The breakpoints that are on lines of code. Each keeps to its statement when an edit moves that. One whose statement
 * is not to be found is lost: it stops nowhere, and keeps its landmark in case a later edit brings the statement back.
 */
export class LineBreakpoints {
  #lost = $state.raw<{ text: string; landmark: string }[]>([]);
  #following: Promise<unknown> = Promise.resolve();
  readonly #session: SessionState;
  readonly #all = $derived.by(() =>
    this.#session.probes.breakpoints.flatMap((text) => {
      const line = readLineBreakpoint(text);
      return line ? { ...line, text } : [];
    }),
  );

  constructor(session: SessionState) {
    this.#session = session;
    const { code, probes } = session;
    $effect(() => {
      if (!session.playable) return;
      let isCurrent = true;
      const finding = this.#all.map(async ({ text, ...breakpoint }) => {
        const landmark = probes.landmarkOf(text);
        // The breakpoint's row in the inspector says what is wrong with its file.
        const source = await code.fileNamed(breakpoint.file).catch(() => undefined);
        if (!source) return [];
        const line = source.find(landmark, breakpoint.line);
        if (line === undefined) return { text, landmark, now: undefined };
        const now = line === breakpoint.line ? text : lineBreakpointText({ ...breakpoint, line });
        return { text, landmark: source.landmarkOf(line), now };
      });
      this.#following = Promise.all(finding).then((results) => {
        if (!isCurrent) return;
        const all = results.flat();
        // One may move to the line that another leaves, so all are taken off before any is put back.
        for (const { text, now } of all) if (now && now !== text) probes.remove('breakpoints', text);
        for (const { now, landmark } of all) if (now) probes.add('breakpoints', now, landmark);
        this.#lost = all.filter(({ now }) => !now);
      });
      return () => (isCurrent = false);
    });
  }

  /** The statement that a breakpoint was on, if it is lost. */
  lostFrom(text: string): string | undefined {
    const landmark = this.#session.probes.landmarkOf(text);
    return this.#lost.some((each) => each.text === text && each.landmark === landmark)
      ? statementIn(landmark)
      : undefined;
  }

  /** The breakpoints of every kind that can stop a run, once those on lines have been found in the code that is loaded. */
  async inForce(): Promise<string[]> {
    for (let waited; waited !== this.#following;) await (waited = this.#following);
    return this.#session.probes.breakpoints.filter((text) => this.lostFrom(text) === undefined);
  }

  on(at: SourceLocation): (LineBreakpoint & { text: string }) | undefined {
    return this.#all.find((each) => sameLine(each, at) && this.lostFrom(each.text) === undefined);
  }

  toggle({ file, line }: SourceLocation): void {
    const { probes } = this.#session;
    const old = this.on({ file, line });
    if (old) probes.remove('breakpoints', old.text);
    else probes.add('breakpoints', lineBreakpointText({ file, line }));
  }

  /** Rejects a condition that cannot be read, and then leaves the breakpoint as it was. */
  async set(breakpoint: LineBreakpoint): Promise<void> {
    const { probes, workspace, branch } = this.#session;
    const text = lineBreakpointText(breakpoint);
    await workspace.api.checkBreakpoint(branch.id, text);
    const old = this.on(breakpoint);
    if (old) probes.remove('breakpoints', old.text);
    probes.add('breakpoints', text);
  }
}
