// A thread beside the game's. It does what a blocked thread cannot: ask where the game is, and end the process.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { LAST_WORDS, memoryMessage, timeoutMessage, type ChildSettings } from '../limits.ts';
import { evaluateInterrupting, evaluatePaused } from './main-thread.ts';

export interface WatchdogData extends ChildSettings {
  /** A count that moves while the game's thread is well, and how many milliseconds it may stand still. */
  pulse: Int32Array;
  /** How many ticks this thread has made, and how many of those came after a gap in which the whole process stood still. */
  ticks: Int32Array;
  /** When this thread was asked for. The process may be suspended before it runs. */
  startedAt: number;
  /** Evaluated on top of whatever the game's thread is running. */
  sample: string;
  /** The time after which no sample may start. */
  sampleUntil: Float64Array;
  inElectron: boolean;
}

const TICK_MS = 50;
const SAMPLE_AFTER_MS = 100;
const GAP_MS = 500;
const STARTING_MS = 1000;
// A process that a debugger has paused uses less of the processor than this in a tick.
const BUSY_MS = 5;

const { limits, parent, inspect, pulse, ticks, startedAt, sample, sampleUntil, inElectron } =
  workerData as WatchdogData;
const firstParent = process.ppid;
let beat = 0;
// Counted in ticks, so that a machine that slept is not taken for a game that hung.
let stalledMs = 0;
let tickedAt = startedAt + STARTING_MS;
let used = process.cpuUsage();

setInterval(() => {
  if (Date.now() - tickedAt > GAP_MS) Atomics.add(ticks, 1, 1);
  tickedAt = Date.now();
  Atomics.add(ticks, 0, 1);
  Atomics.notify(ticks, 0);
  if (orphaned()) process.kill(process.pid, 'SIGKILL');
  const now = Atomics.load(pulse, 0);
  const paused = inspect && isIdle();
  stalledMs = now === beat && !paused ? stalledMs + TICK_MS : 0;
  beat = now;
  if (stalledMs < SAMPLE_AFTER_MS) return;
  if (stalledMs > Atomics.load(pulse, 1)) end('TIMEOUT', timeoutMessage(limits));
  if (process.memoryUsage.rss() > (2 * limits.memoryMb + 200) * 2 ** 20) end('OUT_OF_MEMORY', memoryMessage(limits));
  if (Date.now() > sampleUntil[0]!) return;
  if (!inElectron) evaluateInterrupting(sample);
  // A pause of ours would show in the user's debugger, and our resuming could end a pause of theirs.
  else if (!inspect) evaluatePaused(sample);
}, TICK_MS);

function isIdle(): boolean {
  const { user } = process.cpuUsage(used);
  used = process.cpuUsage();
  return user < BUSY_MS * 1000;
}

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
