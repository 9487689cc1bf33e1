import { hits, lineCounts } from '../../game-client/hit-queries.ts';
import { codeFile } from '../../game-client/line-queries.ts';
import { cursorFor } from '../../queries/index.ts';
import { countsText } from '../../report/code-text.ts';
import { hitText, neverRanText, readPlace, skippedText, untilWhole } from '../../report/hits.ts';
import { askLines, linesText, sourcesOf, type LinesQuestion } from '../../report/lines.ts';
import { QUESTIONS } from '../../report/questions.ts';
import type { ScanProgress } from '../../stepping/answers.ts';
import { PLAIN } from '../../text/step.ts';
import { counted } from '../../values/plural.ts';
import { fail } from '../../values/user-error.ts';
import type { Context } from '../context.ts';
import { flag, moment, oneOf, page, text, tool, whole } from '../tool.ts';

const HITS_AT_ONCE = 500;
/** Unless all are asked for. These take under a second, and a hundred thousand take half a minute. */
const STEPS_REPLAYED = 2000;

export const lines = tool(
  "The game's source as a step ran it: each line's values, and the lines that did not run. Narrow it with name, call, " +
    'effect (the code that made and applied it) or derive. With "hits": every time that a line ran on the branch.',
  {
    ...moment,
    name: text.describe('A rule, a reaction or an effect type, even one that did nothing.'),
    call: whole(0),
    derive: text,
    stop: whole(0).describe('The variables at this [stop] of a call, effect or derive.'),
    reads: flag.describe('Only what each rule and reaction read.'),
    hits: text.describe('FILE:LINE, or a FILE for the count of each line.'),
    eval: text.describe('With hits: an expression, evaluated just before the line.'),
    all: flag.describe(`With hits: go on past step ${STEPS_REPLAYED}, which can take long.`),
    ...page,
  },
  {
    readOnly: true,
    async run(context, args) {
      oneOf(args, 'hits', 'step', 'effect');
      oneOf(args, 'hits', 'name', 'call', 'derive', 'reads');
      oneOf(args, 'hits', 'name', 'reads', 'stop');
      oneOf(args, 'effect', 'name', 'call');
      if (args.hits !== undefined) return hitsText(context, args.hits, args.eval, args.all ? Infinity : STEPS_REPLAYED);
      if (args.eval !== undefined) fail('BAD_INPUT', '"eval" goes with "hits", which names its line.');
      if (args.all) fail('BAD_INPUT', '"all" goes with "hits".');
      if (!args.reads) return callsText(context, args);
      const { history } = context.branch;
      const at = cursorFor(history, args);
      const [, read] = await QUESTIONS.reads!({
        client: context.game.client,
        history,
        at,
        path: undefined,
        colors: PLAIN,
      });
      return read.length > 0 ? read : [`Step ${at.step} ran no rule.`];
    },
  },
);

async function callsText({ game, branch }: Context, question: LinesQuestion): Promise<Iterable<string>> {
  const stepper = await game.client.stepper();
  const answer = await askLines(stepper, branch.history, question);
  return answer.calls?.length === 0
    ? [`Step ${answer.step} ran no rule.`]
    : linesText(answer, sourcesOf(stepper), PLAIN, question.effect !== undefined);
}

async function* hitsText(
  context: Context,
  where: string,
  expression: string | undefined,
  last: number,
): AsyncGenerator<string> {
  const stepper = await context.game.client.stepper();
  const { history } = context.branch;
  const { file, query } = readPlace(stepper, where, expression);
  const replay = <T extends ScanProgress>(ask: () => Promise<T>): Promise<T> =>
    context.withProgress('Replaying', ({ report }) => untilWhole(ask, report, last));
  if (!query) {
    const counts = await replay(() => lineCounts(stepper, history, file, last));
    yield* gapsOf(counts);
    return yield* countsText(await codeFile(stepper, file), counts, sourcesOf(stepper), PLAIN);
  }
  const hitsFrom = (start: number, count: number) => hits(stepper, history, query, start, count, undefined, last);
  const found = await replay(() => hitsFrom(0, 0));
  const { total, listed, partial } = found;
  yield* gapsOf(found);
  const ran = `It ran ${counted(total, 'time')}${partial ? ' in those' : ''}`;
  if (total === 0) yield partial ? `${ran}.` : neverRanText(where, found);
  else yield `${ran}${listed < total ? `. The first ${listed}` : ''}:`;
  for (let start = 0; start < listed; start += HITS_AT_ONCE)
    for (const hit of (await hitsFrom(start, HITS_AT_ONCE)).rows) yield hitText(hit, PLAIN);
  // The last page may be read without the first.
  if (partial && total > 0) yield `It may have run after step ${found.scanned} too.`;
}

function gapsOf({ differs, skipped, partial, scanned, steps }: ScanProgress): string[] {
  // A count of part of the branch could be taken for one of the whole.
  if (differs) fail('DIFFERS', differs);
  return [
    ...(partial ? [`Only the first ${scanned} of ${steps} steps were replayed. Add "all" for the rest.`] : []),
    ...(skipped.length > 0 ? [skippedText(skipped)] : []),
  ];
}
