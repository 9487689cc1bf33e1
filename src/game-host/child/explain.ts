import { reactionsTo } from '../../core/compile.ts';
import { VeraError } from '../../core/errors.ts';
import { TimedOut, type Instance } from '../../sandbox/sandbox.ts';
import type { StepError } from '../../trace/step.ts';
import { formatValue } from '../../values/format.ts';
import { placeOfStack, UserError, type Problem, type SourceLocation } from '../../values/user-error.ts';
import { gameFrames } from './locate.ts';
import { ExitCalled } from './parent.ts';

export const MOST_FRAMES = 20;

/**
 * What game code threw, with its place: the game's own calls in the stack, or else the function that
 * ends the chain. `chain` is for an error that carries none.
 */
export function explain(thrown: unknown, instance?: Instance, chain?: StepError['chain']): Problem {
  if (thrown instanceof UserError) return thrown.problem;
  const cause = thrown instanceof VeraError && thrown.cause !== undefined ? thrown.cause : thrown;
  const problem: Problem = headline(thrown, cause);
  const links = thrown instanceof VeraError && thrown.chain.length > 0 ? thrown.chain : chain;
  if (links) problem.chain = links;
  if (thrown instanceof VeraError && thrown.effectType) problem.effectType = thrown.effectType;
  const place = placeOfStack((thrown instanceof TimedOut ? thrown.frames : gameFrames(cause)).slice(0, MOST_FRAMES));
  return { ...problem, ...(place ?? (instance && links && placeOfChain(instance, links))) };
}

function headline(thrown: unknown, cause: unknown): Problem {
  if (thrown instanceof TimedOut) return { code: 'TIMEOUT', message: thrown.message };
  if (cause instanceof ExitCalled) return { code: 'EXIT', message: cause.message };
  if (thrown instanceof VeraError) return { code: thrown.code, message: thrown.detail };
  const message =
    thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : `The game threw ${formatValue(thrown)}`;
  return { code: 'GAME_THREW', message };
}

/** Where the last link that has any code is written. */
export function placeOfChain({ game, placeOf }: Instance, chain: StepError['chain']): SourceLocation | undefined {
  for (let i = chain.length - 1; i >= 0; i--) {
    const { kind, name } = chain[i]!;
    const functions: Record<string, unknown> = {
      rule: game.rules[name],
      effect: game.apply[name],
      reaction: reactionsTo(game, chain[i - 1]?.name ?? '').find((each) => each.name === name)?.run,
      derive: game.derives?.[name]?.run,
      invariant: game.invariants?.[name],
      setup: game.setup,
      turn: game.turn,
      view: game.view,
      moves: game.moves,
      label: game.label,
      outcome: game.outcome,
      migrate: game.migrate,
    };
    const place = placeOf(functions[kind]);
    if (place) return place;
  }
  return undefined;
}
