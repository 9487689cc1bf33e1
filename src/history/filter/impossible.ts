// Finds the breakpoints that can be read, but could never stop anything.
import { formatValue } from '../../values/format.ts';
import { isObject } from '../../values/kind.ts';
import { formatPath, type Path } from '../../values/path.ts';
import { placesAt } from '../../values/reach.ts';
import { didYouMean } from '../../values/suggest.ts';
import type { History } from '../history.ts';
import { noSuchPlace } from '../../values/missing-path.ts';
import { isNumeric, isOrdered, numberIn, rangeIn, type Condition } from './condition.ts';
import type { Filter } from './parse.ts';
import { wasInState } from './resolve.ts';

/**
 * Why a breakpoint cannot work, with the remedy. It is judged by the first and the last state. A term that is written
 * with `changed:` is not judged, which is the way to wait for a value that the run has not had yet.
 */
export function whyImpossible(history: History, filter: Filter): string | undefined {
  const states = [history.header.state, history.stateAt({ step: history.stepCount })];
  for (const term of filter) {
    if (term.kind === 'word' && /^\d/.test(term.text))
      return `${term.text} stands alone. A condition has no arithmetic.`;
    if (term.kind !== 'state' && (term.kind !== 'changed' || term.explicit)) continue;
    const { path, condition } = term;
    const reason =
      misspelt(history, states[1], path) ??
      (condition?.other && misspelt(history, states[1], condition.other)) ??
      (condition && mismatch(states, path, condition));
    if (reason) return `${reason} If that changes later in play, start the condition with changed:${formatPath(path)}.`;
  }
  return undefined;
}

/** A path that was never there, and leads through a number or a text, or has a key that is nearly one of its parent's. */
function misspelt(history: History, state: unknown, path: Path): string | undefined {
  if (wasInState(history, path)) return undefined;
  const depth = path.findIndex((_, index) => placesAt(state, path.slice(0, index + 1)).length === 0);
  const [key, parent] = [path[depth], placesAt(state, path.slice(0, depth))[0]?.value];
  if (parent === null || parent === undefined) return undefined;
  const wrong =
    !isObject(parent) || (typeof key === 'string' && (Array.isArray(parent) || didYouMean(key, Object.keys(parent))));
  return wrong ? noSuchPlace(state, path) : undefined;
}

/** A comparison that no value of the kind at the path can meet. */
function mismatch(states: unknown[], path: Path, { operator, operands, other, quoted }: Condition): string | undefined {
  const allAre = (at: Path, test: (value: unknown) => boolean): boolean => {
    const values = states.flatMap((state) => placesAt(state, at).map(({ value }) => value));
    return values.length > 0 && values.every(test);
  };
  const name = formatPath(path);
  if (isOrdered(operator)) {
    const isOther = (value: unknown): boolean => !isNumeric(value) && value !== null && value !== undefined;
    const side = [path, other].find((each) => each && allAre(each, isOther));
    return (
      side &&
      `${formatPath(side)} is not a number, so ${operator} cannot compare it. Name a number in it, or a list's length.`
    );
  }
  if (operator === '~' || other || quoted) return undefined;
  const word = operands.find((operand) => !/^(null|undefined|NaN|\*)$/.test(operand));
  if (word === undefined) return undefined;
  if (allAre(path, isObject)) return `${name} holds other values. Compare one of them, or look for text in it with ~.`;
  if (allAre(path, (value) => typeof value === 'boolean') && !/^(true|false)$/.test(word))
    return `${name} is true or false, and never ${formatValue(word)}.`;
  if (allAre(path, isNumeric) && Number.isNaN(numberIn(word)) && !rangeIn(word))
    return `${name} is a number, and ${formatValue(word)} is neither a number nor a path from the top of the state.`;
  return undefined;
}
