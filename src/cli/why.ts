import { whyAtMoment } from '../queries/index.ts';
import { whyJson } from '../queries/json.ts';
import { whyLines, WRITES_LISTED } from '../report/why.ts';
import { parsePath } from '../values/parse-path.ts';
import { style } from './output.ts';
import { historyAt, printAnswer, type MomentFlags } from './traces.ts';

export async function why(
  trace: string,
  text: string,
  flags: MomentFlags & { all?: boolean; removed?: boolean },
): Promise<void> {
  const { all = false, removed } = flags;
  const path = parsePath(text);
  const [history] = await historyAt(trace, flags);
  const answer = await whyAtMoment(history, flags, path, all ? Infinity : WRITES_LISTED, removed);
  await printAnswer(
    flags,
    [answer],
    () => whyLines(answer, style),
    () => whyJson(answer, all),
  );
}
