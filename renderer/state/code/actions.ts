import type { SourceLocation } from '../../../src/server/api.ts';
import type { ActionHandler, ActionHandlers } from '../actions.svelte.ts';
import type { SessionState } from '../session.svelte.ts';
import { stopAfter, type Move } from './stops.ts';

/** What the table's actions on code do, while the Code pane is on show. */
export function codeActions(session: SessionState): ActionHandlers {
  const { code, hits, lineBreakpoints, selection, workspace } = session;
  const waits = (): boolean => session.unsettled || code.waiting;
  const goTo = (stop: () => number | undefined): ActionHandler => ({
    run: () => code.goTo(stop()),
    enabled: () => stop() !== undefined,
    waits,
  });
  const step = (move: Move): ActionHandler =>
    goTo(() => (code.stop === undefined ? undefined : stopAfter(code.call!, code.stop, move)));
  const pass = (direction: 1 | -1): ActionHandler =>
    goTo(() => code.runs?.innermost?.starts[code.runs.innermost.index + direction]);
  const line = (direction: 1 | -1): ActionHandler => ({
    run() {
      const lines = [...code.file!.countable].filter((other) => (other - code.position!.at.line) * direction > 0);
      if (lines.length > 0) code.goToLine(lines.at(direction > 0 ? 0 : -1)!);
    },
    enabled: () => code.file,
    waits,
  });
  /** Within a statement of several lines, the action is on its first. */
  const onLine = (run: (at: SourceLocation) => void): ActionHandler => {
    const at = (): SourceLocation | undefined =>
      [code.position?.at, code.call?.stops[code.stop ?? -1]].find(
        (each) => each && code.file?.countable.has(each.line),
      );
    return { run: () => run(at()!), enabled: at, waits };
  };

  return {
    'step-back': step('back'),
    'step-over': step('over'),
    'step-into': step('into'),
    'step-out': step('out'),
    'previous-pass': pass(-1),
    'next-pass': pass(1),
    'line-above': line(-1),
    'line-below': line(1),
    'effect-side': {
      run() {
        const isApplied = code.call ? code.call.kind === 'apply' : code.side === 'applied';
        code.side = isApplied ? 'made' : 'applied';
        code.show(undefined);
      },
      enabled: () => selection.place.effect !== undefined,
      waits,
    },
    'line-hits': onLine((at) => hits.toggle(at)),
    'line-breakpoint': onLine((at) => lineBreakpoints.toggle(at)),
    'open-editor': {
      run: () => workspace.attempt(() => workspace.api.openInEditor(code.position!.at)),
      enabled: () => code.position,
      waits,
    },
  };
}
