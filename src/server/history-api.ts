import { changePage } from '../queries/changes.ts';
import { compareHistories, compareStates } from '../history/compare.ts';
import { hintAbout } from '../history/filter/hints.ts';
import { parseFilter } from '../history/filter/parse.ts';
import type { History } from '../history/history.ts';
import { explainMissing } from '../history/places.ts';
import { childrenOf } from '../queries/previews.ts';
import { finishInSlices } from '../history/task.ts';
import { fail } from '../values/user-error.ts';
import { MISSING, valueAt, type Path } from '../values/path.ts';
import type * as H from '../queries/answers.ts';
import { Explorer } from '../history/explorer.ts';
import type { BranchId } from '../session/branch.ts';
import type { Workspace } from './workspace.ts';

const explorers = new WeakMap<History, Explorer>();

/** Questions about a branch. `filter` is the text of the filter box; one that cannot be read is ignored. */
export function historyApi({ opened, activity }: Workspace) {
  const history = (id: BranchId) => opened().branch(id).history;
  const explorer = (id: BranchId) =>
    explorers.get(history(id)) ?? explorers.set(history(id), new Explorer(history(id))).get(history(id))!;
  const oracle = () => opened().playing().oracle;
  type Args<Name extends Exclude<keyof Explorer, 'history'>> = Parameters<Explorer[Name]>;

  return {
    steps: (id: BranchId, ...rest: Args<'steps'>) => explorer(id).steps(...rest),
    rowOf: (id: BranchId, ...rest: Args<'rowOf'>) => explorer(id).rowOf(...rest),
    step(id: BranchId, step: number): H.StepDetail {
      const error = opened().hangs.get(history(id))?.get(step);
      return { ...explorer(id).step(step), ...(error && { error }) };
    },
    cursorOf: (id: BranchId, effect: number) => history(id).cursorOf(effect),
    move: (id: BranchId, ...rest: Args<'move'>) => explorer(id).move(...rest),
    timeline: (id: BranchId, ...rest: Args<'timeline'>) => explorer(id).timeline(...rest),
    changes: (id: BranchId, ...rest: Args<'changes'>) => explorer(id).changes(...rest),
    searchState: (id: BranchId, at: H.Cursor, text: string) => explorer(id).searchState(at, text),
    watch: (id: BranchId, at: H.Cursor, path: string) => explorer(id).watch(at, path),
    plot: (id: BranchId, ...rest: Args<'plot'>) => explorer(id).plot(...rest),
    why: (id: BranchId, ...rest: Args<'why'>) => explorer(id).why(...rest),
    /** Fails where the filter cannot be read. Otherwise it says what the filter names that the branch lacks. */
    checkFilter: (text: string, id: BranchId) => hintAbout(history(id), parseFilter(text)),
    matchesIn: (id: BranchId, ...rest: Args<'matchesIn'>) => explorer(id).matchesIn(...rest),
    compare: (a: BranchId, b: BranchId) => finishInSlices(compareHistories(history(a), history(b))),
    compareState: (a: BranchId, b: BranchId, step: number, start: number, count: number) =>
      changePage(compareStates(history(a), history(b), step), start, count),

    nextBreak: (id: BranchId, from: H.Cursor, direction: 1 | -1, breakpoints: H.Breakpoint[]) =>
      activity.run(
        'Looking for a breakpoint',
        ({ signal }) => explorer(id).nextBreak(from, direction, breakpoints, signal),
        opened().closed,
      ),

    children: (id: BranchId, root: H.Root, path: Path, start: number, count: number) =>
      'derived' in root
        ? oracle().derivedChildren(history(id), root.derived, path, start, count)
        : childrenOf(recorded(history(id), root), path, start, count),

    value(id: BranchId, root: H.Root, path: Path): unknown {
      if ('derived' in root) return oracle().derivedValue(history(id), root.derived, path);
      const whole = recorded(history(id), root);
      const value = valueAt(whole, path);
      return value === MISSING ? fail('BAD_INPUT', explainMissing(whole, path)) : value;
    },
  };
}

function recorded(history: History, root: Exclude<H.Root, { derived: unknown }>): unknown {
  if ('state' in root) return history.stateAt(root.state);
  const { step } = history.cursorOf(root.effect);
  return history.step(step).effects[root.effect - history.firstEffect(step)]!.effect;
}
