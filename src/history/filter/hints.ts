import { formatValue } from '../../values/format.ts';
import { ANY_KEY, formatPath, MISSING } from '../../values/path.ts';
import { lookUp } from '../../values/reach.ts';
import { didYouMean } from '../../values/suggest.ts';
import type { History } from '../history.ts';
import { explainMissing } from '../places.ts';
import { nameIn, nameTest } from './match.ts';
import { FILTER_KEYS, type Filter } from './parse.ts';

/** Why a filter may match nothing: the first name, field or path in it that this history does not have. */
export function hintAbout(history: History, filter: Filter): string | undefined {
  const { commands } = history.stepIndex;
  const kinds = history.stepIndex.kinds.slice(1);
  for (const term of filter) {
    if (term.kind === 'name') {
      const { key, condition } = term;
      const names = key === 'command' ? [...commands.keys()] : kinds.flatMap((kind) => nameIn(kind, key) ?? []);
      const [first = ''] = condition.operands;
      if (names.some(nameTest(condition))) continue;
      return `No ${key} here is ${formatValue(first)}.${didYouMean(first, names.filter(Boolean))}`;
    }
    if (term.kind === 'payload' && term.path[0] !== ANY_KEY) {
      const fields = kinds.flatMap((kind) => [...kind.fields.keys()]);
      const field = String(term.path[0]);
      if (fields.includes(field)) continue;
      const inState = lookUp(history.header.state, term.path) !== MISSING;
      const hint = inState ? ` For state, write changed:${formatPath(term.path)}.` : '';
      return `No effect has a field ${formatValue(field)}.${hint || didYouMean(field, [...fields, ...FILTER_KEYS])}`;
    }
    if (term.kind === 'changed') {
      const state = history.stateAt({ step: history.stepCount });
      if (lookUp(state, term.path) === MISSING) return `At the end, ${explainMissing(state, term.path)}`;
    }
    if (term.kind === 'word' && term === filter.at(-1)) {
      return `A bare word is looked for in types and sources. To look in payloads, write "${term.text}".`;
    }
  }
  return undefined;
}
