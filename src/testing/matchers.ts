import { missLines } from '../text/miss.ts';
import { formatValue } from '../values/format.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { flawIn } from '../match/flaws.ts';
import { matches } from '../match/match.ts';
import {
  allowsNone,
  countProblem,
  describeMismatch,
  effectFlaw,
  EFFECTS,
  firstMiss,
  type EffectPattern,
} from '../match/match-effects.ts';
import { didYouMean } from '../values/suggest.ts';
import type { Tagged } from '../values/tagged.ts';
import { nameProblems } from './names.ts';
import { subjectOf } from './subject.ts';

type Bounds = { [K in 'gt' | 'gte' | 'lt' | 'lte']?: number | bigint };

/** Some of a value, or operators on it. */
type Pattern<T> =
  | (T extends readonly (infer Item)[]
      ? readonly Pattern<Item>[]
      : T extends object
        ? { [K in keyof T]?: Pattern<T[K]> }
        : T)
  | (Bounds & {
      eq?: T;
      ne?: T;
      not?: Pattern<T>;
      oneOf?: readonly Pattern<T>[];
      contains?: unknown;
      matches?: string;
      length?: number | Bounds;
    });

/** An effect's type, alone or with some of its fields. */
type EffectLike<E> = E extends { type: infer Type }
  ? Type | ({ type: Type } & { [K in Exclude<keyof E, 'type'>]?: Pattern<E[K]> })
  : never;

type EffectIn<T> = T extends { trace: infer Inner }
  ? EffectIn<Inner>
  : T extends readonly (infer Item)[]
    ? Item extends { effect: infer E; source: object }
      ? E
      : Item
    : T extends { entries: infer List } | { effects: infer List }
      ? EffectIn<List>
      : never;

type EffectOf<T> = [EffectIn<T>] extends [never] ? Tagged : unknown extends EffectIn<T> ? Tagged : EffectIn<T>;

interface Origin<E> {
  /** The rule or reaction that returned it. */
  from?: string;
  /** The effect that its reaction answered. */
  causedBy?: EffectLike<E>;
  /** Without it, at least one. */
  count?: number | Bounds;
}

/** For an engine, a trace, what a rule returned, or a reaction's effects. Patterns are those of scenarios. */
export interface EffectMatchers<T = unknown> {
  toHaveEffect(effect: EffectLike<EffectOf<T>>, origin?: Origin<EffectOf<T>>): void;
  /** Each of these, in this order, with any others between them. */
  toHaveEffects(
    effects: readonly (EffectLike<EffectOf<T>> | (Origin<EffectOf<T>> & { effect: EffectLike<EffectOf<T>> }))[],
  ): void;
  /** With the whole of this reason, where one is given. */
  toBeRejected(reason?: Pattern<string>): void;
}

interface MatcherResult {
  pass: boolean;
  message(): string;
}

/** For `expect.extend`, in Vitest or Jest. A pattern that could only pass by accident throws, even under `not`. */
export const matchers = {
  toHaveEffect(received: unknown, effect: unknown, origin: object = {}): MatcherResult {
    return judge(received, [{ ...origin, effect }], this);
  },
  toHaveEffects(received: unknown, effects: readonly unknown[]): MatcherResult {
    if (effects.length === 0) throw new Error('An empty list of effects checks nothing.');
    return judge(
      received,
      effects.map((item) => (isObject(item) && !('type' in item) ? (item as Fields) : { effect: item })),
      this,
    );
  },
  toBeRejected(received: unknown, reason?: unknown): MatcherResult {
    if (!isObject(received) || !['rejected', 'effects', 'presentation'].some((key) => key in received)) {
      throw new TypeError(`Expected what a rule or a dispatch returned, not ${formatValue(received)}.`);
    }
    refuse(flawIn(reason, ['text']));
    const { rejected } = received as { rejected?: string };
    const pass = rejected !== undefined && (reason === undefined || matches(reason, rejected));
    const wanted = `${pass ? 'no' : 'a'} rejection${reason === undefined ? '' : ` for ${formatValue(reason)}`}`;
    const message = (): string => {
      const lead = `Expected ${wanted}, but got ${formatValue(received, 300)}.`;
      if (pass || rejected === undefined || !lead.includes('…')) return lead;
      return `${lead}\n${describeMismatch({ path: ['rejected'], expected: reason, actual: rejected })}`;
    };
    return { pass, message };
  },
};

function judge(received: unknown, given: Fields[], context: unknown): MatcherResult {
  const { occurrences, traced, game, tree } = subjectOf(received);
  const patterns = given.map(patternOf);
  const effects = occurrences.map(({ effect }) => effect);
  for (const pattern of patterns) {
    if (!traced && (pattern.from ?? pattern.causedBy))
      refuse('Only a trace knows sources and causes. Match on an engine.');
    if (game) Object.values(nameProblems(pattern, game)).forEach(refuse);
    refuse(effectFlaw(pattern, effects, (context as { isNot?: boolean }).isNot || allowsNone(pattern)));
  }
  const miss = firstMiss(EFFECTS, patterns, occurrences);
  const message = (): string => {
    const lines = missLines(
      miss ?? { message: `Expected no match for ${patterns.map(EFFECTS.showPattern).join(', then ')}.` },
    );
    return [...lines, '', ...tree()].join('\n');
  };
  return { pass: !miss, message };
}

function patternOf({ effect, from, causedBy, count, ...others }: Fields): EffectPattern {
  for (const key of Object.keys(others))
    refuse(`Unknown key "${key}".${didYouMean(key, ['effect', 'from', 'causedBy', 'count'])}`);
  if (count !== undefined) refuse(countProblem(count));
  const fields = (like: unknown): Fields => {
    const pattern = (typeof like === 'string' ? { type: like } : like) as Fields | undefined;
    if (typeof pattern?.type !== 'string')
      refuse(`A pattern for an effect needs a "type", but is ${formatValue(like)}.`);
    return pattern!;
  };
  return {
    effect: fields(effect),
    from: from as string,
    count,
    ...(causedBy !== undefined && { causedBy: fields(causedBy) }),
  };
}

function refuse(problem: string | undefined): void {
  if (problem) throw new Error(problem);
}
