// A check that counts on a pattern not matching also passes if the pattern is misspelt, or is of the wrong kind for the
// value. These functions tell, from samples of the values that the pattern is about.
import { formatValue } from '../values/format.ts';
import { isObject, kindOf, type Fields } from '../values/kind.ts';
import { MISSING, sizeOf } from '../values/path.ts';
import { fieldOf, isOperator, itemsOf, matches, operate, unknownKey } from './match.ts';
import { operandProblem, type Operator } from './operators.ts';

interface Context {
  /** The check counts on this part not matching. Elsewhere a flaw makes it fail, and needs no search. */
  negated: boolean;
  /** Under `eq` or `ne`, where no key is an operator. */
  exact?: boolean;
  /** This is a whole effect, whose own keys are all fields. */
  effect?: boolean;
  /** Text may stand for a number and the reverse, as in a `target` that is an enemy's id or "player". */
  mixed?: boolean;
}

/** Why `pattern` could match nothing like these samples, whatever values they held. */
export function flawIn(pattern: unknown, samples: readonly unknown[], effect = false): string | undefined {
  return search(pattern, samples, { negated: true, effect, mixed: effect });
}

/** The same, for only the parts of `pattern` that are under `not` or `ne`. */
export function negationFlaw(pattern: unknown, samples: readonly unknown[], effect = false): string | undefined {
  return hasNegation(pattern) ? search(pattern, samples, { negated: false, effect }) : undefined;
}

export function hasNegation(pattern: unknown): boolean {
  return isObject(pattern) && ('not' in pattern || 'ne' in pattern || Object.values(pattern).some(hasNegation));
}

function search(pattern: unknown, all: readonly unknown[], context: Context): string | undefined {
  const samples = all.filter((sample) => sample !== null && sample !== undefined && sample !== MISSING);
  if (samples.length === 0 || pattern === null || pattern === undefined) return undefined;
  const { negated, exact, effect } = context;
  const misfit = negated ? kindFlaw(pattern, samples, context) : undefined;
  if (misfit) return misfit;
  const inner = { ...context, effect: false };
  if (Array.isArray(pattern))
    return firstFlaw(
      pattern,
      samples.flatMap((sample) => itemsOf(sample) ?? []),
      inner,
    );
  if (kindOf(pattern) !== 'object') return undefined;
  const flaws = Object.entries(pattern as Fields).map(([key, part]) => {
    const children = samples.map((sample) => fieldOf(sample, key)).filter((child) => child !== MISSING);
    if (children.length > 0) return search(part, children, inner);
    if (exact && negated && isOperator(key))
      return `"eq" and "ne" take a plain value, so "${key}" is no operator in one. Use "not".`;
    if (exact || effect || !isOperator(key)) return negated ? unknownKey(key, samples, !exact && !effect) : undefined;
    return operandProblem(key, part) ?? operandFlaw(key, part, samples, inner);
  });
  return flaws.find(Boolean) ?? (negated && !exact ? boundsFlaw(pattern as Fields) : undefined);
}

function firstFlaw(patterns: unknown[], samples: unknown[], context: Context): string | undefined {
  return patterns.map((pattern) => search(pattern, samples, context)).find(Boolean);
}

function operandFlaw(operator: Operator, operand: unknown, samples: unknown[], context: Context): string | undefined {
  if (operator === 'oneOf') return firstFlaw(operand as unknown[], samples, context);
  if (operator === 'eq') return search(operand, samples, { ...context, exact: true });
  if (operator === 'ne' || operator === 'not')
    return search(operand, samples, { negated: true, exact: operator === 'ne' });
  const verdicts = samples.map((sample) => operate(operator, operand, sample));
  if (context.negated && verdicts.every((verdict) => typeof verdict === 'string')) return verdicts[0];
  if (operator === 'contains') {
    const isText = typeof operand === 'string' && samples.some((sample) => typeof sample === 'string');
    return isText ? undefined : search(operand, samples.flatMap(membersOf), context);
  }
  if (operator === 'length')
    return search(operand, [0], { negated: context.negated }) ?? (context.negated ? lengthFlaw(operand) : undefined);
  const slashed = operator === 'matches' && /^\/.+\/[a-z]*$/.test(operand as string);
  if (!context.negated || !slashed || verdicts.includes(true)) return undefined;
  return `"matches" takes an expression with no slashes round it, so ${formatValue(operand)} looks for the slashes too.`;
}

/** Why a pattern is of a kind that none of the samples could ever be. */
function kindFlaw(pattern: unknown, samples: unknown[], { exact, mixed }: Context): string | undefined {
  const kind = kindName(pattern);
  const never = `${formatValue(pattern)} is ${kind}, so it can never be ${formatValue(samples[0])}.`;
  if (kindOf(pattern) === 'object') {
    // Unless it is exact or empty, its keys say what it is about.
    const whole = sizeOf(pattern) === 0 || (exact && !Object.keys(pattern as Fields).some(isOperator));
    return whole && !samples.some((sample) => isObject(sample) && !Array.isArray(sample)) ? never : undefined;
  }
  if (Array.isArray(pattern)) {
    return samples.some(itemsOf) ? undefined : `${never} For any of several values, write { oneOf: […] } in its place.`;
  }
  const isDate = (sample: unknown): boolean => sample instanceof Date && !Number.isNaN(Date.parse(pattern as string));
  const twin = samples.some((sample) => !isObject(sample) && String(sample) === String(pattern));
  const kinds = samples.map((sample) => (typeof pattern === 'string' && isDate(sample) ? kind : kindName(sample)));
  if (twin && !samples.some((sample) => matches(pattern, sample))) return `${never} Check its quotes.`;
  if (kinds.includes(kind)) return undefined;
  if (mixed && [kind, ...kinds].every((each) => each === 'text' || each === 'a number')) return undefined;
  if (kinds.includes('a boolean')) return `${never} Write true or false.`;
  if (samples.some(itemsOf)) return `${never} To ask about one item, use "contains".`;
  return `${never} ${isObject(samples[0]) ? 'Name a field, as in { id: 1 }.' : 'Say what the value must be instead.'}`;
}

function kindName(value: unknown): string {
  if (typeof value === 'string') return 'text';
  if (typeof value === 'bigint') return 'a number';
  if (!isObject(value)) return `a ${typeof value}`;
  const names = { array: 'a list', typed: 'a typed array', map: 'a Map', set: 'a Set', date: 'a Date' } as Fields;
  return (names[kindOf(value)] as string | undefined) ?? 'an object';
}

function boundsFlaw(pattern: Fields): string | undefined {
  const { gt, gte, lt, lte } = pattern as Record<string, number>;
  // A comparison with a bound that was left out is false.
  const crossed = gt! >= lt! || gt! >= lte! || gte! >= lt! || gte! > lte!;
  return crossed ? `No number is within ${formatValue(pattern)}. For either of two bounds, use "oneOf".` : undefined;
}

function lengthFlaw(pattern: unknown): string | undefined {
  return verdictsOnCounts(pattern).includes(true) ? undefined : `No length is ${formatValue(pattern)}.`;
}

/** Whether a pattern matches 0, 1, 2 and so on. It can only change beside a number that it names, so few are tried. */
export function verdictsOnCounts(pattern: unknown): boolean[] {
  const named = formatValue(pattern, Infinity).match(/\d+/g) ?? [];
  return [0, ...named.flatMap((text) => [Number(text), Number(text) + 1])].map((count) => matches(pattern, count));
}

const membersOf = (value: unknown): unknown[] => (value instanceof Map ? [...value.values()] : (itemsOf(value) ?? []));
