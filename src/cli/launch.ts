import { once } from 'node:events';
import { showInElectron } from './electron-window.ts';
import { printNote } from './output.ts';

/** Resolves when the user has closed the window. Rejects, with the reason as its message, if it cannot be shown. */
export type ShowWindow = (url: string, stop: AbortSignal) => Promise<void>;

/** The flags of the subcommands that show a window. */
export interface WindowFlags {
  launch: boolean;
  browser?: boolean;
  port?: number;
}

let showWindow: ShowWindow = showInElectron;

export function useWindow(show: ShowWindow): void {
  showWindow = show;
}

export function stopSignal(): Promise<unknown> {
  return Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
}

/** Shows a server's page until the user closes its window or `stopped` resolves. A browser's closing is not seen. */
export async function showDebugger(url: string, flags: WindowFlags, stopped: Promise<unknown>): Promise<void> {
  const stop = new AbortController();
  const ended = once(stop.signal, 'abort');
  void stopped.then(() => stop.abort());
  if (flags.launch && !flags.browser) {
    try {
      return void (await Promise.race([showWindow(url, stop.signal), ended]));
    } catch (error) {
      printNote(`Opening a browser. ${(error as Error).message}`);
    }
  }
  if (flags.launch) await openBrowser(url);
  await ended;
}

async function openBrowser(url: string): Promise<void> {
  const complain = (): void => printNote('No browser could be opened. Open the address above in one.');
  const { default: open } = await import('open');
  await open(url).then((child) => child.on('error', complain).on('exit', (code) => code && complain()), complain);
}
