import { formatValue } from '../../values/format.ts';
import { ANY_KEY, formatPath, type Path } from '../../values/path.ts';
import { didYouMean } from '../../values/suggest.ts';
import type { History } from '../history.ts';
import { explainMissing } from '../../values/missing-path.ts';
import { nameIn, nameTest, wordTest } from './match.ts';
import { FILTER_KEYS, tryPath, type Filter } from './parse.ts';
import { wasInState } from './resolve.ts';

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
      const hint = stateHint(history, term.path);
      return `No effect has a field ${formatValue(field)}.${hint || didYouMean(field, [...fields, ...FILTER_KEYS, ...Object.keys(history.header.state ?? {})])}`;
    }
    if (term.kind === 'changed' || term.kind === 'state') {
      const absent = [term.path, term.condition?.other].find((path) => path && !wasInState(history, path));
      if (absent) return `At the end, ${explainMissing(history.stateAt({ step: history.stepCount }), absent)}`;
    }
    if (term.kind === 'word' && !kinds.some(wordTest(term.text))) {
      const hint = stateHint(history, tryPath(term.text)) || ` To look in payloads, write "${term.text}".`;
      return `A bare word is looked for in types and sources, and none here has it.${hint}`;
    }
  }
  return undefined;
}

function stateHint(history: History, path: Path | undefined): string {
  return path && wasInState(history, path) ? ` For state, write changed:${formatPath(path)}.` : '';
}
