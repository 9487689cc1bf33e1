import type { Bundle } from './bundle.ts';
import type { GameCalls, GameEvents } from './child/main.ts';
import type { GameOutline } from './game-answers.ts';
import { startWorker, type Worker, type WorkerOptions } from './worker.ts';

export interface GameOptions extends WorkerOptions {
  /** With it, `console` output comes here and not through `onOutput`. */
  printed?: GameEvents['printed'] | undefined;
  strayError?: GameEvents['strayError'] | undefined;
  fileRead?: GameEvents['fileRead'] | undefined;
  /** Stops the loading. */
  signal?: AbortSignal | undefined;
}

/** A child process with a game loaded in it. */
export interface GameProcess {
  readonly worker: Worker<GameCalls>;
  readonly outline: GameOutline;
  readonly bundle: Bundle;
}

/** The process starts while the game is still being bundled. Throws a `UserError`, and then leaves no process. */
export async function startGame(bundling: Bundle | Promise<Bundle>, options: GameOptions): Promise<GameProcess> {
  const { printed, strayError, fileRead, signal } = options;
  const worker = startWorker<GameCalls>('game-process', { printed, strayError, fileRead }, options);
  signal?.addEventListener('abort', worker.stop);
  try {
    if (signal?.aborted) worker.stop();
    const bundle = await bundling;
    return { worker, bundle, outline: await worker.call.load(bundle, printed !== undefined) };
  } catch (error) {
    worker.stop();
    throw error;
  } finally {
    signal?.removeEventListener('abort', worker.stop);
  }
}
