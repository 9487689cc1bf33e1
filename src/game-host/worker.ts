import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { BirpcReturn } from 'birpc';
import { openChannel } from './channel.ts';
import { DEFAULT_LIMITS, LAST_WORDS, memoryMessage, type Death, type Limits } from './limits.ts';
import { ownFile } from '../node/own-files.ts';
import { UserError, type Problem } from '../values/user-error.ts';
import { spawn } from './spawn.ts';

export interface WorkerOptions {
  limits?: Limits | undefined;
  /** Each line that the child writes to its own stdout or stderr. */
  onOutput?: ((line: string, stream: 'stdout' | 'stderr') => void) | undefined;
  /** The child died, and not by `stop`. */
  onDeath?: ((problem: Problem) => void) | undefined;
}

/** A child process that runs game code. */
export interface Worker<Remote extends object> {
  /** When the child dies, each waiting and later call rejects with a `UserError` that says how and where. */
  readonly call: BirpcReturn<Remote, object>;
  /** Why the child is gone, once it is. */
  readonly death: Death | undefined;
  stop(): void;
  /** Stops it, and waits for the last of its output. */
  finish(): Promise<void>;
}

// V8 reports a full heap on stderr, in many lines that mean nothing to a game's author.
const CRASH_REPORT = /^<--- Last few GCs|^FATAL ERROR: |^#+ ?Fatal |^-+ Native stack trace/;
const NO_MEMORY =
  /Last few GCs|out of memory|Allocation failed|invalid (array|table) (length|size)|invalid size error/i;
const LAST_OUTPUT_MS = 500;

/** Starts `dist/NAME.js`, which calls `serveParent`. `local` is what the child may call. */
export function startWorker<Remote extends object>(
  name: string,
  local: object,
  options: WorkerOptions,
): Worker<Remote> {
  const { limits = DEFAULT_LIMITS, onOutput, onDeath } = options;
  const child = spawn(
    ownFile('dist', `${name}.js`),
    [JSON.stringify({ limits, parent: process.pid })],
    [`--max-old-space-size=${limits.memoryMb}`],
  );
  let death: Problem | undefined;
  const call = openChannel<Remote, object>(child, local, () => death);
  let lastWords: Partial<Problem> = {};
  let crashing = false;
  let outOfMemory = false;

  createInterface({ input: child.stdout }).on('line', (line) => onOutput?.(line, 'stdout'));
  const errors = createInterface({ input: child.stderr }).on('line', (line) => {
    const [text, words] = line.split(LAST_WORDS) as [string, string?];
    if (words) lastWords = heard(lastWords, JSON.parse(words) as Partial<Problem>);
    crashing ||= CRASH_REPORT.test(text);
    outOfMemory ||= crashing && NO_MEMORY.test(text);
    if (text && !crashing) onOutput?.(text, 'stderr');
  });
  const drained = once(errors, 'close');
  const end = (problem: Problem): void => {
    const error = new UserError((death ??= problem));
    call.$rejectPendingCalls(({ reject }) => reject(error));
  };

  const exited = new Promise<string>((resolve) => child.onExit(resolve)).then(async (how) => {
    // A process that the game started may hold the pipe open.
    await Promise.race([drained, once(AbortSignal.timeout(LAST_OUTPUT_MS), 'abort')]);
    const cause = outOfMemory
      ? { code: 'OUT_OF_MEMORY', message: memoryMessage(limits) }
      : { code: 'CRASH', message: `The game's process ended unexpectedly (${how}).` };
    if (!death) onDeath?.({ ...cause, ...lastWords });
    end({ ...cause, ...lastWords });
  });

  function stop(): void {
    end({ code: 'CANCELLED', message: 'Cancelled.' });
    child.kill();
  }

  return {
    call,
    get death() {
      return death;
    },
    stop,
    finish() {
      stop();
      return exited;
    },
  };
}

/** A verdict adds to the place that was last reported, and a new place replaces the old. */
function heard(before: Partial<Problem>, words: Partial<Problem>): Partial<Problem> {
  return words.code || before.code ? { ...before, ...words } : words;
}
