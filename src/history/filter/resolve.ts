// `player.hp < 5` may be about an effect's payload or about the state, and `hp = maxHp` may compare with a text or with
// another value. The text alone cannot tell, so these are settled against a history.
import { isObject, ValueError } from '../../values/kind.ts';
import { ANY_KEY, formatPath, MISSING, type Path } from '../../values/path.ts';
import { lookUp, placesAt } from '../../values/reach.ts';
import type { History } from '../history.ts';
import { isOrdered, type Condition } from './condition.ts';
import { parseFilter, tryPath, type Filter } from './parse.ts';

/** In a filter, a path is the state's if the starting state has its first key, and no effect has. */
export function resolveFilter(history: History, filter: Filter): Filter {
  return resolve(history, filter, (path) => startsInState(history, path) && !someEffectHas(history, path));
}

/** How many terms `resolveFilter` would read differently, if a later effect had their field. */
export function countUnsettled(history: History, filter: Filter): number {
  return filter.filter(
    (term) =>
      term.kind === 'payload' &&
      !term.explicit &&
      startsInState(history, term.path) &&
      !someEffectHas(history, term.path),
  ).length;
}

/** A breakpoint is a filter in which the state comes first, and a path alone stands for any change to it. */
export function readBreakpoint(history: History, text: string): Filter {
  const inState = (path: Path): boolean => path[0] !== ANY_KEY && wasInState(history, path.slice(0, 1));
  const parsed = parseFilter(text);
  if (parsed.length === 0) throw new ValueError('Give a path, a condition such as player.hp < 5, or a filter.');
  const terms = parsed.map((term): Filter[number] => {
    const { negated } = term;
    // By itself, `turn = 5` stops where the state's own `turn` becomes 5, and not at every effect of that turn.
    if ('key' in term && parsed.length === 1 && !text.includes(':') && inState([term.key]))
      return { kind: 'state', path: [term.key], condition: term.condition, negated };
    const path = term.kind === 'word' && tryPath(term.text);
    if (!path || !inState(path)) return term;
    if (negated) throw new ValueError(`Write ${term.text} == false, or -changed:${term.text} for no change to it.`);
    return { kind: 'changed', path, condition: undefined, negated };
  });
  return resolve(history, terms, inState);
}

/** Whether the path was there at the start, or is there at the end, or was written at some time. */
export function wasInState(history: History, path: Path): boolean {
  if (lookUp(history.header.state, path) !== MISSING) return true;
  const { log } = history;
  const keys = log.keysOf(path);
  for (let change = 0; (change = log.seek(change, log.length, keys)) < log.length; change++)
    if (log.shared(change, keys) === path.length) return true;
  return path.length > 1 && lookUp(history.stateAt({ step: history.stepCount }), path) !== MISSING;
}

function resolve(history: History, filter: Filter, inState: (path: Path) => boolean): Filter {
  return filter.map((term) => {
    if (term.kind !== 'payload' && term.kind !== 'changed' && term.kind !== 'state') return term;
    if (!term.condition) return term;
    const { path, negated } = term;
    const condition = resolveOperand(history, path, term.condition);
    if (term.kind !== 'payload') return { ...term, condition };
    if (!term.explicit && inState(path)) return { kind: 'state', path, condition, negated };
    const { other, ...plain } = condition;
    if (!other || (other.length === 1 && !isOrdered(plain.operator))) return { ...term, condition: plain };
    throw new ValueError(
      `${formatPath(path)} is read as a field of an effect, which cannot be compared with ${formatPath(other)} in the state. ` +
        'Compare it with a number, or with text in quotes.',
    );
  });
}

/** Keeps `other` only where the operand names a value of the state. */
function resolveOperand(history: History, path: Path, condition: Condition): Condition {
  const { other, ...plain } = condition;
  if (!other) return condition;
  const ordered = isOrdered(plain.operator);
  if (!startsInState(history, other)) {
    if (!ordered) return plain;
    throw new ValueError(
      `Follow ${formatPath(path)}${plain.operator} with a number, or with a path from the top of the state. ` +
        `The starting state has no ${formatPath(other.slice(0, 1))}.`,
    );
  }
  if (!ordered && other.length === 1 && isMeantAsText(history.header.state, path, other)) return plain;
  const stars = (keys: Path): number => keys.filter((key) => key === ANY_KEY).length;
  if (stars(other) <= stars(path)) return condition;
  throw new ValueError(`Each [*] in ${formatPath(other)} needs one on the left to follow. Swap the two sides.`);
}

/** In `active = player`, the word is meant if `player` is a whole object, or `active` holds text and `player` does not. */
function isMeantAsText(state: unknown, path: Path, word: Path): boolean {
  const named = lookUp(state, word);
  const mayBeText = placesAt(state, path).some(({ value }) => typeof (value ?? '') === 'string');
  return isObject(named) || (mayBeText && typeof (named ?? '') !== 'string');
}

function startsInState({ header }: History, path: Path): boolean {
  return path[0] !== ANY_KEY && lookUp(header.state, path.slice(0, 1)) !== MISSING;
}

function someEffectHas({ stepIndex }: History, [field]: Path): boolean {
  return stepIndex.kinds.some(({ fields }) => fields.has(String(field)));
}
