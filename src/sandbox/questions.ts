import type { Engine } from '../core/engine.ts';
import { refusePromise, VeraError } from '../core/errors.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import type { View } from '../core/view.ts';
import type { StepError } from '../trace/step.ts';
import { clone } from '../values/clone.ts';
import { formatValue } from '../values/format.ts';
import type { Tagged } from '../values/tagged.ts';
import { assertView } from '../view/validate.ts';
import { findNotANumber, findNotANumberAtStart } from './not-a-number.ts';
import { Replayer } from './replay.ts';
import type { Instance, Question, Sandbox, Script, Work } from './sandbox.ts';
import { assertPlayable } from './stuck.ts';

/** Throws what the game's `label` throws, and where it gives no text. */
export function labelOf(game: Game<AnyTypes>, { state, derived }: Engine, command: Tagged): string {
  const label: unknown = game.label!(command, { state, derived });
  refusePromise(label, 'label');
  if (typeof label === 'string' && label.trim()) return label;
  throw new VeraError('BAD_VALUE', `"label" must return text for every move, not ${formatValue(label)}.`);
}

export function viewOf(game: Game<AnyTypes>, { state, derived }: Engine): View<Tagged> {
  const view: unknown = game.view!({ state, derived });
  refusePromise(view, 'view');
  assertView(view);
  return clone(view);
}

/** Gives nothing for a question that the game does not have. Throws where the answer has the wrong shape. */
export function ask(question: Question, instance: Instance, engine: Engine): unknown {
  if (question === 'playable') return assertPlayable(instance, engine);
  if (question === 'label')
    return instance.game.label && engine.moves().map((move) => labelOf(instance.game, engine, move));
  if (question === 'view') return instance.game.view && viewOf(instance.game, engine);
  return question === 'moves' ? engine.moves() : engine.outcome;
}

/** Asks a question at the start and after each step, or looks at their `numbers`, and gives the first error. */
export function* askThroughout(
  sandbox: Sandbox,
  instance: Instance,
  { start, inputs }: Script,
  question: Question | 'numbers',
): Work<(StepError & { step: number }) | undefined> {
  sandbox.environment.seek(0, 0);
  const replayer = new Replayer(instance.game, start);
  const atStart = question === 'numbers' && findNotANumberAtStart(instance, start, replayer.watch.header.state);
  if (atStart) return { ...atStart, step: 0 };
  for (let step = 0; ; step++) {
    yield;
    sandbox.environment.seek(0, step + 1);
    try {
      if (question !== 'numbers') ask(question, instance, replayer.engine);
    } catch (thrown) {
      return { ...instance.explain(thrown, [{ kind: question, name: replayer.watch.header.game }]), step };
    }
    if (step === inputs.length) return undefined;
    yield;
    sandbox.environment.seek(0, step + 1);
    const played = replayer.play(inputs[step]!);
    const error = question === 'numbers' && !played.error && findNotANumber(instance, played);
    if (error) return { ...error, step: step + 1 };
  }
}
