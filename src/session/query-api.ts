import { checkBreakpointOrLine, nextBreakOrLine } from '../game-client/next-break.ts';
import type { History } from '../history/history.ts';
import type { Cursor, PathInput, Root } from '../queries/answers.ts';
import * as queries from '../queries/index.ts';
import { previewPlaces, previewWrites } from '../queries/previews.ts';
import type { Path } from '../values/path.ts';
import { pathsOf } from '../view/items.ts';
import type { BranchId } from './branch.ts';
import { comparingApi } from './comparing.ts';
import { scriptPosition } from './script.ts';
import type { Session } from './session.ts';
import { storedScene } from './views.ts';
import { wiring } from './wiring.ts';

/** The window's questions: those of src/queries, which describes them, with a branch in place of its history. */
export function queryApi(opened: () => Session) {
  const history = (id: BranchId): History => opened().branch(id).history;
  const game = () => opened().playing().client.queries;
  const stepper = () => opened().playing().client.stepper();
  const onBranch =
    <Args extends unknown[], Answer>(query: (history: History, ...args: Args) => Answer) =>
    (id: BranchId, ...args: Args): Answer =>
      query(history(id), ...args);

  return {
    steps: onBranch(queries.steps),
    rowOf: onBranch(queries.rowOf),
    cursorOf: (id: BranchId, effect: number) => history(id).cursorOf(effect),
    move: onBranch(queries.move),
    timeline: onBranch(queries.timeline),
    changes: onBranch(queries.changes),
    matchesIn: onBranch(queries.matchesIn),
    plot: onBranch(queries.plot),
    why: (id: BranchId, at: Cursor, path: PathInput, count: number, removed?: boolean) =>
      queries.why(history(id), at, path, count, removed).then(previewWrites),
    searchState: (id: BranchId, at: Cursor, text: string) =>
      queries.search(history(id), at, [], text, 200).then(previewPlaces),
    watch: (id: BranchId, at: Cursor, path: PathInput, most = 50) =>
      previewPlaces(queries.watch(history(id), at, path, most)),
    checkBreakpoint: (id: BranchId, text: string) => checkBreakpointOrLine(stepper, history(id), text),
    checkFilter: (text: string, id: BranchId) => queries.checkFilter(history(id), text),
    ...comparingApi(opened),
    script(id: BranchId, step: number) {
      const { script } = opened();
      return script && scriptPosition(script.commands, opened().branch(id), step);
    },

    step(id: BranchId, step: number) {
      const error = opened().hangAt(history(id), step);
      return { ...queries.step(history(id), step), ...(error && { error }) };
    },
    nextBreak: (id: BranchId, from: Cursor, direction: 1 | -1, breakpoints: string[], until?: Cursor) =>
      opened().activity.run(
        'Looking for a breakpoint',
        (op) => nextBreakOrLine(stepper, history(id), from, direction, breakpoints, { ...op, until }),
        opened().closed,
      ),
    children: (id: BranchId, root: Root, path: Path, start: number, count: number) =>
      'derived' in root
        ? game().ask(history(id), root.derived, 'derivedChildren', path, start, count)
        : queries.children(history(id), root, path, start, count),
    value: (id: BranchId, root: Root, path: Path) =>
      'derived' in root
        ? game().ask(history(id), root.derived, 'derivedValue', path)
        : queries.value(history(id), root, path),

    wiring: (id: BranchId) => wiring(opened(), id),
    /** Every move after a step. A scene has only the first. */
    moves: async (id: BranchId, step: number) => (await game().moves(history(id), step)).moves,
    /** `changed` has those of the view's paths that the cursor's effect or step changed. */
    async scene(id: BranchId, at: Cursor) {
      const shown = history(id);
      const scene = await (storedScene(opened(), id, at) ?? game().scene(shown, at));
      const paths = scene.view ? pathsOf(scene.view) : [];
      return { ...scene, changed: paths.length > 0 ? queries.changedPaths(shown, at, paths) : [] };
    },
    /** What `calls[call]` of a step read, found by running the step again. */
    reads: async (id: BranchId, step: number, call: number, start: number, count: number) =>
      (await game().reads(history(id), step, start, count))[call] ?? { total: 0, reads: [] },
    locations: () =>
      opened()
        .playing()
        .client.withProcess(({ call }) => call.locations()),
  };
}
