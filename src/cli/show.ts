import { noSuchStep } from '../history/history.ts';
import { hintAbout } from '../history/filter/hints.ts';
import { compileFilter, type PositionTest } from '../history/filter/match.ts';
import { parseFilter } from '../history/filter/parse.ts';
import { readTrace } from '../node/traces/reader.ts';
import { missLines } from '../text/miss.ts';
import { stepLines } from '../text/step.ts';
import { entryOf, type PlacedStep } from '../trace/entries.ts';
import { entryJson } from '../queries/json.ts';
import { colors, drained, print, printJson, printNote, progress } from './output.ts';
import { loadHistory } from './traces.ts';

interface ShowOptions {
  json?: boolean;
  step?: number;
  filter?: string;
}

export async function show(path: string, options: ShowOptions): Promise<void> {
  if (options.filter?.trim()) return showMatches(path, options.filter, options);
  const report = progress(`Reading ${path}`);
  const reader = await readTrace(path, { onProgress: report });
  await reader.each(
    (placed) => {
      if (placed.number === (options.step ?? placed.number)) printStep(placed, options);
      return placed.number !== options.step;
    },
    (fraction) => (report(fraction), drained()),
  );
  for (const notice of reader.notices) printNote(notice);
  checkStep(options.step, reader.stepCount);
  if (reader.stepCount === 0) printNote(`${path} has no steps.`);
}

async function showMatches(path: string, text: string, options: ShowOptions): Promise<void> {
  const filter = parseFilter(text);
  let test: PositionTest | undefined;
  let step = Math.max(1, options.step ?? 1);
  let matched = false;
  const history = await loadHistory(path, {}, async (history) => {
    const { positionEnds } = history.stepIndex;
    test ??= compileFilter(history, filter);
    for (; step <= Math.min(options.step ?? Infinity, history.stepCount); step++) {
      const first = positionEnds.at(step - 1);
      const only = new Set<number>();
      for (let position = first; position < positionEnds.at(step); position++)
        if (test(position, step)) only.add(position - first);
      if (only.size === 0) continue;
      matched = true;
      printStep(history.placed(step), options, only);
      await drained();
    }
  });
  checkStep(options.step, history.stepCount);
  if (!matched) printNote(`Nothing matches the filter. ${hintAbout(history, filter) ?? ''}`.trim());
}

function checkStep(step: number | undefined, count: number): void {
  if (step !== undefined && (step < 1 || step > count)) throw noSuchStep(step, count);
}

function printStep(placed: PlacedStep, { json, step }: ShowOptions, only?: Set<number>): void {
  if (json) {
    placed.step.effects.forEach(
      (_, index) => (only?.has(index) ?? true) && printJson(entryJson(entryOf(placed, index))),
    );
    return;
  }
  for (const line of stepLines(placed, { colors, only, mostChanges: step === undefined ? 50 : Infinity })) print(line);
  for (const unmet of placed.step.unmet ?? []) {
    const message = `${unmet.file}:${unmet.line}: ${unmet.message}`;
    for (const line of missLines({ ...unmet, message }, colors)) print(line);
  }
  if (step === undefined) print();
}
