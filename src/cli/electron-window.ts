import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { findElectron } from '../node/electron-binary.ts';
import { ownFile } from '../node/own-files.ts';

/** What `vera open` tells the window that it starts. */
interface Invitation {
  url: string;
  parent: number;
}

const MISSING = {
  package: 'Electron is not installed. For a window: npm install -D electron@45, then npx --no install-electron.',
  binary: "Electron's binary has not been downloaded. For a window: npx --no install-electron.",
};
const KEPT_OUTPUT = 2 ** 14;
const LAST_OUTPUT_MS = 500;
const PATIENCE_MS = 3000;

/** Shows a page in Electron, as a child of this process. The server stays here, so it outlasts a window that fails. */
export async function showInElectron(url: string, stop: AbortSignal): Promise<void> {
  const electron = findElectron();
  if ('missing' in electron) throw new Error(MISSING[electron.missing]);
  // Not an argument, as other users can list those and the address holds the token.
  const env: NodeJS.ProcessEnv = { ...process.env, VERA_WINDOW: JSON.stringify({ url, parent: process.pid }) };
  // Editors that are built on Electron pass this on to what they start.
  delete env.ELECTRON_RUN_AS_NODE;

  const child = spawn(electron.path, [ownFile('dist', 'electron.js')], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  stop.addEventListener('abort', () => {
    child.kill();
    setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS).unref();
  });
  let output = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
  const drained = new Promise((resolve) => child.stderr.on('close', resolve));
  const [code, signal] = await once(child, 'exit').catch((error: Error) => {
    throw new Error(`Electron could not be started (${error.message}).`);
  });
  const closed = code === 0 || stop.aborted || ['SIGINT', 'SIGTERM', 'SIGHUP'].includes(signal);
  // Electron's helper processes can hold the pipe open.
  if (!closed) await Promise.race([drained, once(AbortSignal.timeout(LAST_OUTPUT_MS), 'abort')]);
  child.stderr.destroy();
  if (!closed) throw new Error(`Electron stopped (${signal ?? `exit code ${code}`})${complaintIn(output)}`);
}

/** Present in an Electron process that `showInElectron` started. */
export function invitation(): Invitation | undefined {
  const { VERA_WINDOW } = process.env;
  return VERA_WINDOW ? (JSON.parse(VERA_WINDOW) as Invitation) : undefined;
}

/** The line that best says why, without the process, time and source file that Chromium puts first. */
function complaintIn(output: string): string {
  const lines = output.split(/\r?\n/).filter((line) => /^\S/.test(line));
  const line = lines.find((text) => text.includes('FATAL')) ?? lines.at(-1);
  return line ? `: ${line.replace(/^\[.*?\] /, '').slice(0, 400)}` : '.';
}
