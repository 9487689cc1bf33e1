// The calls that only a process with a stepping bundle answers. src/stepping/answers.ts says how the parts fit.
import type { SlotName, SteppingCalls } from '../../game-client/protocol.ts';
import { playStep, TimedOut, type Instance } from '../../sandbox/sandbox.ts';
import type { CodeMap } from '../../stepping/code-map.ts';
import { Hooks } from '../../stepping/hooks.ts';
import { Probe } from '../../stepping/probe.ts';
import { Rerun } from '../../stepping/rerun.ts';
import { encodeStep } from '../../trace/write.ts';
import { stringify } from '../../values/encode.ts';
import { formatValue } from '../../values/format.ts';
import { fail } from '../../values/user-error.ts';
import { runGameCode, type EngineSlot } from './engine-slot.ts';
import { describeWorkWith, limitedBatch } from './time-limit.ts';

/** A batch ends once it has this many hits, so that no answer is huge. */
const ENOUGH_HITS = 5000;

/** Those of the stepping bundle that was loaded last. */
export let hooks: Hooks;

/** Call before a stepping bundle is loaded. */
export function prepareStepping(map: CodeMap): void {
  hooks = new Hooks(map);
  Reflect.set(globalThis, Symbol.for('vera-kit.stepping'), hooks);
}

export function withHooks(instance: Instance): Instance {
  return { ...instance, game: hooks.wrap(instance.game) };
}

export function steppingCalls(slots: Record<SlotName, EngineSlot>): SteppingCalls {
  return {
    rerunStep: async (input, place, error, query) =>
      watching(() => {
        const { engine, instance, replayer } = slots.mirror;
        const rerun = new Rerun(hooks, engine, query);
        const step = runGameCode(instance, 'command', () =>
          rerun.step(place, error, () => playStep(instance, replayer, input)),
        );
        const answer = rerun.answer(step, place.firstEffect);
        if (!rerun.stopped) return { ...answer, bulk: encodeStep(step) };
        // How far an endless loop got means nothing, and it may have rolled a million times.
        delete step.calls[step.error?.call ?? -1]?.rolls;
        return { ...answer, bulk: encodeStep({ ...step, error: error! }) };
      }),

    rerunDerive: async (name, at, query) =>
      watching(() => {
        const { engine, instance } = slots.mirror;
        const rerun = new Rerun(hooks, engine, query);
        runGameCode(instance, 'derived', () => rerun.derive(name, at));
        return { bulk: stringify(rerun.answer()) };
      }),

    scan: async (slot, inputs, first, query) =>
      watching(() => {
        const { engine, instance, replayer } = slots[slot];
        const probe = new Probe(hooks, engine, query);
        const lines: string[] = [];
        let { firstEffect } = first;
        describeWorkWith(undefined);
        try {
          limitedBatch(() => {
            const place = { step: first.step + lines.length, firstEffect };
            const step = probe.step(place, () => playStep(instance, replayer, inputs[lines.length]!));
            firstEffect += step.effects.length;
            return lines.push(encodeStep(step)) < inputs.length && probe.hits.length < ENOUGH_HITS;
          });
        } catch (error) {
          if (!(error instanceof TimedOut)) throw error;
          if (probe.evaluator?.isRunning)
            fail(
              'BAD_EXPRESSION',
              `The expression ${formatValue(query.expression!.text)} runs too long. Look for an endless loop.`,
            );
          return { bulk: lines.join('\n'), hung: true, counts: [], hits: [], skipped: [] };
        }
        const counts = query.site === undefined ? [...probe.counts] : [];
        return { bulk: lines.join('\n'), hung: false, counts, hits: probe.hits, skipped: probe.skipped };
      }),
  };
}

/** A timeout skips every `finally` beneath it, so the hooks are put back from out here. */
function watching<T>(job: () => T): T {
  try {
    return job();
  } finally {
    hooks.around = undefined;
    hooks.listen(hooks.nobody);
  }
}
