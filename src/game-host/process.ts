import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { SUSPENDED, type Death, type GameCalls, type GameEvents, type GameProcess } from '../game-client/protocol.ts';
import { ownFile } from '../node/own-files.ts';
import { UserError, type Problem } from '../values/user-error.ts';
import { openChannel, type Port } from './channel.ts';
import type { InspectorPort } from './inspector-port.ts';
import { DEFAULT_LIMITS, LAST_WORDS, memoryMessage, type ChildSettings, type Limits } from './limits.ts';

/** A child process that exchanges strings. Electron's shell makes one from `utilityProcess.fork`. */
interface Child extends Port {
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** `how` is the exit code, the signal's name, or why it could not start. */
  onExit(listener: (how: string) => void): void;
  kill(): void;
}

/** Runs a module in a new process, with its output piped. */
export type Spawn = (module: string, args: string[], v8Flags: string[]) => Child;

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
let spawn = spawnNode;

/** For the packaged app, where `process.execPath` is not Node. */
export function useSpawn(other: Spawn): void {
  spawn = other;
}

/** With `printed`, the game's `console` output goes there and not to `onOutput`. */
export interface GameOptions extends Partial<GameEvents> {
  limits?: Limits | undefined;
  inspector?: InspectorPort | undefined;
  /** Each line that the child writes to its own stdout or stderr. */
  onOutput?: ((line: string, stream: 'stdout' | 'stderr') => void) | undefined;
  /** The child died, and not by `stop`. */
  onDeath?: ((problem: Problem) => void) | undefined;
}

// V8 reports a full heap on stderr, in many lines that mean nothing to a game's author.
const CRASH_REPORT = /^<--- Last few GCs|^FATAL ERROR: |^#+ ?Fatal |^-+ Native stack trace/;
const NO_MEMORY =
  /Last few GCs|out of memory|Allocation failed|invalid (array|table) (length|size)|invalid size error/i;
const INSPECTOR_NOTE = /^Debugger listening on (ws:\S+)$|^(Debugger (attached|ending)|For help, see: https:\/\/nodejs)/;
const LAST_OUTPUT_MS = 500;

/** Starts a child process that runs `child/main.ts`. */
export function startProcess(options: GameOptions): GameProcess {
  const { limits = DEFAULT_LIMITS, inspector, onOutput, onDeath, printed, strayError, fileRead, progressed } = options;
  const settings: ChildSettings = {
    limits,
    parent: process.pid,
    console: printed ? 'send' : onOutput ? 'keep' : 'drop',
    inspect: inspector && (inspector.takeWait() ? 'wait' : 'open'),
  };
  const child = spawn(
    ownFile('dist', 'game-process.js'),
    [JSON.stringify(settings)],
    [`--max-old-space-size=${limits.memoryMb}`],
  );
  let death: Death | undefined;
  const call = openChannel<GameCalls, object>(child, { printed, strayError, fileRead, progressed }, () => death);
  let lastWords: Partial<Death> = {};
  let lastNote: unknown;
  let crashing = false;
  let outOfMemory = false;
  let leaveInspector: (() => void) | undefined;

  createInterface({ input: child.stdout }).on('line', (line) => onOutput?.(line, 'stdout'));
  const errors = createInterface({ input: child.stderr }).on('line', (line) => {
    const note = inspector && INSPECTOR_NOTE.exec(line);
    if (note?.[1] && !death) leaveInspector ??= inspector!.add(note[1]);
    if (note) return;
    const [text, json] = line.split(LAST_WORDS) as [string, string?];
    const words = json ? (JSON.parse(json) as Partial<Death> | { note: unknown }) : undefined;
    if (words && 'note' in words) lastNote = words.note;
    // A cause of death adds to the place that was last reported, and a new place replaces the old.
    else if (words) lastWords = words.code || lastWords.code ? { ...lastWords, ...words } : words;
    crashing ||= CRASH_REPORT.test(text);
    outOfMemory ||= crashing && NO_MEMORY.test(text);
    if (text && !crashing) onOutput?.(text, 'stderr');
  });
  const drained = once(errors, 'close');
  const end = (problem: Problem): void => {
    leaveInspector?.();
    const error = new UserError((death ??= problem));
    call.$rejectPendingCalls(({ reject }) => reject(error));
  };

  const exited = new Promise<string>((resolve) => child.onExit(resolve)).then(async (how) => {
    // A process that the game started may hold the pipe open.
    await Promise.race([drained, once(AbortSignal.timeout(LAST_OUTPUT_MS), 'abort')]);
    const cause = outOfMemory
      ? { code: 'OUT_OF_MEMORY', message: memoryMessage(limits) }
      : { code: 'CRASH', message: `The game's process ended unexpectedly (${how}).` };
    if (!death && lastWords.code !== SUSPENDED) onDeath?.({ ...cause, ...lastWords });
    end({ ...cause, ...lastWords });
  });

  return {
    call,
    get death() {
      return death;
    },
    get lastNote() {
      return lastNote;
    },
    stop() {
      end({ code: 'CANCELLED', message: 'Cancelled.' });
      child.kill();
      return exited;
    },
  };
}
