import { GameClient } from '../game-client/game-client.ts';
import type { Bundle } from '../game-client/protocol.ts';
import { startProcess, type GameOptions } from './process.ts';

/** Loads a game in a child process, which starts while the game is still being bundled. `signal` stops the loading. */
export function openGame(
  bundling: Bundle | Promise<Bundle>,
  options: GameOptions,
  signal?: AbortSignal,
): Promise<GameClient> {
  return GameClient.open(() => startProcess(options), bundling, signal);
}
