import { changePage } from '../queries/changes.ts';
import { compareHistories, compareStates } from '../history/compare.ts';
import { hintAbout } from '../history/filter/hints.ts';
import { parseFilter } from '../history/filter/parse.ts';
import type { History } from '../history/history.ts';
import { explainMissing } from '../history/places.ts';
import { childrenOf } from '../queries/previews.ts';
import { finishInSlices } from '../history/task.ts';
import { fail } from '../values/user-error.ts';
import { MISSING, valueAt } from '../values/path.ts';
import type { BranchId, HistoryApi, Root } from './api.ts';
import { attempt, attemptAsync } from './outcome.ts';
import type { Workspace } from './workspace.ts';

export function historyApi(workspace: Workspace): HistoryApi {
  const explorer = (id: BranchId) => workspace.opened().branch(id).explorer;
  const history = (id: BranchId) => explorer(id).history;
  const oracle = () => workspace.opened().playing().oracle;

  return {
    steps: (id, ...rest) => explorer(id).steps(...rest),
    rowOf: (id, ...rest) => explorer(id).rowOf(...rest),
    step(id, step) {
      const error = workspace.opened().branch(id).run.hangs?.get(step);
      return { ...explorer(id).step(step), ...(error && { error }) };
    },
    cursorOf: (id, effect) => history(id).cursorOf(effect),
    move: (id, ...rest) => explorer(id).move(...rest),
    timeline: (id, ...rest) => explorer(id).timeline(...rest),
    changes: (id, ...rest) => explorer(id).changes(...rest),
    searchState: (id, at, text) => explorer(id).searchState(at, text),
    watch: (id, at, path) => attempt(() => explorer(id).watch(at, path)),
    plot: (id, ...rest) => attempt(() => explorer(id).plot(...rest)),
    why: (id, ...rest) => explorer(id).why(...rest),
    checkFilter: (text, id) =>
      attempt(() => {
        const filter = parseFilter(text);
        return id === undefined ? undefined : hintAbout(history(id), filter);
      }),
    matchesIn: (id, ...rest) => explorer(id).matchesIn(...rest),
    compare: (a, b) => finishInSlices(compareHistories(history(a), history(b))),
    compareState: (a, b, step, start, count) => changePage(compareStates(history(a), history(b), step), start, count),

    nextBreak: (id, from, direction, breakpoints) =>
      attemptAsync(() =>
        workspace.tasks.run(
          'Looking for a breakpoint',
          ({ signal }) => explorer(id).nextBreak(from, direction, breakpoints, signal),
          workspace.opened().ended.signal,
        ),
      ),

    children: (id, root, path, start, count) =>
      attemptAsync(async () =>
        'derived' in root
          ? oracle().derivedChildren(history(id), root.derived, path, start, count)
          : childrenOf(recorded(history(id), root), path, start, count),
      ),

    value: (id, root, path) =>
      attemptAsync(async () => {
        if ('derived' in root) return oracle().derivedValue(history(id), root.derived, path);
        const whole = recorded(history(id), root);
        const value = valueAt(whole, path);
        return value === MISSING ? fail('BAD_INPUT', explainMissing(whole, path)) : value;
      }),
  };
}

function recorded(history: History, root: Exclude<Root, { derived: unknown }>): unknown {
  if ('state' in root) return history.stateAt(root.state);
  const { step } = history.cursorOf(root.effect);
  return history.step(step).effects[root.effect - history.firstEffect(step)]!.effect;
}
