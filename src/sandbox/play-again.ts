import { machineOf } from '../core/engine.ts';
import { VeraError } from '../core/errors.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import { compareHeaders } from '../trace/divergence.ts';
import { changesOf } from '../trace/entries.ts';
import type { Step } from '../trace/step.ts';
import { invertChange, type Change } from '../values/change.ts';
import { Replayer } from './replay.ts';
import type { Sandbox, FirstPlay, Work } from './sandbox.ts';
import { errorChain, mismatchAt, mismatchBetween, type ReplayMismatch } from './mismatch.ts';

/** Plays a recording again from its start. A step that differs is put right, so that it hides no later one. */
export function* playAgain(
  sandbox: Sandbox,
  game: Game<AnyTypes>,
  first: FirstPlay,
  probe: 'world' | 'repeat',
  world: number,
): Work<ReplayMismatch[]> {
  const inSetup = (detail: string): ReplayMismatch =>
    mismatchAt(probe, 0, [{ kind: 'setup', name: first.header.game }], detail);
  let replayer: Replayer;
  sandbox.environment.seek(world, 0);
  try {
    replayer = new Replayer(game, first.start);
  } catch (thrown) {
    return [inSetup(`The second time it failed: ${detailOf(thrown)}`)];
  }
  const found: ReplayMismatch[] = [];
  const opening = compareHeaders(first.header, replayer.watch.header);
  if (opening) {
    found.push(inSetup(opening.summary));
    replayer = new Replayer(game, first.header);
  }
  const machine = machineOf(replayer.engine);
  for (const [index, expected] of first.steps.entries()) {
    yield;
    const { dispatches } = machine;
    sandbox.environment.seek(world, index + 1);
    const actual = replayer.play(first.inputs[index]!);
    const mismatch = mismatchBetween(probe, index + 1, expected, actual);
    if (mismatch) found.push(mismatch);
    else if (!expected.error === !actual.error) continue;
    const changes = [...keptChanges(actual).map(invertChange).reverse(), ...keptChanges(expected)];
    if (replayer.play({ edit: { label: probe, changes } }).error) break;
    machine.random.position = expected.rng;
    machine.dispatches = dispatches + (expected.command && !expected.error && expected.rejected === undefined ? 1 : 0);
  }
  return found;
}

/**
 * Plays each step from the save before it, in a module whose `setup` has never run. The last step goes first, or
 * whatever the module keeps by itself would build up just as it did the first time.
 */
export function* playResumed(sandbox: Sandbox, game: Game<AnyTypes>, first: FirstPlay): Work<ReplayMismatch[]> {
  const found: ReplayMismatch[] = [];
  for (let index = first.steps.length; index >= 0; index--) {
    yield;
    const save = first.saves.get(index)!;
    const expected = first.steps[index];
    const chain = expected ? errorChain(expected, { call: 0 }) : [{ kind: 'save', name: 'at the end' }];
    const fail = (detail: string): number =>
      found.push(mismatchAt('resume', Math.min(index + 1, first.steps.length), chain, detail));
    sandbox.environment.seek(0, index + 1);
    try {
      const replayer = new Replayer(game, { save });
      if (replayer.engine.save() !== save) fail('Saving the resumed game gave another save.');
      const mismatch = expected && mismatchBetween('resume', index + 1, expected, replayer.play(first.inputs[index]!));
      if (mismatch) found.push(mismatch);
    } catch (thrown) {
      // Loading tests the invariants, which need not hold yet in a state that setup or an edit has just made.
      const last = first.steps.slice(0, index).findLast(({ error, rejected }) => !error && rejected === undefined);
      if (!last?.command && thrown instanceof VeraError && thrown.chain.at(-1)?.kind === 'invariant') continue;
      fail(`Resuming failed: ${detailOf(thrown)}`);
    }
  }
  return found.reverse();
}

function keptChanges(step: Step): readonly Change[] {
  return step.error ? [] : changesOf(step);
}

function detailOf(thrown: unknown): string {
  if (thrown instanceof VeraError) return thrown.detail;
  throw thrown;
}
