import { cuesOf } from '../trace/entries.ts';
import type { Step } from '../trace/step.ts';
import { formatValue } from '../values/format.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { flawIn, hasNegation, negationFlaw } from '../match/flaws.ts';
import { matches, mismatch } from '../match/match.ts';
import {
  allowsNone,
  describeMismatch,
  effectFlaw,
  EFFECTS,
  firstMiss,
  type Finder,
  type SourcedEffect,
} from '../match/match-effects.ts';
import { didYouMean } from '../values/suggest.ts';
import {
  invalid,
  type CueCheck,
  type EffectCheck,
  type Expect,
  type Place,
  type Placed,
  type ScenarioFailure,
} from './model.ts';

const typeOf = (cue: unknown): unknown => (isObject(cue) ? (cue as Fields).type : undefined);

const CUES: Finder<CueCheck, unknown> = {
  noun: 'presentation',
  distance: ({ cue }, item) => (matches(cue, item) ? 0 : typeOf(cue) === typeOf(item) ? 1 : 2),
  differences: ({ cue }, item) => [describeMismatch(mismatch(cue, item)!)],
  showPattern: ({ cue }) => formatValue(cue, 200),
  showItem: (item) => formatValue(item, 200),
};

/** A step that failed was undone, so it has none. */
export function occurrencesOf({ effects, calls, error }: Step): SourcedEffect[] {
  return (error ? [] : effects).map(({ effect, call }) => {
    const source = calls[call!]!;
    return {
      effect,
      from: source.name,
      cause: source.kind === 'reaction' ? effects[source.trigger!]!.effect : undefined,
    };
  });
}

export function occurrenceFailures({ effects, presentation }: Expect, step: Step): ScenarioFailure[] {
  return [
    ...(effects ? listFailures<EffectCheck, SourcedEffect>(EFFECTS, effects, occurrencesOf(step)) : []),
    ...(presentation ? listFailures(CUES, presentation, cuesOf(step)) : []),
  ];
}

function listFailures<P extends { count?: unknown; from?: unknown; at: Place }, T>(
  finder: Finder<P, T>,
  checks: Placed<P[]>,
  items: T[],
): ScenarioFailure[] {
  if (checks.value.length === 0 && items.length > 0) {
    const miss = { expected: 'none', actual: `count ${items.length}`, nearest: finder.showItem(items[0]!) };
    return [{ kind: 'expectation', message: `Expected no ${finder.noun} at all.`, ...miss, ...checks.at }];
  }
  const found = firstMiss(finder, checks.value, items);
  if (!found) return [];
  const { index, ...miss } = found;
  const { from, at } = checks.value[index]!;
  return [{ kind: 'expectation', ...miss, ...at, ...(typeof from === 'string' && { from }) }];
}

/** Holds the patterns that pass by not matching to all that the whole run showed of effects and presentation. */
export function absenceChecker(steps: readonly Step[]): (expect: Expect) => ScenarioFailure[] {
  const effects = steps.flatMap((step) => step.effects.map(({ effect }) => effect));
  const cues = steps.flatMap(cuesOf);
  const ifFlawed = (message: string | undefined, at: Place): ScenarioFailure[] =>
    message ? [invalid(message, at)] : [];
  return (expect) => [
    ...(expect.effects?.value ?? []).flatMap((check) =>
      ifFlawed(effectFlaw(check, effects, allowsNone(check)), check.at),
    ),
    ...(expect.presentation?.value ?? []).flatMap((check) => ifFlawed(cueFlaw(check, cues), check.at)),
  ];
}

/** A game does not list its kinds of presentation, so a type is suspect only beside a very similar one. */
function cueFlaw(check: CueCheck, cues: unknown[]): string | undefined {
  const pattern = check.cue;
  if (!allowsNone(check) && !hasNegation(pattern)) return undefined;
  const type = typeOf(pattern);
  const kin = cues.filter((cue) => typeof type !== 'string' || typeOf(cue) === type);
  if (!allowsNone(check)) return negationFlaw(pattern, kin);
  if (kin.length > 0 || typeof type !== 'string') return flawIn(pattern, kin);
  const hint = type.length > 4 && didYouMean(type, cues.map(typeOf).map(String));
  return hint ? `No presentation in this run has the type ${formatValue(type)}.${hint}` : undefined;
}
