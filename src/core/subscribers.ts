import type { Change } from '../values/change.ts';
import { formatPath } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Applied } from './dispatch-state.ts';
import type { TraceSource } from './trace.ts';

/** One difference in the state. Changes apply in order: each path is as the changes before it left things. */
export interface StateChange {
  op: 'set' | 'insert' | 'remove';
  /** As JavaScript would write it: `enemies[3].hp`. */
  path: string;
  before?: unknown;
  after?: unknown;
}

/** What a subscriber is told of a dispatch, an edit or a restore. It shares nothing with the state. */
export type EngineStep<Command = Tagged, Effect = Tagged, Cue = unknown> = StepResults<Effect, Cue> &
  (
    | { kind: 'command'; command: Command; label?: undefined }
    | { kind: 'edit'; command?: undefined; label: string }
    | { kind: 'restore'; command?: undefined; label?: undefined }
  );

interface StepResults<Effect, Cue> {
  presentation: Cue[];
  /** All of the step's changes, in order. */
  changes: StateChange[];
  /** In the order applied. `parent` is the index in this list of the effect that triggered one, or `null`. */
  effects: { effect: Effect; source: TraceSource<Effect>; parent: number | null; changes: StateChange[] }[];
}

function stateChange({ op, path: keys, before, after }: Change): StateChange {
  const path = formatPath(keys);
  return op === 'set' ? { op, path, before, after } : op === 'insert' ? { op, path, after } : { op, path, before };
}

export function sourceOf({ from: { name }, trigger }: Applied): TraceSource {
  return trigger ? { kind: 'reaction', name, trigger: trigger.effect } : { kind: 'rule', name };
}

export function commandStep(command: Tagged, cues: unknown[], applied: Applied[]): EngineStep {
  const effects = applied.map((each) => ({
    effect: each.effect,
    source: sourceOf(each),
    parent: each.trigger?.index ?? null,
    changes: each.changes!.map(stateChange),
  }));
  const changes = effects[0]?.changes.slice() ?? [];
  for (let i = 1; i < effects.length; i++) for (const change of effects[i]!.changes) changes.push(change);
  return { kind: 'command', command, presentation: cues.slice(), changes, effects };
}

/** An edit's step, or without a label a restore's. */
export function changeStep(changes: Change[], label?: string): EngineStep {
  const results = { presentation: [], changes: changes.map(stateChange), effects: [] };
  return label === undefined ? { kind: 'restore', ...results } : { kind: 'edit', label, ...results };
}

interface Subscription {
  listener: ((step: EngineStep) => void) | undefined;
}

/** Tells listeners of each step. One of them may dispatch, and all still hear the steps in the order that they happened. */
export class Subscribers {
  /** Replaced, never changed, so that a step goes to those who were listening when it began. */
  all: readonly Subscription[] = [];
  /** While listeners are being told of a step, the steps that they have caused. */
  #waiting: [EngineStep, readonly Subscription[]][] | undefined;

  add(listener: (step: EngineStep) => void): () => void {
    if (typeof listener !== 'function') throw new TypeError('engine.subscribe needs a function.');
    const subscription: Subscription = { listener };
    this.all = [...this.all, subscription];
    return () => {
      subscription.listener = undefined;
      this.all = this.all.filter((each) => each !== subscription);
    };
  }

  tell(step: EngineStep, audience: readonly Subscription[]): void {
    if (this.#waiting) return void this.#waiting.push([step, audience]);
    this.#waiting = [];
    try {
      call(audience, step);
      for (const [next, listening] of this.#waiting) call(listening, next);
    } finally {
      this.#waiting = undefined;
    }
  }
}

function call(audience: readonly Subscription[], step: EngineStep): void {
  for (const { listener } of audience) {
    try {
      listener?.(step);
    } catch (error) {
      // The step is final, so its dispatch must not seem to have failed.
      console.error('vera-kit: a subscriber threw.', error);
    }
  }
}
