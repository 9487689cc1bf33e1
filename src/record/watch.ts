import { machineOf } from '../core/engine.ts';
import type { Machine } from '../core/machine.ts';
import { savedBy } from '../core/start.ts';
import type { Header, Step } from '../trace/step.ts';
import { Recorder, type StepListener } from './recorder.ts';

const INTERRUPTED_ROLLS = 100;

export interface Watch {
  /** Where the steps start from. */
  readonly header: Header;
  /** The step that a timeout cut short, with the chain that was running. The engine is of no further use. */
  interrupted(code: string, message: string): Step | undefined;
  stop(): void;
}

/** What can be known of an engine without recording it. It is the same object for as long as the engine lives. */
export type Gauge = Readonly<Pick<Machine, 'steps' | 'busy' | 'turnIfAny'>>;

export const gaugeOf: (engine: object) => Gauge = machineOf;

/**
 * Hands each of an engine's steps to `listener` from now on. Any number of watches may share an engine.
 * If `listener` throws, the watch stops and tells `onLost` why: by then the step is final, and its dispatch must not
 * seem to have failed.
 */
export function watchEngine(
  engine: object,
  listener: StepListener,
  onLost?: (error: unknown) => void,
  beforeStep?: () => void,
): Watch {
  const machine = machineOf(engine);
  const { pipeline, random } = machine;
  if (machine.busy) throw new Error('A recording cannot start inside a dispatch or an edit. Start it afterwards.');
  const header = headerOf(engine);
  const recorder = (pipeline.observer ??= new Recorder(machine)) as Recorder;
  random.onRoll = (roll) => recorder.roll(roll);
  // A step that is cut short cannot put the generator back itself.
  let settled = random.position;
  const start = machine.steps;
  const hear: StepListener = (step, failure, number) => {
    // A watch that another's listener has started has that step in its header.
    if (number <= start) return;
    settled = step.rng;
    try {
      listener(step, failure, number);
    } catch (error) {
      if (!onLost) throw error;
      stop();
      onLost(error);
    }
  };
  recorder.listeners.add(hear);
  if (beforeStep) recorder.beforeStep.add(beforeStep);

  function stop(): void {
    if (beforeStep) recorder.beforeStep.delete(beforeStep);
    if (recorder.listeners.delete(hear) && recorder.listeners.size === 0) pipeline.observer = random.onRoll = undefined;
  }

  return {
    header,
    interrupted(code, message) {
      const { step, call } = recorder;
      if (!step) return undefined;
      const chain = step.edit ? [{ kind: 'edit', name: step.edit.label }] : machine.running!.chain();
      const place = call
        ? { call: step.calls.length - 1 }
        : step.effects.length > 0
          ? { effect: step.effects.length - 1 }
          : {};
      // How many times an endless loop rolled depends on the machine.
      const calls = step.calls.map((each) =>
        each === call && each.rolls ? { ...each, rolls: each.rolls.slice(0, INTERRUPTED_ROLLS) } : each,
      );
      return { ...step, calls, rng: settled, error: { code, message, chain, ...place } };
    },
    stop,
  };
}

/** A header for steps that start from where the engine is now. */
export function headerOf(engine: object): Header {
  const machine = machineOf(engine);
  const { state, seed, rng, dispatches } = machine.position();
  const { game } = savedBy(machine.game);
  const header: Header = { game, seed: String(seed), generator: 'chacha8', rng, state: machine.data.copyState(state) };
  const from = machine.steps > 0 ? 'play' : machine.from;
  if (from) header.from = from;
  if (machine.options !== undefined) header.options = machine.options;
  if (dispatches > 0) header.dispatches = dispatches;
  return header;
}
