import { clone } from '../values/clone.ts';
import { equal } from '../values/equal.ts';
import type { Tagged } from '../values/tagged.ts';
import { knownOptions } from './boundary.ts';
import { VeraError } from './errors.ts';
import type { DeepReadonly } from './game.ts';

/** Where an effect came from. A reaction's `trigger` is the effect that it answered. */
export type TraceSource<E = Tagged> = { kind: 'rule'; name: string } | { kind: 'reaction'; name: string; trigger: E };

/** One applied effect. */
export interface TraceEntry<E = Tagged> {
  /** Its index in `entries`. */
  id: number;
  turn: number;
  effect: E;
  /** The id of the effect that triggered it, or `null` for a rule's effect. */
  parent: number | null;
  source: TraceSource<E>;
}

/** The effects that were applied, in order. An engine keeps one; a game with its own loop can keep its own. */
export class Trace<E = Tagged> {
  enabled: boolean;
  readonly entries: TraceEntry<E>[] = [];
  #ids: WeakMap<object, number> | undefined;

  constructor(options: { enabled?: boolean } = {}) {
    this.enabled = knownOptions(options, ['enabled']).enabled ?? false;
  }

  /** Adds a copy of `effect`, if enabled. Its parent is the entry made from the trigger, or else the latest equal one. */
  record(effect: E, source: TraceSource<E>, turn: number): void {
    if (!this.enabled) return;
    const ids = (this.#ids ??= new WeakMap());
    const id = this.entries.length;
    let parent: number | null = null;
    if (source.kind === 'reaction') {
      const { trigger } = source;
      parent = ids.get(trigger as object) ?? this.entries.findLast((entry) => equal(entry.effect, trigger))?.id ?? null;
    }
    ids.set(Object(effect) as object, id);
    this.entries.push({ id, turn, effect: clone(effect), parent, source: clone(source) });
  }

  /** Whether an effect equal to this one, in every field, was applied. */
  contains(effect: E | DeepReadonly<E>): boolean {
    return this.entries.some((entry) => equal(entry.effect, effect));
  }

  /** The effects that a rule returned itself, without those of its reactions. */
  fromRule(name: string): E[] {
    return this.entries.filter(({ source }) => source.kind === 'rule' && source.name === name).map(effectOf);
  }

  effectsMatching<S extends E>(predicate: (effect: E) => effect is S): S[];
  effectsMatching(predicate: (effect: E) => boolean): E[];
  effectsMatching(predicate: (effect: E) => boolean): E[] {
    return this.entries.map(effectOf).filter((effect) => predicate(effect));
  }
}

function effectOf<E>(entry: TraceEntry<E>): E {
  return entry.effect;
}

/** An engine's trace. Until it has been on, asking it is an error: a test that nothing happened would always pass. */
export function engineTrace(enabled: boolean): Trace {
  const trace = new Trace({ enabled });
  if (enabled) return trace;
  const { entries } = trace;
  let traced = false;
  const get = (): TraceEntry[] => {
    if ((traced ||= trace.enabled)) return entries;
    throw new VeraError('NO_TRACE', 'The trace is off, so it holds nothing. Pass { trace: true } to createEngine.');
  };
  return Object.defineProperty(trace, 'entries', { get, enumerable: false });
}
