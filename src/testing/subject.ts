import { machineOf } from '../core/engine.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import type { Trace, TraceEntry } from '../core/trace.ts';
import { describeTagged, formatValue, printable } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import type { Occurrence } from '../match/match-effects.ts';
import { isTagged } from '../values/tagged.ts';

/** The effects that a matcher was given. Only those of a trace know their sources. */
interface Subject {
  occurrences: Occurrence[];
  traced: boolean;
  /** Known where the subject is an engine. */
  game?: Game<AnyTypes> | undefined;
  tree(): string[];
}

const MOST_LINES = 80;

/** Takes an engine, a trace or its entries, what a rule returned, or a list of effects. */
export function subjectOf(received: unknown): Subject {
  const given = (isObject(received) ? received : {}) as { trace?: Trace; effects?: unknown; rejected?: string };
  const trace = (given.trace ?? given) as Partial<Trace>;
  if (trace.enabled === false) throw new Error('The trace is off, so it holds nothing to match. Pass { trace: true }.');
  const list = Array.isArray(trace.entries)
    ? trace.entries
    : (given.effects ?? (given.rejected === undefined ? received : []));
  if (Array.isArray(list) && list.every(isTagged) && !trace.enabled) {
    const lines =
      given.rejected === undefined
        ? list.map((effect) => describeTagged(effect))
        : [`rejected: ${formatValue(given.rejected)}`];
    return { occurrences: list.map((effect) => ({ effect })), traced: list.length === 0, tree: () => lines };
  }
  if (!Array.isArray(list) || !list.every((entry: Partial<TraceEntry>) => isTagged(entry?.effect) && entry.source)) {
    throw new TypeError(
      `Expected an engine, a trace, a rule's output or a list of effects, not ${formatValue(received)}.`,
    );
  }
  const entries = list as TraceEntry[];
  const occurrences = entries.map(({ effect, source }) => ({
    effect,
    from: source.name,
    cause: source.kind === 'reaction' ? source.trigger : undefined,
  }));
  return { occurrences, traced: true, game: gameOf(given), tree: () => treeOf(entries) };
}

function gameOf(received: object): Game<AnyTypes> | undefined {
  try {
    return machineOf(received).game;
  } catch {
    return undefined;
  }
}

/** The latest effects, each under its rule or its trigger. */
function treeOf(all: TraceEntry[]): string[] {
  const entries = all.slice(-MOST_LINES);
  const ids = new Set(entries.map(({ id }) => id));
  const draw = (siblings: TraceEntry[], indent: string): string[] =>
    siblings.flatMap(({ id, effect, source }, i) => [
      ...(source.name === siblings[i - 1]?.source.name ? [] : [`${indent}${source.kind} ${printable(source.name)}`]),
      `${indent}└─ #${id} ${describeTagged(effect)}`,
      ...draw(
        entries.filter(({ parent }) => parent === id),
        `${indent}   `,
      ),
    ]);
  const earlier = all.length > entries.length ? [`… ${all.length - entries.length} earlier effects`] : [];
  return [
    ...earlier,
    ...draw(
      entries.filter(({ parent }) => parent === null || !ids.has(parent)),
      '',
    ),
  ];
}
