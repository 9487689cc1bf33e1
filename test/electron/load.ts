import { onTestFinished, vi } from 'vitest';
import { scratch } from '../cli/vera.ts';
import { standIn } from './stand-in.js';

/** Loads the real main process and preload script, up to the moment before `ready`. */
export async function load(args: string[], { home = scratch(), ...settings } = {}) {
  const { electron, world } = standIn();
  Object.assign(world, settings);
  vi.resetModules();
  vi.doMock('electron', () => electron);
  vi.stubEnv('VERA_HOME', home);
  vi.spyOn(process, 'argv', 'get').mockReturnValue(['vera', ...args]);
  vi.spyOn(process.stdout, 'write').mockImplementation((_text, done) => (done?.(), true));
  // Each load would leave its listeners for signals and broken pipes on the process that runs the tests.
  for (const emitter of [process, process.stdout, process.stderr]) vi.spyOn(emitter, 'on').mockReturnThis();
  onTestFinished(async () => {
    if (world.windows.length > 0) await (electron.app.quit(), world.exited);
    vi.restoreAllMocks();
  });
  await import('../../electron/main.ts');
  await import('../../electron/preload.ts');
  async function ready() {
    const loaded = new Promise((resolve) => (world.onLoad = resolve));
    world.becomeReady();
    return { app: electron.app, world, window: await loaded, shell: world.veraShell };
  }
  return { app: electron.app, world, ready };
}

export const start = async (args: string[] = [], settings = {}) => (await load(args, settings)).ready();
