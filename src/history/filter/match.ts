import { formatValue } from '../../values/format.ts';
import { ANY_KEY, MISSING } from '../../values/path.ts';
import { placesAt } from '../../values/reach.ts';
import type { Tagged } from '../../values/tagged.ts';
import { EDIT, FAILED, NO_EFFECT, REJECTED, RESTORE, type EffectKind } from '../step-index.ts';
import { ABSENT, digestOf, DIGESTS, isExact } from '../digest.ts';
import type { History } from '../history.ts';
import { changedTest } from './changed.ts';
import { conditionTest, globTest, isOrdered, numberIn, rangeIn, type Condition } from './condition.ts';
import { holdsTest, reachedTest } from './holds.ts';
import type { Filter, Flag, NameKey, Term } from './parse.ts';

/** Whether a position, which is in the given step, passes. */
export type PositionTest = (position: number, step: number) => boolean;

/** Terms that the index answers go first, so that a step is read only when all of those hold. */
export function compileFilter(history: History, filter: Filter): PositionTest {
  const cost = ({ kind }: Term): number => ['payload', 'changed', 'state', 'text'].indexOf(kind);
  const conditions = filter.filter((term) => term.kind === 'state');
  // Where no other term picks out effects, conditions pick those that change what they name.
  const picks = filter.some(({ kind, negated }) => !negated && kind !== 'state' && kind !== 'number');
  const triggers = (picks ? [] : conditions).map((term) => triggerTest(history, term));
  // A trigger that fires has tested its own condition.
  const tested = triggers.length === 1 && !conditions[0]!.negated ? conditions[0] : undefined;
  const tests = filter
    .filter((term) => term !== tested)
    .toSorted((a, b) => cost(a) - cost(b))
    .map((term): PositionTest => {
      const test = compile(history, term);
      return term.negated ? (position, step) => !test(position, step) : test;
    });
  if (triggers.length > 0) {
    const cheaper = filter.filter((term) => cost(term) < 0).length;
    tests.splice(cheaper, 0, (position) => triggers.some((fires) => fires(position)));
  }
  return (position, step) => {
    for (let i = 0; i < tests.length; i++) if (!tests[i]!(position, step)) return false;
    return true;
  };
}

function triggerTest(
  history: History,
  { path, condition, negated }: Extract<Filter[number], { kind: 'state' }>,
): (position: number) => boolean {
  if (!negated) return reachedTest(history, path, condition);
  const sides = [path, ...(condition.other ? [condition.other] : [])].map((side) => changedTest(history, side));
  return (position) => sides.some((changed) => changed(position));
}

function compile(history: History, test: Term): PositionTest {
  const { stepIndex } = history;
  switch (test.kind) {
    case 'name': {
      const fits = nameTest(test.condition);
      const { key } = test;
      if (key !== 'command') return byKind(history, (kind) => fits(nameIn(kind, key)));
      const known: boolean[] = [];
      return (_position, step) => {
        const id = stepIndex.commandIds.at(step);
        return (known[id] ??= fits([...stepIndex.commands.keys()][id] || undefined));
      };
    }
    case 'word':
      return byKind(history, wordTest(test.text));
    case 'number': {
      const meets = conditionTest(test.condition);
      if (test.key === 'turn') return (_position, step) => meets(stepIndex.turns.at(step));
      if (test.key === 'step') return (_position, step) => meets(step);
      return (position, step) =>
        stepIndex.kindIds.at(position) !== NO_EFFECT &&
        meets(history.firstEffect(step) + position - stepIndex.positionEnds.at(step - 1));
    }
    case 'is': {
      const flags = test.flags.map((flag) => flagTest(history, flag));
      return (position, step) => flags.some((has) => has(position, step));
    }
    case 'text': {
      const text = test.text.toLowerCase();
      return (position, step) =>
        stepIndex.kindIds.at(position) !== NO_EFFECT &&
        formatValue(effectAt(history, position, step), Infinity)
          .toLowerCase()
          .includes(text);
    }
    case 'payload':
      return payloadTest(history, test);
    case 'state':
      return holdsTest(history, test.path, test.condition);
    case 'changed': {
      const { path, condition } = test;
      if (!condition?.other) return changedTest(history, path, condition);
      const [changed, reached] = [changedTest(history, path), reachedTest(history, path, condition)];
      return (position) => changed(position) && reached(position);
    }
  }
}

export function nameIn({ type, domain, source }: EffectKind, key: Exclude<NameKey, 'command'>): string | undefined {
  if (key === 'type') return type;
  if (key === 'domain') return domain;
  return key === 'source' || key === source?.kind ? source?.name : undefined;
}

/** Names are matched in any case. */
export function nameTest({ operator, operands }: Condition): (name: string | undefined) => boolean {
  const meets = conditionTest({ operator, operands: operands.map((operand) => operand.toLowerCase()) });
  return (name) => meets(name?.toLowerCase() ?? MISSING);
}

export function wordTest(word: string): (kind: EffectKind) => boolean {
  const fits = globTest(`*${word.toLowerCase()}*`);
  return ({ type, source }) => fits(type.toLowerCase()) || fits(source?.name.toLowerCase() ?? '');
}

function byKind({ stepIndex }: History, test: (kind: EffectKind) => boolean): PositionTest {
  const known = [false];
  return (position) => {
    const id = stepIndex.kindIds.at(position);
    return (known[id] ??= test(stepIndex.kinds[id]!));
  };
}

function flagTest(history: History, flag: Flag): PositionTest {
  const { statuses, changeStarts, kindIds } = history.stepIndex;
  if (flag === 'rule' || flag === 'reaction') return byKind(history, ({ source }) => source?.kind === flag);
  if (flag === 'noop') {
    return (position) =>
      kindIds.at(position) !== NO_EFFECT && changeStarts.at(position) === changeStarts.at(position + 1);
  }
  const status = { edit: EDIT, restore: RESTORE, rejected: REJECTED, failed: FAILED, undone: FAILED }[flag];
  return (_position, step) => (statuses.at(step) & status) !== 0;
}

function effectAt(history: History, position: number, step: number): Tagged {
  return history.step(step).effects[position - history.stepIndex.positionEnds.at(step - 1)]!.effect;
}

function payloadTest(history: History, { path, condition }: Extract<Term, { kind: 'payload' }>): PositionTest {
  const { kinds, kindIds, digests } = history.stepIndex;
  const meets = conditionTest(condition);
  const mayMeet = path.length > 1 ? () => true : digestTest(condition);
  const field = path[0] === ANY_KEY || path[0] === 'type' ? undefined : String(path[0]);
  return (position, step) => {
    const id = kindIds.at(position);
    const slot = field === undefined ? DIGESTS : kinds[id]!.fields.get(field);
    if (id === NO_EFFECT || slot === undefined) return false;
    if (slot < DIGESTS) {
      const digest = digests[slot]!.at(position);
      if (isExact(digest)) return path.length === 1 && meets(digest);
      if (digest === ABSENT || !mayMeet(digest)) return false;
    }
    const effect = effectAt(history, position, step);
    return placesAt(effect, path).some(({ value }) => meets(value));
  };
}

/** False for a digest that is not exact, where no value with that digest can meet the condition. */
function digestTest({ operator, operands }: Condition): (digest: number) => boolean {
  if (isOrdered(operator)) return (digest) => digest < 0;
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
