// A thread beside the game's. It does what a blocked thread cannot: ask where the game is, and end the process.
import { writeSync } from 'node:fs';
import { Session } from 'node:inspector';
import { workerData } from 'node:worker_threads';
import { LAST_WORDS, memoryMessage, timeoutMessage, type ChildSettings } from '../limits.ts';

export interface WatchdogData extends ChildSettings {
  /** A count that moves while the game's thread is well, and how many milliseconds it may stand still. */
  pulse: Int32Array;
  /** Evaluated on top of whatever the game's thread is running. */
  sample: string;
  /** The time after which no sample may start. */
  sampleUntil: Float64Array;
}

const TICK_MS = 50;
const SAMPLE_AFTER_MS = 100;

const { limits, parent, pulse, sample, sampleUntil } = workerData as WatchdogData;
const firstParent = process.ppid;
let beat = 0;
// Counted in ticks, so that a machine that slept is not taken for a game that hung.
let stalledMs = 0;

setInterval(() => {
  if (orphaned()) process.kill(process.pid, 'SIGKILL');
  const now = Atomics.load(pulse, 0);
  stalledMs = now === beat ? stalledMs + TICK_MS : 0;
  beat = now;
  if (stalledMs < SAMPLE_AFTER_MS) return;
  if (stalledMs > Atomics.load(pulse, 1)) end('TIMEOUT', timeoutMessage(limits));
  if (process.memoryUsage.rss() > (2 * limits.memoryMb + 200) * 2 ** 20) end('OUT_OF_MEMORY', memoryMessage(limits));
  if (Date.now() > sampleUntil[0]!) return;
  const session = new Session();
  session.connectToMainThread();
  session.post('Runtime.evaluate', { expression: sample, silent: true });
  session.disconnect();
}, TICK_MS);

function orphaned(): boolean {
  try {
    process.kill(parent, 0);
    // A parent that is dead but not yet reaped still answers.
    return process.ppid !== firstParent;
  } catch {
    return true;
  }
}

function end(code: string, message: string): void {
  try {
    writeSync(2, `${LAST_WORDS}${JSON.stringify({ code, message })}\n`);
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}
