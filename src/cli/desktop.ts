// What Electron's shell takes from the command line.
import { useSpawn, type Spawn } from '../game-host/process.ts';
import { useWindow, type ShowWindow } from './launch.ts';

export { ownFile } from '../node/own-files.ts';
export { invitation } from './electron-window.ts';
export type { Spawn };

/** Runs a `vera` command line inside the packaged app, which has its own window and no Node to start. */
export async function runHosted(args: string[], host: { spawn: Spawn; show: ShowWindow }): Promise<number> {
  useSpawn(host.spawn);
  useWindow(host.show);
  const { runCli } = await import('./program.ts');
  return runCli(args);
}
