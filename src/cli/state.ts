import { noSuchEffect, noSuchStep } from '../history/history.ts';
import { explainMissing, lookUp, resolvePath } from '../history/places.ts';
import { searchState } from '../queries/previews.ts';
import { finish } from '../history/task.ts';
import { Series } from '../history/series.ts';
import { readTrace } from '../node/traces/reader.ts';
import { UserError } from '../values/user-error.ts';
import { valueLines } from '../text/value.ts';
import { applyChanges } from '../values/change.ts';
import { identical } from '../values/equal.ts';
import { formatValue } from '../values/format.ts';
import { parsePath } from '../values/parse-path.ts';
import { ANY_KEY, formatPath, MISSING, valueAt, type Path } from '../values/path.ts';
import { drained, print, printJson, printNote, progress } from './output.ts';
import { cursorFor, loadHistory, requireState, type MomentOptions } from './traces.ts';

interface StateOptions extends MomentOptions {
  search?: string;
  watch?: boolean;
}

export async function state(trace: string, text: string | undefined, options: StateOptions): Promise<void> {
  const query = parsePath(text ?? '');
  if (options.watch) return printSeries(trace, query, options);
  const root = await streamState(trace, options);
  const path = resolvePath(root, query);
  let value = lookUp(root, path);
  const over = path.includes(ANY_KEY) ? valueAt(root, path.slice(0, path.indexOf(ANY_KEY))) : undefined;
  if (value === MISSING && valueAt(over, [Array.isArray(over) ? 'length' : 'size']) === 0) value = [];
  if (value === MISSING) throw new UserError(`There is no ${formatPath(path)}: ${explainMissing(root, path)}`);
  if (options.search !== undefined) {
    for (const place of finish(searchState(value, options.search, Infinity)).rows) {
      const found = { path: formatPath([...path, ...place]), value: valueAt(value, place) };
      if (options.json) printJson(found);
      else print(`${found.path}  ${formatValue(found.value)}`);
    }
  } else if (options.json) printJson(value);
  else for (const line of valueLines(value)) print(line);
}

/** One pass with no index, so memory does not follow the length of the trace. */
async function streamState(trace: string, { step: last, effect, undone }: StateOptions): Promise<unknown> {
  const reader = await readTrace(trace);
  const root = reader.header.state;
  await reader.each(
    ({ step, number, firstEffect }) => {
      if (last === 0) return false;
      const count = Math.min(step.effects.length, (effect ?? Infinity) - firstEffect + 1);
      const reached = effect === undefined ? number === last : effect < firstEffect + step.effects.length;
      if (!step.error || (reached && undone)) {
        if (step.edit) applyChanges(root, step.edit.changes);
        for (let i = 0; i < count; i++) applyChanges(root, step.effects[i]!.changes);
      }
      return !reached;
    },
    progress(`Reading ${trace}`),
  );
  requireState(reader.header, trace);
  for (const notice of reader.notices) printNote(notice);
  if (last !== undefined && last > reader.stepCount) throw noSuchStep(last, reader.stepCount);
  if (effect !== undefined && effect >= reader.effectCount) throw noSuchEffect(effect, reader.effectCount);
  return root;
}

async function printSeries(trace: string, query: Path, options: StateOptions): Promise<void> {
  const history = await loadHistory(trace, options);
  requireState(history.header, trace);
  const path = resolvePath(history.header.state, query);
  const watch = new Series(history, path);
  finish(watch.run());
  const end = history.positionOf(cursorFor(history, options));
  let previous: unknown = MISSING;
  let printed = false;
  for (let point = -1, count = watch.positions.countUpTo(end); point < count; point++) {
    const cursor = history.cursorAt(point < 0 ? -1 : watch.positions.at(point));
    const value = lookUp(history.stateAt(cursor), path);
    if (identical(value, previous)) continue;
    [previous, printed] = [value, true];
    const id = cursor.effect === undefined ? '' : ` #${cursor.effect}`;
    if (options.json) printJson({ ...cursor, ...(value === MISSING ? { removed: true } : { value }) });
    else print(`step ${cursor.step}${id}  ${value === MISSING ? 'removed' : formatValue(value)}`);
    await drained();
  }
  if (!printed) throw new UserError(`There is no ${formatPath(path)}: ${explainMissing(history.header.state, path)}`);
}
