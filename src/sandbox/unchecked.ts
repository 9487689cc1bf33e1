import { startEngine, type Engine } from '../core/engine.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import { cuesOf } from '../trace/entries.ts';
import type { Step } from '../trace/step.ts';
import { applyChanges } from '../values/change.ts';
import { equal } from '../values/equal.ts';
import { applyShared } from './recorded-changes.ts';
import { engineOptions } from './replay.ts';
import type { Sandbox, FirstPlay, Work } from './sandbox.ts';

/**
 * Plays a recording again as a shipped game would, with no guards, which is quick but says only where the two part.
 * Each save starts a stretch of its own, and the last stretch goes first. `game` must be the one that was recorded.
 * Gives the number of a step by which they had parted, if they did.
 */
export function* playUnchecked(
  sandbox: Sandbox,
  game: Game<AnyTypes>,
  first: FirstPlay,
  world: number,
): Work<number | undefined> {
  const { start, steps, saves } = first;
  const ends = [...saves.keys()].sort((a, b) => b - a);
  for (const [i, end] of ends.entries()) {
    let done = ends[i + 1] ?? 0;
    try {
      sandbox.environment.seek(world, 0);
      // Loading a save would test the invariants, which are not what is compared here.
      const engine = startEngine(
        { ...game, invariants: {} },
        {
          ...engineOptions(game, i + 1 < ends.length ? { save: saves.get(done)! } : start),
          trace: true,
          checked: false,
        },
      );
      while (done < end) {
        yield;
        sandbox.environment.seek(world, ++done);
        if (!repeats(engine, steps[done - 1]!)) return done;
      }
      if (engine.save() !== saves.get(end)) return end;
    } catch {
      return done;
    }
  }
  return undefined;
}

function repeats(engine: Engine, step: Step): boolean {
  const { command, forced, edit, shared, error, rejected, effects } = step;
  // What the guards refused would go through here.
  if (error) return true;
  if (!command) {
    const { label, changes } = edit!;
    engine.edit(label, (state) => (shared ? applyShared(state, changes, shared) : applyChanges(state, changes)));
    return true;
  }
  const { entries } = engine.trace;
  const before = entries.length;
  const result = engine.dispatch(command, forced && { rolls: forced });
  if (result.rejected !== rejected || entries.length !== before + effects.length) return false;
  if (!effects.every(({ effect }, i) => equal(effect, entries[before + i]!.effect))) return false;
  return equal(cuesOf(step), result.presentation);
}
