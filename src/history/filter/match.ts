import { formatValue } from '../../values/format.ts';
import { expandPath } from '../../values/parse-path.ts';
import { ANY_KEY, MISSING, valueAt } from '../../values/path.ts';
import type { Tagged } from '../../values/tagged.ts';
import { EDIT, FAILED, NO_EFFECT, REJECTED, type Sort } from '../catalog.ts';
import { ABSENT, digestOf, DIGESTS, isExact } from '../digest.ts';
import type { History } from '../history.ts';
import { changedTest } from './changed.ts';
import { conditionTest, globTest, numberIn, rangeIn, type Condition } from './condition.ts';
import type { Filter, Mark, NameKey, Test } from './parse.ts';

/** Whether a tick, which is in the given step, passes. */
export type TickTest = (tick: number, step: number) => boolean;

/** Terms that the index answers go first, so that a step is read only when all of those hold. */
export function compileFilter(history: History, filter: Filter): TickTest {
  const cost = ({ kind }: Test): number => ['payload', 'changed', 'text'].indexOf(kind);
  const tests = filter
    .toSorted((a, b) => cost(a) - cost(b))
    .map((term): TickTest => {
      const test = compile(history, term);
      return term.negated ? (tick, step) => !test(tick, step) : test;
    });
  return (tick, step) => {
    for (let i = 0; i < tests.length; i++) if (!tests[i]!(tick, step)) return false;
    return true;
  };
}

function compile(history: History, test: Test): TickTest {
  const { catalog } = history;
  switch (test.kind) {
    case 'name': {
      const fits = nameTest(test.condition);
      const { key } = test;
      if (key !== 'command') return bySort(history, (sort) => fits(nameIn(sort, key)));
      const verdicts: boolean[] = [];
      return (_tick, step) => {
        const id = catalog.commandIds.at(step);
        return (verdicts[id] ??= fits([...catalog.commands.keys()][id] || undefined));
      };
    }
    case 'word': {
      const fits = globTest(`*${test.text.toLowerCase()}*`);
      return bySort(history, ({ type, source }) => fits(type.toLowerCase()) || fits(source?.name.toLowerCase() ?? ''));
    }
    case 'number': {
      const meets = conditionTest(test.condition);
      if (test.key === 'turn') return (_tick, step) => meets(catalog.turns.at(step));
      if (test.key === 'step') return (_tick, step) => meets(step);
      return (tick, step) =>
        catalog.sortIds.at(tick) !== NO_EFFECT &&
        meets(history.firstEffect(step) + tick - catalog.tickEnds.at(step - 1));
    }
    case 'is': {
      const marks = test.marks.map((mark) => markTest(history, mark));
      return (tick, step) => marks.some((has) => has(tick, step));
    }
    case 'text': {
      const text = test.text.toLowerCase();
      return (tick, step) =>
        catalog.sortIds.at(tick) !== NO_EFFECT &&
        formatValue(effectAt(history, tick, step), Infinity)
          .toLowerCase()
          .includes(text);
    }
    case 'payload':
      return payloadTest(history, test);
    case 'changed':
      return changedTest(history, test.path, test.condition);
  }
}

export function nameIn({ type, domain, source }: Sort, key: Exclude<NameKey, 'command'>): string | undefined {
  if (key === 'type') return type;
  if (key === 'domain') return domain;
  return key === 'source' || key === source?.kind ? source?.name : undefined;
}

/** Names are matched in any case. */
export function nameTest({ operator, operands }: Condition): (name: string | undefined) => boolean {
  const meets = conditionTest({ operator, operands: operands.map((operand) => operand.toLowerCase()) });
  return (name) => meets(name?.toLowerCase() ?? MISSING);
}

function bySort({ catalog }: History, test: (sort: Sort) => boolean): TickTest {
  const verdicts = [false];
  return (tick) => {
    const id = catalog.sortIds.at(tick);
    return (verdicts[id] ??= test(catalog.sorts[id]!));
  };
}

function markTest(history: History, mark: Mark): TickTest {
  const { statuses, changeStarts, sortIds } = history.catalog;
  if (mark === 'rule' || mark === 'reaction') return bySort(history, ({ source }) => source?.kind === mark);
  if (mark === 'noop') {
    return (tick) => sortIds.at(tick) !== NO_EFFECT && changeStarts.at(tick) === changeStarts.at(tick + 1);
  }
  const status = mark === 'edit' ? EDIT : mark === 'rejected' ? REJECTED : FAILED;
  return (_tick, step) => (statuses.at(step) & status) !== 0;
}

function effectAt(history: History, tick: number, step: number): Tagged {
  return history.step(step).effects[tick - history.catalog.tickEnds.at(step - 1)]!.effect;
}

function payloadTest(history: History, { path, condition }: Extract<Test, { kind: 'payload' }>): TickTest {
  const { sorts, sortIds, digests } = history.catalog;
  const meets = conditionTest(condition);
  const mayMeet = path.length > 1 ? () => true : digestTest(condition);
  const field = path[0] === ANY_KEY || path[0] === 'type' ? undefined : String(path[0]);
  return (tick, step) => {
    const id = sortIds.at(tick);
    const slot = field === undefined ? DIGESTS : sorts[id]!.fields.get(field);
    if (id === NO_EFFECT || slot === undefined) return false;
    if (slot < DIGESTS) {
      const digest = digests[slot]!.at(tick);
      if (isExact(digest)) return path.length === 1 && meets(digest);
      if (digest === ABSENT || !mayMeet(digest)) return false;
    }
    const effect = effectAt(history, tick, step);
    return expandPath(effect, path).some((each) => meets(valueAt(effect, each)));
  };
}

/** False for a digest that is not exact, where no value with that digest can meet the condition. */
function digestTest({ operator, operands }: Condition): (digest: number) => boolean {
  if (/[<>]/.test(operator)) return (digest) => digest < 0;
  // The same number can be written in ways whose digests differ once it is too long to be exact.
  const isOpen = (operand: string): boolean =>
    operand.includes('*') || rangeIn(operand) !== undefined || Math.abs(numberIn(operand)) > Number.MAX_SAFE_INTEGER;
  if (operator !== '=' || operands.some(isOpen)) return () => true;
  const wanted = new Set(
    operands.flatMap((operand) => {
      const number = numberIn(operand);
      return [operand, number, Number.isInteger(number) ? BigInt(number) : number].map(digestOf);
    }),
  );
  return (digest) => wanted.has(digest);
}
