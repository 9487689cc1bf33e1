// A filter or a breakpoint goes through three stages. Its text is parsed into terms here. Terms that could mean two things
// are settled against a history (resolve.ts). Then they are compiled to one test of a position (match.ts). To say why
// nothing matches, hints.ts looks for a name that the history lacks, and impossible.ts for a condition that cannot hold.
import { formatValue } from '../../values/format.ts';
import { ifReadable } from '../../values/if-readable.ts';
import { ValueError } from '../../values/kind.ts';
import { parsePath } from '../../values/parse-path.ts';
import type { Path } from '../../values/path.ts';
import { didYouMean } from '../../values/suggest.ts';
import { isOrdered, numberIn, rangeIn, type Condition, type ConditionOperator } from './condition.ts';

const NAME_KEYS = ['type', 'domain', 'source', 'rule', 'reaction', 'command'] as const;
const NUMBER_KEYS = ['turn', 'step', 'effect'] as const;
const FLAGS = ['failed', 'undone', 'rejected', 'edit', 'restore', 'noop', 'rule', 'reaction'] as const;
export const FILTER_KEYS: readonly string[] = [...NAME_KEYS, ...NUMBER_KEYS, 'changed', 'is'];

export type NameKey = (typeof NAME_KEYS)[number];
export type Flag = (typeof FLAGS)[number];

export type Term =
  | { kind: 'name'; key: NameKey; condition: Condition }
  | { kind: 'number'; key: (typeof NUMBER_KEYS)[number]; condition: Condition }
  /** `explicit` is set where the text began with `payload.` or `changed:`. */
  | { kind: 'payload'; path: Path; condition: Condition; explicit?: boolean }
  | { kind: 'changed'; path: Path; condition: Condition | undefined; explicit?: boolean }
  /** What is true of the state after the effect. It is parsed as `payload`: see resolve.ts. */
  | { kind: 'state'; path: Path; condition: Condition }
  | { kind: 'is'; flags: Flag[] }
  /** Part of a type's or a source's name. */
  | { kind: 'word'; text: string }
  /** Text anywhere in the effect. */
  | { kind: 'text'; text: string };

/** Terms that must all hold. */
export type Filter = (Term & { negated: boolean })[];

const LONGEST = 10_000;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const PATH = new RegExp(String.raw`(?:[\p{ID_Continue}$.*]|\[(?:${QUOTED}|[^\]"'])*\])+`, 'uy');
const TEXT = new RegExp(QUOTED, 'y');
const BARE = /[^\s,"'=<>][^\s,]*/y;
const WHOLE_PATH = new RegExp(String.raw`(?=[\p{ID_Start}$_])${PATH.source}(?=\s|$)`, 'uy');
const CONJUNCTION = /&&?|\|\|?|(?:and|or)(?=\s+[^\s:=<>!~])/iy;
const OPERATOR = /\s*(?:[<>]=?|!==?|={1,3}|~)\s*|:\s*/y;

/** Throws a `ValueError` whose message is a hint at how to go on. */
export function parseFilter(text: string): Filter {
  if (text.length > LONGEST) throw new ValueError(`A filter can be at most ${LONGEST} characters long.`);
  const parser = new Parser(text);
  const filter: Filter = [];
  while (parser.take(/\s*(?=\S)/y) !== undefined) {
    if (filter.length > 0 && parser.take(CONJUNCTION)) {
      throw new ValueError(
        'Put only a space between terms that must all hold. For either of two, use a comma, as in domain:Item,Quest, or two breakpoints.',
      );
    }
    const negated = parser.take(/[-!]/y) !== undefined;
    filter.push({ ...parser.term(), negated });
  }
  return filter;
}

/** The text as a path, if it is one. */
export function tryPath(text: string): Path | undefined {
  return ifReadable(() => parsePath(text));
}

class Parser {
  private readonly text: string;
  private at = 0;

  constructor(text: string) {
    this.text = text;
  }

  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  term(): Term {
    const quoted = this.quoted();
    if (quoted !== undefined) return { kind: 'text', text: quoted };
    if (this.take(/changed[:=]\s*/y)) {
      const path = this.path('changed:player.hp');
      return { kind: 'changed', path: parsePath(path), condition: this.condition(path), explicit: true };
    }
    const word = this.path('type:Combat.* or amount>5');
    const condition = this.condition(word);
    if (!condition) return { kind: 'word', text: word };
    if (word === 'is') return { kind: 'is', flags: condition.operands.map(flagNamed) };

    const name = NAME_KEYS.find((key) => key === word);
    if (name && condition.other && isOrdered(condition.operator))
      throw new ValueError(`Follow ${name} with a colon and a name.`);
    if (name) return { kind: 'name', key: name, condition };
    const key = NUMBER_KEYS.find((each) => each === word);
    const field = word.replace(/^payload(?=[.[])/, '');
    if (!key) return { kind: 'payload', path: parsePath(field), condition, explicit: field !== word };
    if (condition.operands.some((operand) => Number.isNaN(numberIn(operand)) && !rangeIn(operand))) {
      throw new ValueError(`Give ${key} a number or a range, as in ${key}:3 or ${key}:3..7.`);
    }
    return { kind: 'number', key, condition };
  }

  private path(example: string): string {
    const path = this.take(PATH);
    const next = this.text[this.at];
    if (next === '[') throw new ValueError(`Close the [ at column ${this.at + 1}.`);
    if (path !== undefined) return path;
    const found = next?.trim() ? `${formatValue(next)} at column ${this.at + 1} cannot start a term. ` : '';
    throw new ValueError(`${found}Go on with something like ${example}.`);
  }

  private condition(subject: string): Condition | undefined {
    const sign = this.take(OPERATOR)?.trim();
    if (!sign) return undefined;
    // A comparison may follow the colon, as in `turn:>3`.
    const meant = (sign === ':' && this.take(OPERATOR)?.trim()) || sign;
    const operator = meant.replace(/:|=+/, '=') as ConditionOperator;
    const ordered = isOrdered(operator);
    const start = this.at;
    const word = operator === '~' ? undefined : this.take(WHOLE_PATH);
    const other = word && !/^(true|false|null|undefined|NaN|Infinity)$/.test(word) && tryPath(word);
    if (other) return { operator, operands: [word], other };
    this.at = start;
    const operands: string[] = [];
    let quoted = false;
    do {
      const text = this.quoted();
      const operand = text ?? this.take(BARE);
      quoted ||= text !== undefined;
      if (operand === undefined || (ordered && Number.isNaN(numberIn(operand)))) {
        const example = subject === 'is' ? 'failed' : subject === 'type' ? 'Combat.*' : undefined;
        const hint = ordered
          ? `a number, as in ${subject}${meant}5, or with a path of the state. There is no arithmetic`
          : `a value${example ? `, such as ${example}` : ''}`;
        throw new ValueError(`Follow ${subject}${meant} with ${hint}.`);
      }
      operands.push(operand);
    } while (this.take(/,/y));
    if (ordered && operands.length > 1)
      throw new ValueError(`Follow ${subject}${meant} with one number and no comma, such as 1000 or 2.5.`);
    return { operator, operands, quoted };
  }

  private quoted(): string | undefined {
    const text = this.take(TEXT);
    if (text) return text[0] === '"' ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text.slice(1, -1);
    if (this.take(/["']/y)) throw new ValueError(`Close the quote at column ${this.at}.`);
    return undefined;
  }
}

function flagNamed(name: string): Flag {
  const flag = FLAGS.find((each) => each === name);
  if (!flag) throw new ValueError(`Follow is: with one of ${FLAGS.join(', ')}.${didYouMean(name, FLAGS)}`);
  return flag;
}
