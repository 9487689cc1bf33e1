import { noSuchStep, type History } from '../history/history.ts';
import { readTrace } from '../node/traces/reader.ts';
import { advance } from '../node/traces/tail.ts';
import * as queries from '../queries/index.ts';
import { effectsJson } from '../queries/json.ts';
import { shownStepLines } from '../report/step.ts';
import { describeHeader, describeOrigin } from '../trace/describe.ts';
import type { ShownStep } from '../trace/entries.ts';
import { clone } from '../values/clone.ts';
import { colors, drained, print, printJson, printNote, progress } from './output.ts';
import { loadHistory } from './traces.ts';

interface ShowFlags {
  json?: boolean;
  step?: number;
  filter?: string;
}

/** Without a filter there is nothing to ask, so steps are printed as they are read, and none is kept. */
export async function show(path: string, flags: ShowFlags): Promise<void> {
  if (flags.filter?.trim()) return showMatches(path, flags.filter, flags);
  const report = progress(`Reading ${path}`);
  const reader = await readTrace(path, { onProgress: report });
  const { header } = reader;
  const isPlain = header.options === undefined && describeOrigin(header) === 'setup';
  if (!isPlain && !flags.json && flags.step === undefined) print(`${colors.dim(describeHeader(header))}\n`);
  const state = clone(header.state);
  await reader.each(
    (placed) => {
      advance(reader, state, placed);
      if (placed.number === (flags.step ?? placed.number)) printStep(placed, flags);
      return placed.number !== flags.step;
    },
    (fraction) => (report(fraction), drained()),
  );
  for (const notice of reader.notices) printNote(notice);
  checkStep(flags.step, reader.stepCount);
  if (reader.stepCount === 0) printNote(`${path} has no steps.`);
}

async function showMatches(path: string, filter: string, flags: ShowFlags): Promise<void> {
  queries.checkFilter(undefined, filter);
  const first = Math.max(1, flags.step ?? 1);
  let step = first;
  let matched = false;
  const printNew = async (growing: History): Promise<void> => {
    // This refuses a filter that does not fit the trace.
    if (step === first) queries.checkFilter(growing, filter);
    for (; step <= Math.min(flags.step ?? Infinity, growing.stepCount); step++) {
      const shown = queries.show(growing, step, filter);
      if (!shown) continue;
      matched = true;
      printStep(shown, flags);
      await drained();
    }
  };
  const history = await loadHistory(path, {}, async (growing) => {
    if (queries.isFilterSettled(growing, filter)) await printNew(growing);
  });
  await printNew(history);
  checkStep(flags.step, history.stepCount);
  if (!matched) printNote(`Nothing matches the filter. ${queries.checkFilter(history, filter) ?? ''}`.trim());
}

function checkStep(step: number | undefined, count: number): void {
  if (step !== undefined && (step < 1 || step > count)) throw noSuchStep(step, count);
}

function printStep(shown: ShownStep, { json, step }: ShowFlags): void {
  if (json) return effectsJson(shown).forEach(printJson);
  for (const line of shownStepLines(shown, colors, step === undefined ? 50 : Infinity)) print(line);
  if (step === undefined) print();
}
