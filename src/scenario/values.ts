import { whereText } from '../values/contrast.ts';
import { formatValue } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import { mismatch } from '../match/match.ts';
import { contrastMismatch } from '../match/match-effects.ts';
import { ANY_KEY, formatPath, MISSING } from '../values/path.ts';
import type { Reached } from '../values/reach.ts';
import { invalid, type ScenarioFailure, type ValueCheck } from './model.ts';
import { noSuchPath, reachChecked, spellingHint } from './places.ts';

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
