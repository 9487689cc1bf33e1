import { fork } from 'node:child_process';
import type { Readable } from 'node:stream';

/** A child process that exchanges strings. Electron's shell makes one from `utilityProcess.fork`. */
export interface Child {
  readonly stdout: Readable;
  readonly stderr: Readable;
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
  /** `how` is the exit code, the signal's name, or why it could not start. */
  onExit(listener: (how: string) => void): void;
  kill(): void;
}

/** Runs a module in a new process, with its output piped. */
export type Spawn = (module: string, args: string[], execArgv: string[]) => Child;

const spawnNode: Spawn = (module, args, execArgv) => {
  // The advanced mode sends a string as it is, where JSON would escape every quote in it.
  const child = fork(module, args, { execArgv, stdio: ['ignore', 'pipe', 'pipe', 'ipc'], serialization: 'advanced' });
  return {
    stdout: child.stdout!,
    stderr: child.stderr!,
    // A send fails only when the child is gone, which `onExit` reports.
    send: (message) => void child.send(message, () => {}),
    onMessage: (listener) => void child.on('message', listener),
    onExit(listener) {
      child.on('exit', (code, signal) => listener(signal ?? `exit code ${code}`));
      child.on('error', (error) => listener(error.message));
    },
    kill: () => void child.kill('SIGKILL'),
  };
};

/** How this process starts its children. */
export let spawn = spawnNode;

/** For the packaged app, where `process.execPath` is not Node. */
export function useSpawn(other: Spawn): void {
  spawn = other;
}
