import type { StepError } from '../trace/step.ts';
import { Replayer } from './replay.ts';
import type { Instance, Lab, Question, Script, Work } from './lab.ts';

/** Asks a question at the start and after each step, and gives the first error. */
export function* askThroughout(
  lab: Lab,
  { game, explain }: Instance,
  { start, inputs }: Script,
  question: Question,
): Work<(StepError & { step: number }) | undefined> {
  lab.outside.seek(0, 0);
  const replayer = new Replayer(game, start);
  for (let step = 0; step <= inputs.length; step++) {
    yield;
    lab.outside.seek(0, step + 1);
    try {
      if (game[question]) lab[question](game, replayer.engine);
    } catch (thrown) {
      return { ...explain(thrown, [{ kind: question, name: replayer.watch.header.game }]), step };
    }
    yield;
    lab.outside.seek(0, step + 1);
    if (step < inputs.length) replayer.play(inputs[step]!);
  }
  return undefined;
}
