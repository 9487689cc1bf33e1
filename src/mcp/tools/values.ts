import * as z from 'zod';
import type { History } from '../../history/history.ts';
import type { Moment } from '../../queries/answers.ts';
import * as queries from '../../queries/index.ts';
import { roomAfter } from '../../queries/steps.ts';
import { QUESTIONS } from '../../report/questions.ts';
import { foundLines, pointPrinter } from '../../report/state.ts';
import { whyLines, WRITES_LISTED } from '../../report/why.ts';
import { PLAIN } from '../../text/step.ts';
import { valueLines } from '../../text/value.ts';
import { formatValue } from '../../values/format.ts';
import { kindOf } from '../../values/kind.ts';
import { parsePath } from '../../values/parse-path.ts';
import { ANY_KEY, entriesOf, formatPath, type Path } from '../../values/path.ts';
import { fail } from '../../values/user-error.ts';
import { effectCode } from '../code.ts';
import type { Context } from '../context.ts';
import { flag, moment, oneOf, page, STYLE, text, tool } from '../tool.ts';

/** A value that holds more than this is too long to read whole. */
const MOST_VALUES = 250;
const PREVIEW = 100;

const undone = flag.describe('In a failed step: count the effects that were undone.');

export const state = tool(
  'The value at a path, such as hero.hp, cards[7] or enemies[*].hp, or the whole state.',
  {
    path: text,
    ...moment,
    undone,
    search: text.describe('List the places whose key or value holds this text.'),
    watch: flag.describe('List every value that the path has had.'),
    of: z.enum(['derived', 'view', 'outcome']).optional().describe('Ask the game for this, in place of the state.'),
    ...page,
  },
  {
    readOnly: true,
    async run(context, args) {
      const { path = '', of, search } = args;
      const history = withState(context);
      oneOf(args, 'step', 'effect');
      oneOf(args, 'search', 'watch', 'of');
      if (of && of !== 'derived' && path) fail('BAD_INPUT', `The ${of} has no paths. Leave out "path".`);
      const at = queries.cursorFor(history, args);
      if (args.watch) return eachAsLines(queries.series(history, at, path), pointPrinter());
      if (search !== undefined) {
        const { rows } = await queries.search(history, at, path, search, Infinity);
        return rows.length > 0 ? eachAsLines(rows, foundLines) : [`No key or value holds ${formatValue(search)}.`];
      }
      if (!of) return outline(queries.value(history, { state: at }, path), parsePath(path));
      const [value, lines] = await QUESTIONS[of]!({ client: context.game.client, history, at, path, colors: PLAIN });
      return of === 'view' ? lines : outline(value, parsePath(path));
    },
  },
);

export const why = tool(
  'What last changed the value at a path: the effect, the rules and reactions that led to it, and the earlier writes.',
  {
    path: z.string(),
    ...moment,
    undone,
    removed: flag.describe('Ask about the element that the step or effect removed from there.'),
    all: flag,
    lines: flag.describe('Add the code that made and applied that effect, with its values.'),
    ...page,
  },
  {
    readOnly: true,
    run(context, args) {
      oneOf(args, 'step', 'effect');
      return whyText(context, args);
    },
  },
);

interface WhyQuestion extends Moment {
  path: string;
  removed?: boolean | undefined;
  all?: boolean | undefined;
  lines?: boolean | undefined;
}

export async function whyText(context: Context, question: WhyQuestion): Promise<Iterable<string>> {
  const { path, all, removed, lines } = question;
  const answer = await queries.whyAtMoment(withState(context), question, path, all ? Infinity : WRITES_LISTED, removed);
  const effect = answer.writes[0]?.cursor.effect;
  const code = lines && effect !== undefined ? [[''], await effectCode(context, effect)] : [];
  return eachAsLines([whyLines(answer, STYLE), ...code], (part) => part);
}

function withState({ branch: { history } }: Context): History {
  if (history.header.imported) fail('BAD_INPUT', 'This is a Rust trace: it has effects, but no state. Use "show".');
  return history;
}

function* eachAsLines<T>(parts: Iterable<T>, toLines: (part: T) => Iterable<string>): Generator<string> {
  for (const part of parts) yield* toLines(part);
}

/** The whole of a value. Of a large one, a line for each child, so that a map does not hide all that comes after it. */
function* outline(value: unknown, path: Path): Generator<string> {
  const isFlat = (): boolean => kindOf(value) === 'typed' || (Array.isArray(value) && kindOf(value[0]) === 'atom');
  if (roomAfter(value, MOST_VALUES) >= 0 || isFlat()) return yield* valueLines(value);
  yield 'It is large, so each part is cut to a line. Give the path of one to see all of it.';
  const prefix = path.includes(ANY_KEY) ? [] : path;
  for (const [key, child] of entriesOf(value)) yield `${formatPath([...prefix, key])}  ${formatValue(child, PREVIEW)}`;
}
