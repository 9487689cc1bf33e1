import type { History } from '../history/history.ts';
import { explainMissing, lookUp, resolvePath } from '../history/places.ts';
import { finish } from '../history/task.ts';
import { writesTo, type ValueWrite } from '../history/why.ts';
import { UserError } from '../values/user-error.ts';
import { changeText, stepLines } from '../text/step.ts';
import { chainOf } from '../trace/entries.ts';
import type { Change } from '../values/change.ts';
import { formatValue, printable } from '../values/format.ts';
import { parsePath } from '../values/parse-path.ts';
import { formatPath, MISSING } from '../values/path.ts';
import { changeJson, entryJson } from '../queries/json.ts';
import { colors, print, printJson } from './output.ts';
import { cursorFor, loadHistory, requireState, type MomentOptions } from './traces.ts';

interface WhyOptions extends MomentOptions {
  all?: boolean;
  removed?: boolean;
}

const WRITES_LISTED = 10;

export async function why(trace: string, text: string, options: WhyOptions): Promise<void> {
  const query = parsePath(text);
  const history = await loadHistory(trace, options);
  requireState(history.header, trace);
  const cursor = cursorFor(history, options);
  const state = history.stateAt(cursor);
  const path = resolvePath(state, query);
  const name = formatPath(path);
  const most = options.all ? Infinity : WRITES_LISTED;
  const touches = finish(writesTo(history, cursor, path, most + 1, options.removed));
  if (
    options.removed &&
    (touches[0]?.after !== MISSING || history.cursorAt(touches[0].position).step !== cursor.step)
  ) {
    throw new UserError(`Step ${cursor.step} removed nothing from ${name}. Name the removal with --step or --effect.`);
  }
  const value = options.removed ? MISSING : lookUp(state, path);
  if (value === MISSING && !touches[0]) throw new UserError(`There is no ${name}: ${explainMissing(state, path)}`);

  const writes = touches.slice(0, most).map((touch) => describe(history, touch));
  const more = touches.length > most;
  const [last] = writes;
  const placed = last && history.placed(last.step);
  const index = placed && last.id !== null ? last.id - placed.firstEffect : undefined;
  if (options.json) {
    return printJson({
      path: name,
      step: last?.step ?? 0,
      command: placed?.step.command ?? null,
      chain: index === undefined ? [] : chainOf(placed!, index).map(entryJson),
      ...(placed?.step.edit && { edit: placed.step.edit.label }),
      ...(options.all && { writes: writes.map(({ change, ...write }) => ({ ...write, ...changeJson(change) })) }),
    });
  }
  const subject = `${colors.bold(name || 'The state')} ${value === MISSING ? 'is gone' : `is ${formatValue(value)}`}`;
  if (!placed) return print(`${subject}, as it has been since the start.`);
  print(`${subject}. It was last changed by ${printable(last.by)}:\n`);
  for (const line of stepLines(placed, { colors, only: new Set(index === undefined ? [] : [index]) })) print(line);
  print('\nWrites, newest first:');
  for (const { step, id, by, change } of writes) {
    print(
      `  ${colors.dim(`step ${step}${id === null ? '' : ` #${id}`}`)} ${printable(by)}  ${changeText(change, colors)}`,
    );
  }
  if (more) print('  … add --all for the earlier ones');
}

function describe(history: History, { position, path, before, after }: ValueWrite) {
  const { step, effect: id = null } = history.cursorAt(position);
  const { turn, name } = history.summary(step);
  const by = id === null ? `the edit ${formatValue(name)}` : history.stepIndex.kindAt(position).type;
  const change: Change =
    before === MISSING
      ? { op: 'insert', path, after }
      : after === MISSING
        ? { op: 'remove', path, before }
        : { op: 'set', path, before, after };
  return { step, turn, id, by, change };
}
