import { equal } from '../values/equal.ts';
import { formatValue } from '../values/format.ts';
import { isObject, kindOf, type Fields } from '../values/kind.ts';
import { operandProblem, OPERATORS, type Operator } from './operators.ts';
import { childAt, MISSING, sizeOf, type Path } from '../values/path.ts';
import { keyNames } from '../values/missing-path.ts';
import { didYouMean } from '../values/suggest.ts';

/** The first place where a value does not fit a pattern. */
export interface Mismatch {
  path: Path;
  expected: unknown;
  /** `MISSING` where the value has no such key. */
  actual: unknown;
  /** Set where the pattern is at fault: it names what is not there, or misuses an operator. */
  flaw?: string;
}

/**
 * Partial matching. An object names some fields, and `{}` stands for an empty one. A list matches item by item, with
 * the same length. Strings match whole. A key is an operator where the value has no field of that name.
 * A pattern under `not` or `ne` passes whenever it does not match, so ask `negationFlaw` whether it ever could.
 */
export function mismatch(pattern: unknown, actual: unknown): Mismatch | undefined {
  return compare(pattern, actual, false);
}

export function matches(pattern: unknown, actual: unknown): boolean {
  return !compare(pattern, actual, false);
}

/** How many fields of `pattern` an effect fails. Its own keys are all fields, never operators. */
export function fieldMismatches(pattern: Fields, actual: object): Mismatch[] {
  return Object.keys(pattern).flatMap((key) => compareKey(pattern, key, actual, false, false) ?? []);
}

function compare(pattern: unknown, actual: unknown, exact: boolean): Mismatch | undefined {
  const differs = { path: [], expected: pattern, actual };
  const kind = kindOf(pattern);
  if (kind === 'array') return compareList(pattern as unknown[], actual, exact, differs);
  if (kind !== 'object') return sameValue(pattern, actual) ? undefined : differs;

  const keys = Object.keys(pattern as Fields);
  if (exact || keys.length === 0) {
    const keyed = ['object', 'instance', 'map', 'set'].includes(kindOf(actual));
    if (!keyed || sizeOf(actual) !== keys.length) return differs;
  }
  for (const key of keys) {
    const found = compareKey(pattern as Fields, key, actual, exact, !exact);
    if (found) return found;
  }
  return undefined;
}

function compareKey(
  pattern: Fields,
  key: string,
  actual: unknown,
  exact: boolean,
  operators: boolean,
): Mismatch | undefined {
  const expected = pattern[key];
  const child = fieldOf(actual, key);
  if (child !== MISSING) return under(key, compare(expected, child, exact));
  if (!operators || !isOperator(key)) {
    return { path: [key], expected, actual: MISSING, flaw: unknownKey(key, [actual], operators) };
  }
  const differs = { path: [], expected: pattern, actual };
  const verdict = operandProblem(key, expected) ?? operate(key, expected, actual);
  return verdict === true ? undefined : verdict === false ? differs : { ...differs, flaw: verdict };
}

function compareList(pattern: unknown[], actual: unknown, exact: boolean, differs: Mismatch): Mismatch | undefined {
  const items = itemsOf(actual);
  if (items?.length !== pattern.length) return differs;
  if (actual instanceof Set) return pairsOff(pattern, items, exact) ? undefined : differs;
  for (let i = 0; i < items.length; i++) {
    const found = under(i, compare(pattern[i], items[i], exact));
    if (found) return found;
  }
  return undefined;
}

/** Whether each pattern can be given a member of its own, taking one from an earlier pattern that has another. */
function pairsOff(patterns: unknown[], members: unknown[], exact: boolean): boolean {
  const owners = new Map<number, unknown>();
  const place = (pattern: unknown, tried: Set<number>): boolean =>
    members.some((member, i) => {
      if (tried.has(i) || compare(pattern, member, exact)) return false;
      tried.add(i);
      return (!owners.has(i) || place(owners.get(i), tried)) && Boolean(owners.set(i, pattern));
    });
  return patterns.every((pattern) => place(pattern, new Set()));
}

/** A string says why the operator cannot be used here. */
export function operate(operator: Operator, operand: unknown, actual: unknown): boolean | string {
  const unfit = (needs: string): string => `"${operator}" needs ${needs}, but the value is ${formatValue(actual)}.`;
  const items = actual instanceof Map ? [...actual.values()] : itemsOf(actual);
  switch (operator) {
    case 'eq':
      return !compare(operand, actual, true);
    case 'ne':
    case 'not':
      return compare(operand, actual, operator === 'ne') !== undefined;
    case 'oneOf':
      return (operand as unknown[]).some((option) => matches(option, actual));
    case 'contains':
      if (typeof actual === 'string' && typeof operand === 'string') return actual.includes(operand);
      return items?.some((item) => matches(operand, item)) ?? unfit('a list, a Set, a Map or two strings');
    case 'matches':
      return typeof actual === 'string' ? new RegExp(operand as string, 'u').test(actual) : unfit('a string');
    case 'length':
      if (typeof actual === 'string') return matches(operand, actual.length);
      return isObject(actual) ? matches(operand, sizeOf(actual)) : unfit('a string or a collection');
    default: {
      if (typeof actual !== 'number' && typeof actual !== 'bigint') return unfit('a number');
      const bound = operand as number;
      return { gt: actual > bound, gte: actual >= bound, lt: actual < bound, lte: actual <= bound }[operator];
    }
  }
}

export function unknownKey(key: string, samples: readonly unknown[], operators: boolean): string {
  const names = new Set(samples.flatMap((sample) => (Array.isArray(sample) ? [] : keyNames(sample))));
  if (names.size > 0) {
    const hint = didYouMean(key, names) || (operators ? didYouMean(key, OPERATORS) : '');
    return `There is no key ${formatValue(key)}.${hint || ` The keys are ${formatValue([...names], 160)}.`}`;
  }
  const hint = didYouMean(key, OPERATORS) || ` The operators are ${OPERATORS.join(', ')}.`;
  return `${formatValue(key)} is neither an operator nor a key of ${formatValue(samples[0])}.${hint}`;
}

// A file has no way to write a bigint, a Date, `undefined` or a number as a key, so their nearest forms count.
function sameValue(pattern: unknown, actual: unknown): boolean {
  if (pattern === actual) return true;
  if (actual instanceof Date && typeof pattern === 'string') return Date.parse(pattern) === actual.getTime();
  if (typeof actual === 'bigint' && Number.isInteger(pattern)) return BigInt(pattern as number) === actual;
  if (typeof pattern === 'bigint' && typeof actual === 'number') return Number(pattern) === actual;
  return equal(pattern, actual);
}

export function fieldOf(value: unknown, key: string): unknown {
  const child = childAt(value, key);
  return child === MISSING && String(Number(key)) === key ? childAt(value, Number(key)) : child;
}

export function itemsOf(value: unknown): unknown[] | undefined {
  const kind = kindOf(value);
  return kind === 'array' || kind === 'typed' || kind === 'set' || kind === 'map' ? [...(value as [])] : undefined;
}

export const isOperator = (key: string): key is Operator => (OPERATORS as readonly string[]).includes(key);

function under(key: string | number, found: Mismatch | undefined): Mismatch | undefined {
  return found && { ...found, path: [key, ...found.path] };
}
