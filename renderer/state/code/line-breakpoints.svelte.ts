import type { SourceLocation } from '../../../src/server/api.ts';
import { lineBreakpointText, readLineBreakpoint, type LineBreakpoint } from '../../../src/values/line-breakpoint.ts';
import type { SessionState } from '../session.svelte.ts';
import { sameLine } from './subject.ts';

/** The breakpoints that are on lines of code. Each keeps to its line when an edit above it moves that. */
export class LineBreakpoints {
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
      for (const { text, ...breakpoint } of this.#all) {
        code.fileNamed(breakpoint.file).then(
          (source) => {
            if (!isCurrent) return;
            const line = source.find(probes.landmarkOf(text), breakpoint.line);
            const moved = line === breakpoint.line ? text : lineBreakpointText({ ...breakpoint, line });
            if (moved !== text) probes.remove('breakpoints', text);
            probes.add('breakpoints', moved, source.landmarkOf(line));
          },
          // The breakpoint's row in the inspector says what is wrong with it.
          () => {},
        );
      }
      return () => (isCurrent = false);
    });
  }

  on(at: SourceLocation): (LineBreakpoint & { text: string }) | undefined {
    return this.#all.find((each) => sameLine(each, at));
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
