import { machineOf } from '../core/engine.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import type { Trace, TraceEntry } from '../core/trace.ts';
import { sourceTree, type SourceNode } from '../trace/causes.ts';
import { describeTagged, formatValue, printable } from '../values/format.ts';
import { isObject } from '../values/kind.ts';
import type { SourcedEffect } from '../match/match-effects.ts';
import { isTagged } from '../values/tagged.ts';

/** The effects that a matcher was given. Only those of a trace know their sources. */
interface Subject {
  occurrences: SourcedEffect[];
  traced: boolean;
  /** Known where the subject is an engine. */
  game?: Game<AnyTypes> | undefined;
  tree(): string[];
}

const MOST_LINES = 80;

/** Takes an engine, a trace or its entries, what a rule or reaction returned, or a list of effects. */
export function subjectOf(received: unknown): Subject {
  const given = (isObject(received) ? received : {}) as { trace?: Trace; effects?: unknown; rejected?: string };
  const trace = (given.trace ?? given) as Partial<Trace>;
  if (trace.enabled === false) throw new Error('The trace is off, so it holds nothing to match. Pass { trace: true }.');
  const list = Array.isArray(trace.entries)
    ? trace.entries
    : (given.effects ?? (['rejected', 'presentation', 'commands'].some((key) => key in given) ? [] : received));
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
  const indexes = new Map<number | null, number>(entries.map(({ id }, index) => [id, index]));
  // A trace does not tell one call from the next, so each effect is given a call of its own.
  const calls = entries.map(({ parent }) => ({ kind: 'reaction' as const, trigger: indexes.get(parent) ?? null }));
  const draw = ({ children }: SourceNode, indent: string): string[] =>
    children.flatMap(({ call, children: [node] }, i) => {
      const { id, effect, source } = entries[call!]!;
      const repeated = source.name === entries[children[i - 1]?.call ?? -1]?.source.name;
      const heading = repeated ? [] : [`${indent}${source.kind} ${printable(source.name)}`];
      return [...heading, `${indent}└─ #${id} ${describeTagged(effect)}`, ...draw(node!, `${indent}   `)];
    });
  const earlier = all.length > entries.length ? [`… ${all.length - entries.length} earlier effects`] : [];
  return [...earlier, ...draw(sourceTree({ calls, effects: entries.map((_, call) => ({ call })) }), '')];
}
