import { basename } from 'node:path';
import { VeraError } from '../../core/errors.ts';
import type { AnyTypes, Game } from '../../core/game.ts';
import { wire } from '../../core/wiring.ts';
import type { StepError } from '../../trace/step.ts';
import { formatValue } from '../../values/format.ts';
import { isObject, type Fields } from '../../values/kind.ts';
import type { Bundle } from '../bundle.ts';
import { UserError, type Problem, type SourceLocation } from '../../values/user-error.ts';
import { functionPlace, gameFrames, registerBundle } from './locate.ts';
import { ExitCalled } from './parent.ts';
import { limitedAsync, TimedOut } from './time-limit.ts';

/** A game in this process, with the means to find its lines. */
export interface LoadedGame {
  readonly game: Game<AnyTypes>;
  placeOf(fn: unknown): SourceLocation | undefined;
}

/** Runs a bundle's top level and checks its default export. Each call makes a fresh instance. Throws a `UserError`. */
export async function loadGame(bundle: Bundle): Promise<LoadedGame> {
  const { id, module } = await importBundle(bundle);
  return loadModule(bundle, id, async () => module);
}

/** Gives a bundle's exports, and the number by which its places are found. */
export async function importBundle(bundle: Bundle): Promise<{ id: number; module: Fields }> {
  const { id, code } = registerBundle(bundle);
  const url = `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`;
  return { id, module: await loading(bundle, () => import(url) as Promise<Fields>) };
}

/** The game among the exports that `evaluate` gives. */
export function loadModule(bundle: Bundle, id: number, evaluate: () => Promise<Fields>): Promise<LoadedGame> {
  return loading(bundle, async () => {
    const game = defaultExport(await evaluate());
    wire(game);
    return { game, placeOf: (fn) => functionPlace(id, fn) };
  });
}

async function loading<T>(bundle: Bundle, job: () => Promise<T>): Promise<T> {
  const file = basename(bundle.entry);
  try {
    return await limitedAsync(job);
  } catch (thrown) {
    const { code, message, ...place } = explain(thrown);
    // Node names modules by their addresses, and that of the bundle is its whole text.
    const named = message
      .replace(/data:text\/javascript;base64,[\w+/=]*/g, file)
      .replace(/(?<=requested module ')file:.*\/(\w+)\.js(?=')/, (_, name) =>
        name === 'index' ? 'vera-kit' : `vera-kit/${name}`,
      );
    throw new UserError({ code: code === 'GAME_THREW' ? 'LOAD' : code, message: named, file, ...place });
  }
}

function defaultExport(module: Fields): Game<AnyTypes> {
  let game = module.default;
  // CommonJS that was compiled from a default export.
  if (isObject(game) && 'default' in game && !('rules' in game)) game = game.default;
  if (game !== undefined) return game as Game<AnyTypes>;
  const named = Object.keys(module).find((name) => isObject(module[name]) && 'rules' in module[name]);
  throw new VeraError(
    'INVALID_GAME',
    `The module has no default export. Add "export default ${named ?? 'defineGame({ … })'}".`,
  );
}

/**
 * What game code threw, with its place: the innermost line of the game's own in the stack, or else the function that
 * ends the chain. `chain` is for an error that carries none.
 */
export function explain(thrown: unknown, loaded?: LoadedGame, chain?: StepError['chain']): Problem {
  if (thrown instanceof UserError) return thrown.problem;
  const cause = thrown instanceof VeraError && thrown.cause !== undefined ? thrown.cause : thrown;
  const problem: Problem = headline(thrown, cause);
  const links = thrown instanceof VeraError && thrown.chain.length > 0 ? thrown.chain : chain;
  if (links) problem.chain = links;
  const place = thrown instanceof TimedOut ? thrown.place : gameFrames(cause)[0];
  return { ...problem, ...(place ?? (loaded && links && placeOfChain(loaded, links))) };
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
export function placeOfChain({ game, placeOf }: LoadedGame, chain: StepError['chain']): SourceLocation | undefined {
  for (let i = chain.length - 1; i >= 0; i--) {
    const { kind, name } = chain[i]!;
    const functions: Record<string, unknown> = {
      rule: game.rules[name],
      effect: game.apply[name],
      reaction: game.reactions?.[chain[i - 1]?.name ?? '']?.[name],
      derive: game.derives?.[name]?.run,
      invariant: game.invariants?.[name],
      setup: game.setup,
      turn: game.turn,
      view: game.view,
      moves: game.moves,
    };
    const place = placeOf(functions[kind]);
    if (place) return place;
  }
  return undefined;
}
