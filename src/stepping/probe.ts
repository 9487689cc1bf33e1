import { machineOf, type Engine } from '../core/engine.ts';
import type { Machine } from '../core/machine.ts';
import type { Step } from '../trace/step.ts';
import type { CallLines, CallRef, Hit } from './answers.ts';
import { Evaluator, type ReadExpression } from './evaluate.ts';
import type { Hooks, Listening, LiveFrame } from './hooks.ts';
import { ValuePlaces } from './value-places.ts';
import { firstEffectsOf, runningCall, type StepPlace } from './running-call.ts';

const MOST_HITS_IN_A_STEP = 100_000;
const WHOLE_SIZE = 100_000;

/** What a replay looks out for. With no `site`, it only counts. */
export interface ProbeQuery {
  site?: number | undefined;
  expression?: ReadExpression | undefined;
  /** For a breakpoint: give only each call's first hit at which the expression is truthy, and no values. */
  isCondition?: boolean | undefined;
  whole?: boolean | undefined;
}

interface RunningCall {
  kind: CallLines['kind'];
  name: string;
  runs: number;
  isDone: boolean;
  about?: ReturnType<typeof runningCall> & { places: ValuePlaces | undefined };
}

/** Counts the sites that steps reach in their calls, and notes each hit of one site. */
export class Probe {
  readonly counts: Float64Array;
  readonly hits: Hit[] = [];
  /** The steps whose hits were too many to list. */
  readonly skipped: number[] = [];
  readonly evaluator: Evaluator | undefined;
  private readonly hooks: Hooks;
  private readonly machine: Machine;
  private readonly query: ProbeQuery;
  private readonly listening: Listening;
  private place!: StepPlace;
  private running: RunningCall | undefined;
  /** Those of the running step. A hit's cursor is the moment before its call until the step has ended. */
  private found: (Omit<Hit, 'step' | 'turn'> & { target: CallRef })[] = [];

  constructor(hooks: Hooks, engine: Engine, query: ProbeQuery) {
    const { site, expression } = query;
    this.hooks = hooks;
    this.machine = machineOf(engine);
    this.query = query;
    this.counts = new Float64Array(hooks.counts.length);
    this.evaluator = expression && new Evaluator(hooks, this.machine, expression, site!);
    const watched = new Uint8Array(hooks.watched.length);
    if (site !== undefined) watched[hooks.map.sites[site]!.fn] = 1;
    this.listening = {
      counts: this.counts,
      watched,
      watcher: { reached: (live) => live.site === site && this.hit(live) },
    };
    hooks.around = (kind, name, run) => this.around(kind, name, run);
  }

  step(place: StepPlace, play: () => Step): Step {
    this.place = place;
    const step = play();
    const { found, evaluator } = this;
    if (evaluator?.refused) throw evaluator.refused;
    if (found.length === 0) return step;
    this.found = [];
    if (found.length > MOST_HITS_IN_A_STEP) return (this.skipped.push(place.step), step);
    const firstOfCall = firstEffectsOf(step);
    for (const hit of found) {
      const { target, cursor } = hit;
      const first = 'call' in target ? firstOfCall.get(target.call) : undefined;
      // The rule of a step comes before all its effects, so the first of those stands for it.
      const index = first ?? (cursor.step < place.step && step.effects.length > 0 ? 0 : undefined);
      const effect =
        index === undefined ? (cursor.step === place.step ? cursor.effect : undefined) : place.firstEffect + index;
      this.hits.push({
        step: place.step,
        turn: step.turn,
        ...hit,
        cursor: { step: place.step, ...(effect !== undefined && { effect }) },
      });
    }
    return step;
  }

  private around(kind: CallLines['kind'], name: string, run: () => unknown): unknown {
    if (this.evaluator?.isRunning) return run();
    const outer = this.running;
    this.running = { kind, name, runs: 0, isDone: false };
    this.hooks.listen(this.listening);
    try {
      return run();
    } finally {
      this.running = outer;
      if (!outer) this.hooks.listen(this.hooks.nobody);
    }
  }

  private hit(live: LiveFrame): void {
    const { evaluator, query } = this;
    const running = this.running!;
    const nth = running.runs++;
    if (running.isDone || evaluator?.refused || this.found.length > MOST_HITS_IN_A_STEP) return;
    if (!running.about) {
      const about = runningCall(this.machine, this.place, running.kind, running.name);
      // Between two writes of a handler, the state is at no moment that Why could be asked about.
      running.about = {
        ...about,
        places: running.kind === 'apply' ? undefined : new ValuePlaces(about.before, about.after),
      };
    }
    const { call, after, places } = running.about;
    const { isTrue = true, ...result } = evaluator?.at(live, places, query.whole ? WHOLE_SIZE : 0) ?? {};
    // A condition that throws stops too, as it would otherwise never be seen to be wrong.
    if (query.isCondition && !isTrue) return;
    running.isDone = query.isCondition === true;
    const target = { ...call, run: { site: live.site, nth } };
    this.found.push({ cursor: after, target, ...result });
  }
}
