import { equal } from '../values/equal.ts';
import { formatValue } from '../values/format.ts';

export const OPERATORS = [
  'eq',
  'ne',
  'gt',
  'gte',
  'lt',
  'lte',
  'oneOf',
  'not',
  'contains',
  'matches',
  'length',
] as const;

export type Operator = (typeof OPERATORS)[number];

/** Why an operand is of no use: it has the wrong type, or every value would give the same verdict. */
export function operandProblem(operator: Operator, operand: unknown): string | undefined {
  const needs = (what: string): string => `"${operator}" needs ${what}, not ${formatValue(operand)}.`;
  switch (operator) {
    case 'gt':
    case 'gte':
    case 'lt':
    case 'lte':
      return typeof operand === 'bigint' || Number.isFinite(operand) ? undefined : needs('a finite number');
    case 'oneOf':
      return Array.isArray(operand) && operand.length > 0 ? undefined : needs('a list of at least one value');
    case 'contains':
      return operand === '' ? needs('some text') : undefined;
    case 'length':
      return equal(operand, { gte: 0 }) ? 'Every length is at least 0, so this checks nothing.' : undefined;
    case 'matches':
      if (typeof operand !== 'string') return needs('a regular expression in a string');
      try {
        // One that takes these two, which have nothing in common, takes any text.
        const expression = new RegExp(operand, 'u');
        return expression.test('') && expression.test('\0') ? needs('an expression that can fail') : undefined;
      } catch (error) {
        return `${(error as Error).message}.`;
      }
    default:
      return undefined;
  }
}
