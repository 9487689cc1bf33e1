import { readTrace } from '../node/traces/reader.ts';
import { readMoment } from '../node/traces/tail.ts';
import { search, series, value } from '../queries/index.ts';
import { locatedJson } from '../queries/json.ts';
import { foundLines, pointPrinter } from '../report/state.ts';
import { valueLines } from '../text/value.ts';
import { parsePath } from '../values/parse-path.ts';
import { printNote, progress } from './output.ts';
import { historyAt, printAnswer, refuseMisfit, requireState, type MomentFlags } from './traces.ts';

type StateFlags = MomentFlags & { search?: string; watch?: boolean };

export async function state(trace: string, text = '', flags: StateFlags): Promise<void> {
  const path = parsePath(text);
  if (flags.watch) return printAnswer(flags, series(...(await historyAt(trace, flags)), text), pointPrinter());
  const reader = await readTrace(trace, { orSave: true });
  const [history, at] = await readMoment(reader, flags, progress(`Reading ${trace}`));
  requireState(reader.header, trace);
  for (const notice of reader.notices) printNote(notice);
  if (reader.misfit) refuseMisfit(reader.misfit, flags);
  if (flags.search === undefined) return printAnswer(flags, [value(history, { state: at }, path)], valueLines);
  return printAnswer(flags, (await search(history, at, path, flags.search, Infinity)).rows, foundLines, locatedJson);
}
