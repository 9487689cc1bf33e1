import type { CheckedStore } from '../core/checked/checked-store.ts';
import { machineOf, type Engine } from '../core/engine.ts';
import type { Machine } from '../core/machine.ts';
import type { Cursor, Page } from '../queries/answers.ts';
import type { Step, StepError } from '../trace/step.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { MOST_STOPS, type CallLines, type CallRef, type StackEntry, type VariableRow } from './answers.ts';
import { CallRecorder } from './call-recorder.ts';
import { fileRunsOf } from './coverage.ts';
import type { Hooks } from './hooks.ts';
import { ValuePlaces } from './value-places.ts';
import { firstEffectsOf, isSameCall, runningCall, type StepPlace } from './running-call.ts';
import { childrenAt, stackAt, type ChildrenQuery } from './variables.ts';

/** A call that hung is stopped after this many statements and passes of loops. */
const HANG_STATEMENTS = 2_000_000;
const STOPPED = 'This call hung. It was stopped here.';
/** For all the calls of a step together. */
const MOST_STOPS_IN_ALL = 20 * MOST_STOPS;
/** How many values an object may have to be given whole: in a line's note, and as a variable that was asked for. */
const WHOLE_SIZE = 2000;
const LOOKED_SIZE = 100_000;
/** How many values in notes are given whole. */
const MOST_WHOLE = 50_000;
const MOST_CHANGES = 10_000;

/** What to find out while a step, or a derive, runs again. */
export interface RerunQuery {
  /** Without it, every call of the step. */
  call?: CallRef | undefined;
  run?: { site: number; nth: number } | undefined;
  /** The index of a change whose writer is wanted, however many there are. */
  change?: number | undefined;
  /** Give objects whole, and not only as previews. */
  whole?: boolean | undefined;
  /** Only what the call read is wanted, so it is given no stops. */
  readsOnly?: boolean | undefined;
  /** In place of the lines: the call stack at this stop, or the children of one of its variables. */
  look?: { stop: number; children?: ChildrenQuery | undefined } | undefined;
}

export interface RerunAnswer {
  calls: CallLines[];
  /** For each call, a number that is the same for two runs which reach each site equally often. */
  fingerprints: number[];
  seen?: StackEntry[] | Page<VariableRow> | undefined;
}

interface Recorded extends Pick<CallLines, 'call' | 'kind' | 'name' | 'files' | 'cut' | 'failure'> {
  recorder: CallRecorder;
  /** The effects that it returned, as the game built them. */
  effects: unknown[];
}

/** One run of a step or a derive, with a recorder on each call that is wanted. */
export class Rerun {
  /** A call that hung in the trace ran too long again, and was stopped. */
  stopped = false;
  private readonly hooks: Hooks;
  private readonly machine: Machine;
  private readonly query: RerunQuery;
  private readonly recorded: Recorded[] = [];
  private readonly fingerprints: number[] = [];
  private current: CallRecorder | undefined;
  private seen: RerunAnswer['seen'];
  private isLooking = false;
  private stops = 0;
  private shownWhole = 0;
  private statements = 0;

  constructor(hooks: Hooks, engine: Engine, query: RerunQuery) {
    this.hooks = hooks;
    this.machine = machineOf(engine);
    this.query = query;
  }

  /** `error` is how the step failed in the trace, if it did. */
  step(place: StepPlace, error: StepError | undefined, play: () => Step): Step {
    const { hooks, machine, query } = this;
    const hung = error?.code === 'TIMEOUT';
    const failedDerives = error?.chain.flatMap(({ kind, name }) => (kind === 'derive' ? name : [])) ?? [];
    hooks.around = (kind, name, run) => {
      // A derive is a call of its own, and is stepped into only where the step may have failed in it.
      if (kind === 'derive' && this.current && (hung || failedDerives.includes(name))) return this.intoDerive(run);
      if (kind === 'derive') return hung ? run() : hooks.during(hooks.nobody, run);
      const { call, before, after } = runningCall(machine, place, kind, name);
      const mayHang = hung && machine.running!.calls > (error.call ?? 0);
      this.statements = mayHang ? 0 : -Infinity;
      if (query.call && !isSameCall(query.call, call)) return run();
      return this.record({ call, kind, name }, new ValuePlaces(before, after), hung, run);
    };
    if (hung) hooks.listen({ ...hooks.nobody, watched: hooks.everyFunction, watcher: { reached: this.tick } });
    const { onRoll } = machine.random;
    machine.random.onRoll = (roll) => (onRoll?.(roll), this.current?.rolled(roll));
    const step = play();
    machine.random.onRoll = onRoll;
    return step;
  }

  derive(name: string, at: Cursor): void {
    const { store } = this.machine;
    this.hooks.around = (kind, _name, run) =>
      this.record({ call: { derive: name, at }, kind, name }, new ValuePlaces(at, at), false, run);
    store.derives.reset();
    try {
      void store.derived[name];
    } catch (error) {
      if (!this.recorded[0]?.failure) throw error;
    }
  }

  /** `step` is what the run gave. */
  answer(step?: Step, firstEffect = 0): RerunAnswer {
    const { fingerprints } = this;
    if (this.query.look) return { calls: [], fingerprints, seen: this.seen };
    const firstOfCall = firstEffectsOf(step);
    const calls = this.recorded.map(({ recorder, effects, ...rest }): CallLines => {
      const { list, builders, exit, writers, reads } = recorder;
      const { call } = rest;
      const first = 'call' in call ? firstOfCall.get(call.call) : undefined;
      const made = effects.flatMap((effect, i) => {
        const line = (isObject(effect) && builders.get(effect)) || exit;
        return line && first !== undefined && step!.effects[first + i]
          ? { ...line, effect: firstEffect + first + i }
          : [];
      });
      const changes = 'effect' in call ? step!.effects[call.effect - firstEffect]!.changes : [];
      const wrote = changes.flatMap((change, i) => {
        const line = (i < MOST_CHANGES || i === this.query.change) && writers.lineOf(change);
        return line ? { ...line, path: change.path } : [];
      });
      const focus = recorder.focus ?? rest.failure?.stop;
      return {
        ...{ ...rest, stops: list.stops, frames: list.frames, loops: list.finishLoops(), made, wrote, reads },
        ...(focus !== undefined && { focus }),
        ...(recorder.moreReads && { moreReads: true }),
      };
    });
    return { calls, fingerprints };
  }

  private record(
    about: Pick<CallLines, 'call' | 'kind' | 'name'>,
    places: ValuePlaces,
    hung: boolean,
    run: () => unknown,
  ): unknown {
    const { hooks, query } = this;
    const store = this.machine.store as CheckedStore;
    const limit = query.readsOnly ? 0 : Math.max(0, Math.min(MOST_STOPS, MOST_STOPS_IN_ALL - this.stops));
    const whole = (): number => {
      if (!query.whole) return 0;
      if (query.look) return this.isLooking ? LOOKED_SIZE : 0;
      return this.shownWhole++ < MOST_WHOLE ? WHOLE_SIZE : 0;
    };
    const labels = new Map<unknown, string>([
      [this.machine.pipeline.ctx, '{ state, derived }'],
      [store.derived, `{ ${Object.keys(store.derives.values).join(', ')} }`],
      [this.machine.random.rng, 'the generator'],
    ]);
    const recorder = new CallRecorder(hooks, {
      places,
      labels,
      limit,
      whole,
      run: query.run,
      tick: hung ? this.tick : undefined,
    });
    const recorded: Recorded = { ...about, recorder, files: [], effects: [] };
    const counts = new Float64Array(hooks.counts.length);
    const { onRead } = store;
    this.recorded.push(recorded);
    this.current = recorder;
    recorder.list.onStop = (stop) => stop === query.look?.stop && this.look(recorder, stop);
    this.tellReads(recorder);
    store.onWrite = (write) => recorder.wrote(write);
    try {
      const output = hooks.during({ counts, watched: hooks.everyFunction, watcher: recorder }, run);
      const returnsEffects = about.kind === 'rule' || about.kind === 'reaction';
      const effects = returnsEffects && (Array.isArray(output) ? output : (output as Fields | undefined)?.effects);
      if (Array.isArray(effects)) recorded.effects = [...effects];
      return output;
    } catch (error) {
      const { thrown } = recorder;
      const [kind, message] = this.stopped
        ? (['hung', STOPPED] as const)
        : (['threw', recorder.show(error).text] as const);
      if (thrown && thrown.error === error) recorded.failure = { ...thrown.line, kind, message };
      throw error;
    } finally {
      store.onRead = onRead;
      store.onWrite = this.current = undefined;
      recorder.writers.close();
      this.stops += recorder.list.stops.length;
      this.fingerprints.push(counts.reduce((hash, count) => (Math.imul(hash, 31) + count) | 0, 0));
      recorded.files = fileRunsOf(hooks.map, counts);
      const statements = (): number =>
        hooks.map.sites.reduce((sum, { kind }, id) => sum + (kind === 'statement' ? counts[id]! : 0), 0);
      if (recorder.list.isCut) recorded.cut = { limit, statements: statements() };
    }
  }

  private intoDerive(run: () => unknown): unknown {
    const recorder = this.current!;
    this.tellReads(recorder);
    recorder.inDerive = true;
    try {
      return run();
    } finally {
      recorder.inDerive = false;
    }
  }

  /** Whoever heard of the store's reads before goes on hearing them. */
  private tellReads(recorder: CallRecorder): void {
    const store = this.machine.store as CheckedStore;
    const { onRead } = store;
    store.onRead = (node, key, value) => (onRead?.(node, key, value), recorder.read(node, key, value));
  }

  private look(recorder: CallRecorder, stop: number): void {
    const { map } = this.hooks;
    const { children } = this.query.look!;
    this.isLooking = true;
    this.seen = children ? childrenAt(map, recorder, stop, children) : stackAt(map, recorder, stop);
    this.isLooking = false;
  }

  /** Once the call has been stopped, every site throws, so no `catch` of the game's can keep it going. */
  private readonly tick = (): void => {
    if (++this.statements <= HANG_STATEMENTS) return;
    this.stopped = true;
    throw STOPPED;
  };
}
