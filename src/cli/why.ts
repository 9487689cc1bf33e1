import type { WhyWithCauses } from '../queries/answers.ts';
import { whyWithCauses } from '../queries/index.ts';
import { whyJson, writerName } from '../queries/json.ts';
import { changeText, stepLines } from '../text/step.ts';
import { formatValue, printable } from '../values/format.ts';
import { parsePath } from '../values/parse-path.ts';
import { formatPath, MISSING } from '../values/path.ts';
import { colors } from './output.ts';
import { cursorText, historyAt, printAnswer, type MomentFlags } from './traces.ts';

const WRITES_LISTED = 10;

export async function why(
  trace: string,
  text: string,
  flags: MomentFlags & { all?: boolean; removed?: boolean },
): Promise<void> {
  const { all = false, removed } = flags;
  const path = parsePath(text);
  const answer = await whyWithCauses(...(await historyAt(trace, flags)), path, all ? Infinity : WRITES_LISTED, removed);
  await printAnswer(flags, [answer], whyLines, () => whyJson(answer, all));
}

function* whyLines({ path, value, cause, writes, more }: WhyWithCauses): Generator<string> {
  const name = colors.bold(formatPath(path) || 'The state');
  const subject = `${name} is ${value === MISSING ? 'gone' : formatValue(value)}`;
  if (!cause) return yield `${subject}, as it has been since the start.`;
  yield `${subject}. It was last changed by ${printable(writerName(writes[0]!))}:\n`;
  yield* stepLines(cause, { colors });
  yield '\nWrites, newest first:';
  for (const write of writes) {
    yield `  ${colors.dim(cursorText(write.cursor))} ${printable(writerName(write))}  ${changeText(write.change, colors)}`;
  }
  if (more) yield '  … add --all for the earlier ones';
}
