import { formatValue } from '../../values/format.ts';
import { isObject } from '../../values/kind.ts';
import { MISSING, type Path } from '../../values/path.ts';

type Ordering = '<' | '<=' | '>' | '>=';
export type ConditionOperator = '=' | '!=' | '~' | Ordering;

/** A test of one value. With several operands, meeting any is enough. */
export interface Condition {
  operator: ConditionOperator;
  operands: string[];
  /** An operand was in quotes. */
  quoted?: boolean;
  /** The only operand as a path of the state, whose value is to be compared with. */
  other?: Path;
}

export function isOrdered(operator: ConditionOperator): operator is Ordering {
  return operator[0] === '<' || operator[0] === '>';
}

/** False unless both are numbers. */
export function inOrder(a: unknown, operator: Ordering, b: unknown): boolean {
  if (!isNumeric(a) || !isNumeric(b)) return false;
  return operator === '<' ? a < b : operator === '<=' ? a <= b : operator === '>' ? a > b : a >= b;
}

/** `NaN` where the text is no number. A bigint may be written with its `n`. */
export function numberIn(text: string): number {
  return text.trim() ? Number(text.replace(/(?<=\d)n$/, '')) : NaN;
}

/** The two ends of `3..7`. */
export function rangeIn(text: string): [number, number] | undefined {
  const ends = text.split('..').map(numberIn);
  return ends.length === 2 && !ends.some(Number.isNaN) ? (ends as [number, number]) : undefined;
}

/** Whether `text` fits a pattern in which `*` stands for any run of characters. It never backtracks. */
export function globTest(pattern: string): (text: string) => boolean {
  const [head = '', ...parts] = pattern.split('*');
  const tail = parts.pop();
  if (tail === undefined) return (text) => text === head;
  return (text) => {
    if (!text.startsWith(head)) return false;
    let at = head.length;
    for (const part of parts) {
      at = text.indexOf(part, at);
      if (at < 0) return false;
      at += part.length;
    }
    return text.length - tail.length >= at && text.endsWith(tail);
  };
}

/** A value that is `MISSING` meets no condition. */
export function conditionTest({ operator, operands }: Condition): (value: unknown) => boolean {
  const tests = operands.map((operand) => operandTest(operator === '!=' ? '=' : operator, operand));
  const any = tests.length === 1 ? tests[0]! : (value: unknown): boolean => tests.some((test) => test(value));
  return (value) => value !== MISSING && any(value) !== (operator === '!=');
}

function operandTest(operator: Exclude<ConditionOperator, '!='>, operand: string): (value: unknown) => boolean {
  if (operator === '~') {
    const part = operand.toLowerCase();
    return (value) => (typeof value === 'string' ? value : formatValue(value, Infinity)).toLowerCase().includes(part);
  }
  // Past 2^53 only a bigint holds the operand exactly. JavaScript compares the two kinds of number by value.
  const number = /^-?\d{16,}n?$/.test(operand) ? BigInt(operand.replace('n', '')) : numberIn(operand);
  if (isOrdered(operator)) return (value) => inOrder(value, operator, number);
  const [least, most] = rangeIn(operand) ?? [number, number];
  const fits = globTest(operand);
  return (value) => {
    if (operand === '*') return true;
    if (isNumeric(value) && !Number.isNaN(value)) return value >= least && value <= most;
    return !isObject(value) && fits(String(value));
  };
}

export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}
