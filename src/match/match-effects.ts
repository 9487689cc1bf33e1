import { contrastValues, whereText, type Contrast } from '../values/contrast.ts';
import { formatValue } from '../values/format.ts';
import type { Fields } from '../values/kind.ts';
import { flawIn, hasNegation, negationFlaw, verdictsOnCounts } from './flaws.ts';
import { fieldMismatches, matches, type Mismatch } from './match.ts';
import { childAt, formatPath, MISSING, sizeOf } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';

/** An effect, with the rule or reaction that returned it and the effect that this reaction answered. */
export interface SourcedEffect {
  effect: Tagged;
  from?: string | undefined;
  cause?: Tagged | undefined;
}

/** Without a `count`, it asks for at least one. */
export interface EffectPattern {
  effect: Fields;
  from?: string;
  causedBy?: Fields;
  /** A number, or operators on one. */
  count?: unknown;
}

/** What was not as expected, in words. */
export interface Miss {
  message: string;
  expected?: string;
  actual?: string;
  /** The effect that came closest to matching, and how it differs. */
  nearest?: string;
}

/** How to find one kind of thing in a list: effects, or presentation. */
export interface Finder<P, T> {
  noun: string;
  /** How far an item is from matching: 0 for a match, `Infinity` for one that is not worth showing. */
  distance(pattern: P, item: T): number;
  differences(pattern: P, item: T): string[];
  showPattern(pattern: P): string;
  showItem(item: T): string;
}

const ROOM = 200;

/** The first pattern that the items do not satisfy, in the order and with the counts given. */
export function firstMiss<P extends { count?: unknown }, T>(
  finder: Finder<P, T>,
  patterns: readonly P[],
  items: readonly T[],
): (Miss & { index: number }) | undefined {
  let cursor = -1;
  for (const [index, pattern] of patterns.entries()) {
    // A long list that passes must not cost a pass over the items for each pattern.
    let next = cursor + 1;
    while (next < items.length && finder.distance(pattern, items[next]!) !== 0) next++;
    if (next < items.length && pattern.count === undefined) {
      cursor = next;
      continue;
    }
    const distances = items.map((item) => finder.distance(pattern, item));
    const found = distances.flatMap((distance, i) => (distance === 0 ? [i] : []));
    const counted = pattern.count === undefined ? found.length > 0 : matches(pattern.count, found.length);
    if (counted && (next < items.length || found.length === 0)) {
      if (next < items.length) cursor = next;
      continue;
    }

    const { noun, showItem } = finder;
    const times = pattern.count === undefined ? '' : `, count ${formatValue(pattern.count)}`;
    const miss = { index, expected: finder.showPattern(pattern) + times };
    if (counted) {
      const message = `The ${noun} does not come after the one expected before it.`;
      return {
        ...miss,
        message,
        actual: `no match after ${showItem(items[cursor]!)}`,
        nearest: showItem(items[found.at(-1)!]!),
      };
    }
    if (found.length > 0) {
      const message = `Expected a count of ${formatValue(pattern.count)}, but ${found.length} matched.`;
      return { ...miss, message, actual: `count ${found.length}`, nearest: showItem(items[found[0]!]!) };
    }
    const absent = { ...miss, message: `No ${noun} matches.`, actual: `no match among ${items.length}` };
    const least = distances.reduce((a, b) => Math.min(a, b), Infinity);
    if (least === Infinity) return absent;
    const item = items[distances.indexOf(least)]!;
    return { ...absent, nearest: [showItem(item), ...finder.differences(pattern, item)].join('\n') };
  }
  return undefined;
}

/** Whether a pattern passes when nothing matches it, so that a misspelling in it would pass too. */
export function allowsNone({ count }: { count?: unknown }): boolean {
  return count !== undefined && matches(count, 0);
}

/** Why a `count` is of no use. */
export function countProblem(count: unknown): string | undefined {
  const usage = `"count" needs a whole number or a bound such as { gte: 2 }, not ${formatValue(count)}.`;
  if (typeof count !== 'object') return Number.isInteger(count) && (count as number) >= 0 ? undefined : usage;
  const flaw = flawIn(count, [0]);
  if (flaw) return flaw;
  const verdicts = verdictsOnCounts(count);
  if (!verdicts.includes(true)) return usage;
  return verdicts.includes(false) ? undefined : `Every count fits ${formatValue(count)}, so this checks nothing.`;
}

/** Why a pattern could pass by accident, judging by the effects that occurred. `absent` says that no match passes. */
export function effectFlaw(
  { effect, causedBy }: EffectPattern,
  effects: readonly Tagged[],
  absent: boolean,
): string | undefined {
  for (const pattern of causedBy ? [effect, causedBy] : [effect]) {
    if (!absent && !hasNegation(pattern)) continue;
    const samples = effects.filter(({ type }) => pattern.type === undefined || pattern.type === type);
    const flaw = (absent ? flawIn : negationFlaw)(pattern, samples, true);
    if (flaw) return absent ? `No ${String(pattern.type ?? 'effect')} in this run could match. ${flaw}` : flaw;
  }
  return undefined;
}

/** The pattern and the value of a mismatch, each cut around the place where they differ. */
export function contrastMismatch({ expected, actual }: Pick<Mismatch, 'expected' | 'actual'>, room?: number): Contrast {
  const exact = sizeOf(expected) === 1 && childAt(actual, 'eq') === MISSING ? childAt(expected, 'eq') : MISSING;
  if (exact === MISSING) return contrastValues(expected, actual, room, matches);
  const contrast = contrastValues(exact, actual, room, (part, value) => matches({ eq: part }, value));
  return { ...contrast, first: `{ eq: ${contrast.first} }` };
}

export function describeMismatch(found: Mismatch): string {
  const { path, actual, flaw } = found;
  const place = formatPath(path) || 'the value';
  if (flaw) return actual === MISSING && path.length === 1 ? flaw : `${place}: ${flaw}`;
  const contrast = contrastMismatch(found);
  return `${place} is ${contrast.second}, expected ${contrast.first}${whereText(contrast)}`;
}

function showEffect({ effect, from, causedBy }: EffectPattern): string {
  const source = from === undefined ? '' : ` from ${from}`;
  const shown = Object.keys(effect).length === 0 ? 'any effect' : formatValue(effect, ROOM);
  return `${shown}${source}${causedBy ? `, caused by ${formatValue(causedBy, ROOM)}` : ''}`;
}

export const EFFECTS: Finder<EffectPattern, SourcedEffect> = {
  noun: 'effect',
  distance(pattern, { effect, from, cause }) {
    const { type } = pattern.effect;
    const otherSource = pattern.from !== undefined && pattern.from !== from;
    if (type !== undefined && type !== effect.type) {
      // Any effect of the right type is nearer than these, which go by their source and by how the type starts.
      let shared = 0;
      while (shared < effect.type.length && effect.type[shared] === (type as string)[shared]) shared++;
      return 1e6 - shared - (pattern.from === undefined || otherSource ? 0 : 1000);
    }
    const causes = !pattern.causedBy || (cause && fieldMismatches(pattern.causedBy, cause).length === 0);
    return fieldMismatches(pattern.effect, effect).length + Number(otherSource) + Number(!causes);
  },
  differences(pattern, { effect, from, cause }) {
    if (pattern.effect.type !== undefined && pattern.effect.type !== effect.type) return ['it is of another type'];
    const lines = fieldMismatches(pattern.effect, effect).map(describeMismatch);
    if (pattern.from !== undefined && pattern.from !== from) lines.push(`it is not from ${pattern.from}`);
    if (pattern.causedBy && !cause) lines.push('no effect caused it: it came from a rule');
    if (pattern.causedBy && cause) {
      lines.push(...fieldMismatches(pattern.causedBy, cause).map((found) => `its cause: ${describeMismatch(found)}`));
    }
    return lines;
  },
  showPattern: showEffect,
  showItem: ({ effect, from, cause }) => showEffect({ effect, from, causedBy: cause }),
};
