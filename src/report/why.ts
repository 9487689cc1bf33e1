import type { WhyWithCauses } from '../queries/answers.ts';
import { writerName } from '../queries/json.ts';
import { changeText, stepLines, type Colors } from '../text/step.ts';
import { describeMove } from '../trace/describe.ts';
import { identical } from '../values/equal.ts';
import { formatValue, printable } from '../values/format.ts';
import { formatPath, MISSING } from '../values/path.ts';
import { cursorText } from './state.ts';
import type { Style } from './style.ts';

/** How many writes are listed, unless all are asked for. */
export const WRITES_LISTED = 10;

type Write = WhyWithCauses['writes'][number];

export function* whyLines(
  { path, value, cause, writes, more, undone, failedStep }: WhyWithCauses,
  { colors, option }: Style,
): Generator<string> {
  const name = colors.bold(formatPath(path) || 'The state');
  const shown = value === MISSING ? 'gone' : formatValue(value);
  const subject = failedStep ? `${name} was ${shown} before step ${failedStep} was undone` : `${name} is ${shown}`;
  const [last] = writes;
  if (!cause || !last) yield `${subject}, as it has been since the start.`;
  else {
    yield `${subject}. ${lastWriteText(last)} by ${printable(writerName(last))}${last.undone ? ', which was undone' : ''}:\n`;
    yield* stepLines(cause, { colors });
    yield '\nWrites, newest first:';
    yield* writes.map((write) => writeLine(write, colors));
    if (more) yield `  … add ${option('all')} for the earlier ones`;
  }
  if (!undone) return;
  yield `\nStep ${undone.cursor.step} wrote it too, but failed. Add ${option('undone')} to ask about that:`;
  yield writeLine(undone, colors);
}

function lastWriteText({ from, change }: Write): string {
  if (!from) return 'It was last changed';
  return `It was last moved from ${formatPath(from)} to ${formatPath(change.path)}`;
}

function writeLine(write: Write, colors: Colors): string {
  const { cursor, change, from, amongTwins, undone } = write;
  const parts = [`  ${colors.dim(cursorText(cursor))} ${printable(writerName(write))} `];
  if (!from) parts.push(changeText(change, colors));
  else {
    const changed = change.op === 'set' && !identical(change.before, change.after);
    parts.push(changed ? changeText(change, colors) : `${formatPath(change.path)} ${formatValue(change.after)}`);
    parts.push(colors.cyan(describeMove(from, amongTwins)));
  }
  if (undone) parts.push(colors.red('(undone)'));
  return parts.join(' ');
}
