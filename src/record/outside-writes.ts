// The journal hears only of what apply handlers and edits write. A rule or the game's own program can also write to an
// unchecked engine's state, and a trace that missed it would show states that never were. So a recording applies its
// changes to a copy of the state, compares the two between steps, and adds an edit wherever they differ.
import { machineOf } from '../core/engine.ts';
import { sharedPaths } from '../core/store/sharing.ts';
import type { Header, Step } from '../trace/step.ts';
import { diff } from '../values/diff.ts';
import { Draft } from '../values/draft.ts';
import { identical } from '../values/equal.ts';
import { formatPath } from '../values/path.ts';
import { watchEngine } from './watch.ts';

// Comparing is a pass over the state, so it gets only this share of the time, and can save up only this much of it.
// A game that a person plays is then compared before each step, and a tight loop now and then.
const SHARE_OF_TIME = 0.02;
const MOST_SAVED_MS = 5;
/** What a comparison is charged at least, as the clock is too coarse to time a small one. */
const LEAST_COST_MS = 0.25;

const OUTSIDE_LABEL = 'written outside any step';
/** No mark has this id, so a replay of a restore to it applies the restore's changes. */
const NO_MARK = 0;

export interface StateWatch {
  readonly header: Header;
  /** Compares now, so that the steps so far lead to the present state. */
  catchUp(): void;
  stop(): void;
}

/**
 * As `watchEngine`, but writes from outside are steps too. The engine does not count those, so they are `added`, and have
 * the `number` of the step before them.
 */
export function watchState(
  engine: object,
  listener: (step: Step, number: number, added: boolean) => void,
  onLost: (error: unknown) => void,
): StateWatch {
  const machine = machineOf(engine);
  const { raw } = machine.store;
  /** Counts of the engine's steps: those that `expected` has followed, and those that it had when last compared. */
  let [followed, compared] = [machine.steps, machine.steps];
  let [savedMs, savedAt] = [MOST_SAVED_MS, Date.now()];
  /** How many steps the engine had taken when a write was last found. */
  let foundAfter: number | undefined;
  let stopped = false;

  const watch = watchEngine(engine, follow, lose, compareIfDue);
  let expected = new Draft(watch.header.state);

  function follow(step: Step, _error: unknown, number: number): void {
    followed = number;
    if (step.edit && !step.error) for (const change of step.edit.changes) expected.apply(change);
    else if (!step.error) for (const { changes } of step.effects) for (const change of changes) expected.apply(change);
    // The engine's restore leaves such a write in place, so it does not get back to a mark from before it.
    const fallsShort = step.edit?.restore !== undefined && step.edit.restore <= (foundAfter ?? 0);
    listener(fallsShort ? { ...step, edit: { ...step.edit!, restore: NO_MARK } } : step, number, false);
  }

  function compareIfDue(): void {
    const now = Date.now();
    savedMs = Math.min(savedMs + Math.max(0, now - savedAt) * SHARE_OF_TIME, MOST_SAVED_MS);
    savedAt = now;
    // A game that has written from outside once will again, and then right matters more than fast.
    if (savedMs <= 0 && foundAfter === undefined) return;
    compare();
    savedMs -= Math.max(Date.now() - now, LEAST_COST_MS);
  }

  function compare(): void {
    // Another listener is taking a step of its own, and this one has yet to hear of the last.
    if (followed !== machine.steps) return;
    const since = followed - compared;
    compared = followed;
    try {
      const { root } = expected;
      // A draft remembers each container that it copied, also those that have left the state.
      expected = new Draft(root);
      if (identical(root, raw)) return;
      const state = machine.data.copyState(raw);
      expected = new Draft(state);
      const changes = diff(root, state);
      if (changes.length === 0) return;
      if (foundAfter === undefined) {
        const remedy = 'Wrap the write in engine.edit. With { checked: true } it throws, which shows its line.';
        console.warn(`vera-kit: ${formatPath(changes[0]!.path)} was written outside an apply handler. ${remedy}`);
      }
      foundAfter = followed;
      const label = since > 1 ? `${OUTSIDE_LABEL}, up to ${since} steps earlier` : OUTSIDE_LABEL;
      const [turn, rng] = [machine.turnIfAny(), machine.random.position];
      const step: Step = { turn, rng, edit: { label, changes }, calls: [], effects: [] };
      if (machine.game.sharedObjects) step.shared = sharedPaths(raw);
      listener(step, followed, true);
    } catch (error) {
      lose(error);
    }
  }

  function stop(): void {
    stopped = true;
    watch.stop();
  }

  function lose(error: unknown): void {
    stop();
    onLost(error);
  }

  return {
    header: watch.header,
    catchUp() {
      if (!stopped && !machine.busy) compare();
    },
    stop,
  };
}
