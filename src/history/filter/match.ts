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
import { seekAll, seekAny, seekChange, seekKind, seekOf, seekStep, withSeek, type PositionTest } from './seek.ts';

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
    const named = conditions.flatMap(({ path, condition: { other } }) => (other ? [path, other] : [path]));
    const seek = seekAny(named.map((path) => seekChange(history, path)));
    tests.splice(
      cheaper,
      0,
      withSeek((position) => triggers.some((fires) => fires(position)), seek),
    );
  }
  const passesAll: PositionTest = (position, step) => {
    for (let i = 0; i < tests.length; i++) if (!tests[i]!(position, step)) return false;
    return true;
  };
  return withSeek(passesAll, seekAll(tests.flatMap(({ seek }) => seek ?? [])));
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
      return byStep(history, (step) => {
        const id = stepIndex.commandIds.at(step);
        return (known[id] ??= fits([...stepIndex.commands.keys()][id] || undefined));
      });
    }
    case 'word':
      return byKind(history, wordTest(test.text));
    case 'number': {
      const meets = conditionTest(test.condition);
      if (test.key === 'turn') return byStep(history, (step) => meets(stepIndex.turns.at(step)));
      if (test.key === 'step') return byStep(history, meets);
      return (position, step) =>
        stepIndex.kindIds.at(position) !== NO_EFFECT &&
        meets(history.firstEffect(step) + position - stepIndex.positionEnds.at(step - 1));
    }
    case 'is': {
      const flags = test.flags.map((flag) => flagTest(history, flag));
      const seek = seekAny(flags.map(seekOf));
      return withSeek((position, step) => flags.some((has) => has(position, step)), seek);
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
      const seek = seekChange(history, path);
      if (!condition?.other) return withSeek(changedTest(history, path, condition), seek);
      const [changed, reached] = [changedTest(history, path), reachedTest(history, path, condition)];
      return withSeek((position) => changed(position) && reached(position), seek);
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

function byKind(history: History, test: (kind: EffectKind) => boolean): PositionTest {
  const { kinds, kindIds } = history.stepIndex;
  const known = [false];
  const passes = (id: number): boolean => (known[id] ??= test(kinds[id]!));
  return withSeek((position) => passes(kindIds.at(position)), seekKind(history, passes));
}

function byStep(history: History, passes: (step: number) => boolean): PositionTest {
  return withSeek((_position, step) => passes(step), seekStep(history, passes));
}

function flagTest(history: History, flag: Flag): PositionTest {
  const { statuses, changeStarts, kindIds } = history.stepIndex;
  if (flag === 'rule' || flag === 'reaction') return byKind(history, ({ source }) => source?.kind === flag);
  if (flag === 'noop') {
    return (position) =>
      kindIds.at(position) !== NO_EFFECT && changeStarts.at(position) === changeStarts.at(position + 1);
  }
  const status = { edit: EDIT, restore: RESTORE, rejected: REJECTED, failed: FAILED, undone: FAILED }[flag];
  return byStep(history, (step) => (statuses.at(step) & status) !== 0);
}

function effectAt(history: History, position: number, step: number): Tagged {
  return history.step(step).effects[position - history.stepIndex.positionEnds.at(step - 1)]!.effect;
}

function payloadTest(history: History, { path, condition }: Extract<Term, { kind: 'payload' }>): PositionTest {
  const { kinds, kindIds, digests } = history.stepIndex;
  const meets = conditionTest(condition);
  const mayMeet = path.length > 1 ? () => true : digestTest(condition);
  const field = path[0] === ANY_KEY || path[0] === 'type' ? undefined : String(path[0]);
  const slotOf = (id: number): number =>
    id === NO_EFFECT ? -1 : field === undefined ? DIGESTS : (kinds[id]!.fields.get(field) ?? -1);
  /** What the index says of a position, or `undefined` where its step must be read. */
  const byDigest = (position: number, slot: number): boolean | undefined => {
    if (slot < 0) return false;
    if (slot >= DIGESTS) return undefined;
    const digest = digests[slot]!.at(position);
    if (isExact(digest)) return path.length === 1 && meets(digest);
    return digest === ABSENT || !mayMeet(digest) ? false : undefined;
  };
  const test: PositionTest = (position, step) =>
    byDigest(position, slotOf(kindIds.at(position))) ??
    placesAt(effectAt(history, position, step), path).some(({ value }) => meets(value));
  // A kind can gain the field with any new step, so the slots hold only while the history is as long.
  let [slots, positions]: [number[], number] = [[], 0];
  return withSeek(test, (from, end) => {
    if (positions !== kindIds.length) [slots, positions] = [kinds.map((_, id) => slotOf(id)), kindIds.length];
    for (; from < end; from++) {
      const slot = slots[kindIds.at(from)]!;
      if (slot >= 0 && byDigest(from, slot) !== false) break;
    }
    return from;
  });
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
