import { whereText } from '../values/contrast.ts';
import { clone } from '../values/clone.ts';
import { equal } from '../values/equal.ts';
import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { hasNegation, negationFlaw } from '../match/flaws.ts';
import { mismatch } from '../match/match.ts';
import { contrastMismatch } from '../match/match-effects.ts';
import { spellingHint } from '../values/missing-path.ts';
import { ANY_KEY, formatPath, MISSING } from '../values/path.ts';
import type { Reached } from '../values/reach.ts';
import { invalid, type ScenarioFailure, type ValueCheck } from './model.ts';
import { noSuchPath, reachChecked } from './check-paths.ts';

const ROOM = 300;
/** Few enough that the eye finds the difference between two lines. */
const CONTRASTED_ROOM = 100;

type Roots = Record<ValueCheck['of'], unknown>;

const nameOf = ({ path }: ValueCheck): string => formatPath(path.map((key) => (isObject(key) ? ANY_KEY : key)));
const nounOf = ({ of }: ValueCheck): string => (of === 'state' ? 'state' : 'derived value');

export function valueFailures(check: ValueCheck, roots: Roots): ScenarioFailure[] {
  const reached = reachChecked(roots[check.of], check.path);
  if (reached.length === 0)
    return [invalid(`${nameOf(check)} stands for nothing here, so it checks nothing.`, check.at)];
  return reached.flatMap((place) => failureAt(check, place) ?? []).slice(0, 1);
}

function failureAt(check: ValueCheck, place: Reached): ScenarioFailure | undefined {
  const { exists, pattern, at } = check;
  const failed = { kind: 'expectation' as const, expected: formatValue(pattern, ROOM), ...at };
  if (place.value === MISSING) {
    return exists === false ? undefined : { ...failed, message: noSuchPath(nounOf(check), place), actual: 'nothing' };
  }
  if (exists === false) {
    return { ...failed, message: `${formatPath(place.path)} is still there.`, actual: formatValue(place.value, ROOM) };
  }
  const found = exists ? undefined : mismatch(pattern, place.value);
  if (!found) return undefined;
  const missing = found.actual === MISSING;
  const name = formatPath([...place.path, ...(missing ? found.path.slice(0, -1) : found.path)]);
  if (missing) return { ...failed, message: `${name}: ${found.flaw}`, actual: formatValue(place.value, ROOM) };
  const contrast = contrastMismatch(found, CONTRASTED_ROOM);
  const message = found.flaw ? `${name}: ${found.flaw}` : `${name} is not as expected${whereText(contrast)}.`;
  return { ...failed, message, expected: contrast.first, actual: contrast.second };
}

/** A path that is expected to be gone must be there at some point in the run, or any misspelling of it would pass. */
export class AbsentPaths {
  /** The checks whose path has not been there yet, each with a hint if it looks misspelt. */
  private readonly unseen: Map<ValueCheck, string | undefined>;

  constructor(checks: readonly ValueCheck[]) {
    this.unseen = new Map(checks.filter(({ exists }) => exists === false).map((check) => [check, undefined]));
  }

  look(roots: Roots): void {
    for (const [check, hint] of this.unseen) {
      const reached = reachChecked(roots[check.of], check.path);
      if (reached.some(({ value }) => value !== MISSING)) this.unseen.delete(check);
      else if (reached[0]) this.unseen.set(check, hint ?? spellingHint(reached[0]));
    }
  }

  failures(check: ValueCheck): ScenarioFailure[] {
    if (!this.unseen.has(check)) return [];
    const advice = this.unseen.get(check) ?? ' Check what holds it instead, with {} or { length: 2 }.';
    const message = `${nameOf(check)} is never there in this run, so that it is gone proves nothing.${advice}`;
    return [invalid(message, check.at)];
  }
}

/** What a check says must not match has to be something that could, judging by all that the run had at its path. */
export class NegatedValues {
  private readonly samples: Map<ValueCheck, unknown[][]>;

  constructor(checks: readonly ValueCheck[]) {
    this.samples = new Map(checks.filter(({ pattern }) => hasNegation(pattern)).map((check) => [check, []]));
  }

  /** A derive or the outcome is game code, so it is only asked for by the checks that are `due`. */
  look(roots: Roots, due: readonly ValueCheck[] = []): void {
    for (const [check, samples] of this.samples) {
      if (check.of !== 'state' && !due.includes(check)) continue;
      const values = reachChecked(roots[check.of], check.path).flatMap(({ value }) =>
        value === MISSING ? [] : [value],
      );
      if (!equal(values, samples.at(-1))) samples.push(values.map(snapshot));
    }
  }

  failures(check: ValueCheck): ScenarioFailure[] {
    const flaw = negationFlaw(check.pattern, this.samples.get(check)?.flat() ?? []);
    return flaw ? [invalid(`${nameOf(check)}: ${flaw}`, check.at)] : [];
  }
}

/** A derived value need not be game data. One that is not cannot be copied, and is kept as it is. */
function snapshot(value: unknown): unknown {
  try {
    return clone(value);
  } catch {
    return value;
  }
}
