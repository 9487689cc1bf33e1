// A NaN is a fault where it is made, and not where it is moved to. A trace records no moves, so they are told by
// counting: a step that reverses a list writes over as many NaNs and undefineds as it writes.
import { readSave } from '../core/save.ts';
import type { Step, StepError } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { identical } from '../values/equal.ts';
import { formatValue } from '../values/format.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { isObject } from '../values/kind.ts';
import { childAt, entriesOf, formatPath, MISSING, type Path, type PathKey } from '../values/path.ts';
import { errorChain } from './mismatch.ts';
import type { Start } from './replay.ts';
import type { Instance } from './sandbox.ts';

/** What `intended.notANumber` can name besides effects. */
export const MAKERS_OF_A_START = ['setup', 'migrate'] as const;

/** A place that held `before`, or was not there, and now holds NaN or `undefined`. */
interface SpoiltNumber {
  path: Path;
  before: unknown;
  after: unknown;
}

/** By the name of a field and then by value: how many more places hold that value after some changes than before. */
type Gains = Map<string, Map<unknown, number>>;

const remedyFor = (name: string): string =>
  `Look for a field that is missing or misspelt. If it is meant, add "${name}" to intended.notANumber.`;

/** A NaN that `setup` made, or that `migrate` added to a save. `state` is that of a game which has just begun at `start`. */
export function findNotANumberAtStart(
  { game, explain }: Instance,
  start: Start,
  state: unknown,
): StepError | undefined {
  const maker = 'save' in start ? 'migrate' : 'setup';
  if ('state' in start || !game[maker] || game.intended?.notANumber?.includes(maker)) return undefined;
  const found = notNumbersIn(state);
  if (found.length === 0) return undefined;
  const saved = 'save' in start ? notNumbersIn(readSave(start.save).state) : [];
  if (found.length <= saved.length) return undefined;
  const path = found.find((each) => !saved.some((old) => identical(old, each)))!;
  const placed = explain(undefined, [{ kind: maker, name: String(game.name ?? 'game') }]);
  return { ...placed, code: 'NOT_A_NUMBER', message: `${maker} wrote NaN to ${formatPath(path)}. ${remedyFor(maker)}` };
}

/** The first effect of a step that turned a number into NaN or `undefined`, or wrote NaN where there was none. */
export function findNotANumber({ game, explain }: Instance, step: Step): StepError | undefined {
  const excused = game.intended?.notANumber;
  for (let index = 0; index < step.effects.length; index++) {
    const spoilt = spoiltBy(step, index, excused);
    if (!spoilt) continue;
    const { type } = step.effects[index]!.effect;
    const { path, before, after } = spoilt;
    const what =
      before === MISSING
        ? `wrote NaN to ${formatPath(path)}`
        : `turned ${formatPath(path)} from ${formatValue(before)} into ${String(after)}`;
    const placed = explain(undefined, errorChain(step, { effect: index }));
    return { ...placed, code: 'NOT_A_NUMBER', message: `${type} ${what}. ${remedyFor(type)}`, effect: index };
  }
  return undefined;
}

/** `index` is that of one of the step's effects. What effects of the `excused` types write does not count. */
export function spoiltBy({ effects }: Step, index: number, excused: readonly string[] = []): SpoiltNumber | undefined {
  const { effect, changes } = effects[index]!;
  if (excused.includes(effect.type)) return undefined;
  let gains: Gains | undefined;
  const addsNaN = new Map<number, boolean>();

  /** Whether the step's first effects leave more NaNs than they found. */
  const isNaNAddedBy = (count: number): boolean =>
    getOrAdd(addsNaN, count, () => {
      const gained = effects.slice(0, count).map((each) => {
        const gain = [...gainsOf(each.changes).values()].reduce((sum, values) => sum + (values.get(NaN) ?? 0), 0);
        return excused.includes(each.effect.type) ? Math.min(0, gain) : gain;
      });
      return gained.reduce((sum, gain) => sum + gain, 0) > 0;
    });

  function isNew({ path, before, after }: SpoiltNumber, written: unknown): boolean {
    if (after === undefined) {
      const values = (gains ??= gainsOf(changes)).get(nameOf(path.at(-1)))!;
      const isSwapped = changes.some((each) => each.op === 'set' && each.before === undefined && each.after === before);
      return values.get(undefined)! > 0 && values.get(before)! < 0 && !isSwapped;
    }
    if (!isNaNAddedBy(index + 1)) return false;
    // An object may be put in its new place first, and taken out of the old by a later effect.
    const isTakenOut = ({ changes }: Step['effects'][number]): boolean =>
      changes.some((each) => identical(each.before, written));
    return !isObject(written) || isNaNAddedBy(effects.length) || !effects.some(isTakenOut);
  }

  for (const { op, path, before, after } of changes) {
    if (op === 'remove' || !maySpoil(after)) continue;
    const spoilt = spoiltIn(path, op === 'set' ? before : MISSING, after).find((each) => isNew(each, after));
    if (spoilt) return spoilt;
  }
  return undefined;
}

/** The paths that hold NaN. */
export function notNumbersIn(state: unknown): Path[] {
  return spoiltIn([], MISSING, state).map(({ path }) => path);
}

function maySpoil(value: unknown): boolean {
  return isObject(value) || value === undefined || Number.isNaN(value);
}

function spoiltIn(path: Path, before: unknown, after: unknown, found: SpoiltNumber[] = []): SpoiltNumber[] {
  if (isObject(after)) {
    for (const [key, value] of entriesOf(after))
      if (maySpoil(value)) spoiltIn([...path, key], childAt(before, key), value, found);
  } else if (!Number.isNaN(before) && (after !== undefined || typeof before === 'number'))
    found.push({ path, before, after });
  return found;
}

function gainsOf(changes: readonly Change[]): Gains {
  const gains: Gains = new Map();
  function count(key: PathKey | undefined, value: unknown, by: number): void {
    if (isObject(value)) for (const [inner, child] of entriesOf(value)) count(inner, child, by);
    else if (value === undefined || typeof value === 'number') {
      const values = getOrAdd(gains, nameOf(key), () => new Map<unknown, number>());
      values.set(value, (values.get(value) ?? 0) + by);
    }
  }
  for (const { op, path, before, after } of changes) {
    if (op !== 'insert') count(path.at(-1), before, -1);
    if (op !== 'remove') count(path.at(-1), after, 1);
  }
  return gains;
}

/** The elements of lists share a name. */
function nameOf(key: PathKey | undefined): string {
  return typeof key === 'string' ? key : '';
}
