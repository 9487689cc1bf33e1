// Game code runs under `vm`'s timeout, which stops a loop and leaves the process alive. Meanwhile the watchdog thread
// samples the stack to find where the loop is, and ends the process if even that timeout cannot stop the game.
// A timer runs on while a debugger holds the game at a breakpoint, so under --inspect only the watchdog keeps the limit.
import { Script } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { SUSPENDED } from '../../game-client/protocol.ts';
import { ownFile } from '../../node/own-files.ts';
import { TimedOut } from '../../sandbox/sandbox.ts';
import { placeOfStack, type Problem, type SourceLocation, type StackFrame } from '../../values/user-error.ts';
import { timeoutMessage } from '../limits.ts';
import { gameFrames } from './locate.ts';
import { settings, tellParent } from './parent.ts';
import type { WatchdogData } from './watchdog.ts';

const { limits, inspect } = settings;
// A timer costs about 50 µs to set, so one covers all the work that starts within this time.
const BATCH_MS = 40;
const BEAT_MS = 50;
// For what the timer cannot stop: a loop in a callback, or a blocking call.
const PATIENCE_MS = inspect ? limits.timeoutMs : 2 * limits.timeoutMs + 5000;
const WATCHDOG_WAIT_MS = 1000;
// A timer that goes off in the middle of a sample ends the sample, and the game runs on.
const UNSAMPLED_MS = 250;

const hooks = { job: (): unknown => undefined, sample };
const HOOKS = `globalThis[Symbol.for('vera-kit.hooks')]`;
const runJob = new Script(`${HOOKS}.job()`);
const pulse = new Int32Array(new SharedArrayBuffer(8));
const ticks = new Int32Array(new SharedArrayBuffer(8));
const sampleUntil = new Float64Array(new SharedArrayBuffer(8)).fill(Infinity);
// Game code may be given another clock.
const { now } = Date;
const elapsed = performance.now.bind(performance);
/** The frames, outermost first, that every sample has shared since the last beat. */
let stuckAt: StackFrame[] = [];
let sampled = false;
let describeWork: (() => Problem['chain']) | undefined;
let startOf: ((chain: NonNullable<Problem['chain']>) => SourceLocation | undefined) | undefined;

Object.defineProperty(globalThis, Symbol.for('vera-kit.hooks'), { value: hooks });
pulse[1] = PATIENCE_MS;
setInterval(beat, BEAT_MS).unref();
new Worker(ownFile('dist', 'watchdog.js'), {
  workerData: {
    ...settings,
    pulse,
    ticks,
    startedAt: now(),
    sampleUntil,
    sample: `${HOOKS}.sample()`,
    inElectron: process.versions.electron !== undefined,
  } satisfies WatchdogData,
}).unref();

/** Runs game code, or throws `TimedOut`. */
export function limited<T>(job: () => T, extraMs = 0): T {
  beat();
  hooks.job = job;
  const timeout = limits.timeoutMs + extraMs;
  const gaps = Atomics.load(ticks, 1);
  if (!inspect) sampleUntil[0] = now() + timeout - UNSAMPLED_MS;
  try {
    return inspect ? job() : (runJob.runInThisContext({ timeout, displayErrors: false }) as T);
  } catch (error) {
    throw (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      ? timedOut(gaps)
      : error;
  } finally {
    sampleUntil[0] = Infinity;
    beat();
  }
}

/** Calls `next` for a few milliseconds, each call with the whole limit to itself. False once `next` has said so. */
export function limitedBatch(next: () => boolean, limitMs = limits.timeoutMs): boolean {
  const end = elapsed() + BATCH_MS;
  return limited(
    () => {
      while (next()) if (elapsed() >= end) return true;
      return false;
    },
    BATCH_MS + Math.min(0, limitMs - limits.timeoutMs),
  );
}

/** Awaits game code. If it blocks for too long the process is ended, as nothing less can stop a module's top level. */
export async function limitedAsync<T>(job: () => Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const gaps = Atomics.load(ticks, 1);
  const late = new Promise<never>((_, reject) => {
    if (!inspect) timer = setTimeout(() => reject(timedOut(gaps)), limits.timeoutMs);
  });
  beat();
  Atomics.store(pulse, 1, limits.timeoutMs);
  try {
    return await Promise.race([job(), late]);
  } finally {
    clearTimeout(timer);
    Atomics.store(pulse, 1, PATIENCE_MS);
  }
}

/** Names the chain that is running, for the parent to report if the process dies. */
export function describeWorkWith(chain: typeof describeWork, start?: typeof startOf): void {
  [describeWork, startOf] = [chain, start];
}

function beat(): void {
  Atomics.add(pulse, 0, 1);
  if (sampled) tellParent({});
  sampled = false;
  stuckAt = [];
}

function sample(): void {
  // It may have waited for its turn.
  if (now() > sampleUntil[0]!) return;
  const frames = gameFrames(new Error()).reverse();
  if (frames.length === 0) return;
  const split = stuckAt.findIndex(({ file, line }, i) => frames[i]?.file !== file || frames[i].line !== line);
  if (!sampled) stuckAt = frames;
  else if (split >= 0) {
    // Two lines of one function: the loop starts at or before the earlier.
    const [old, fresh] = [stuckAt[split]!, frames[split]];
    stuckAt.length = split;
    if (fresh?.file === old.file) stuckAt.push(fresh.line < old.line ? fresh : old);
  }
  sampled = true;
  const chain = describeWork?.();
  tellParent({ chain, start: chain && startOf?.(chain), ...placeOfStack(stuckAt.toReversed()) });
}

/** `gaps` is how often the watchdog had seen the process suspended when the job began. If that has grown, the game is not to blame. */
function timedOut(gaps: number): TimedOut {
  // Both threads wake at once, and the watchdog may not have looked at the clock yet.
  Atomics.wait(ticks, 0, Atomics.load(ticks, 0), WATCHDOG_WAIT_MS);
  if (Atomics.load(ticks, 1) > gaps) {
    tellParent({ code: SUSPENDED, message: "The game's process was suspended." });
    process.kill(process.pid, 'SIGKILL');
  }
  return new TimedOut(timeoutMessage(limits), stuckAt.toReversed());
}
