import { once } from 'node:events';
import picocolors from 'picocolors';
import { fileError } from '../node/file-error.ts';
import type { Style } from '../report/style.ts';
import { stringify } from '../values/encode.ts';
import { printable } from '../values/format.ts';

const BUFFERED = 2 ** 16;
const QUIET_MS = 500;

function colorsFor(stream: NodeJS.WriteStream): ReturnType<typeof picocolors.createColors> {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY && TERM !== 'dumb';
  return picocolors.createColors(!NO_COLOR && Boolean(wanted));
}

/** For results. They are plain unless standard output is a terminal or `FORCE_COLOR` is set. */
export const colors = colorsFor(process.stdout);
export const style: Style = { colors, option: (name) => `--${name}` };
const errorColors = colorsFor(process.stderr);

let pending = '';
let readerLeft = false;
let progressShown = false;

/**
 * Ends the process quietly when the reader of its output has gone, as `head` does. Work whose exit code is a verdict
 * goes on unheard instead, or a failure would pass.
 */
export function watchPipes(hasVerdict: () => boolean): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    readerLeft = error.code === 'EPIPE' || error.code === 'EOF';
    if (readerLeft) return hasVerdict() || process.exit(0);
    pending = '';
    printError((fileError(error, 'write', 'the output') as Error).message);
    process.exit(2);
  });
  process.stderr.on('error', () => {});
}

/** Prints a line of the result, by the next turn of the event loop. A long loop should `await drained()` as it goes. */
export function print(line = ''): void {
  if (!pending) setImmediate(write);
  pending += `${line}\n`;
  if (pending.length >= BUFFERED) write();
}

/** Prints a value as one line of JSON, with tags for what JSON lacks. */
export function printJson(value: unknown): void {
  // The escapes that `printable` writes are JSON's own, so the value stays the same.
  print(printable(stringify(value)));
}

function write(): void {
  if (!pending) return;
  if (process.stdout.isTTY) clearProgress();
  if (!readerLeft) process.stdout.write(pending);
  pending = '';
}

/** Waits while the reader is behind, so that output never piles up in memory. */
export async function drained(): Promise<void> {
  // An error is answered in `watchPipes`.
  if (!readerLeft && process.stdout.writableNeedDrain) await once(process.stdout, 'drain').catch(() => {});
}

export async function flushOutput(): Promise<void> {
  clearProgress();
  write();
  await drained();
}

/** A remark on standard error. Control characters in it, but for line breaks, are escaped. */
export function printNote(message: string, label = errorColors.yellow('note:')): void {
  write();
  clearProgress();
  process.stderr.write(`${label} ${message.split('\n').map(printable).join('\n')}\n`);
}

export function printError(message: string): void {
  printNote(message, errorColors.red('error:'));
}

/**
 * Gives a function to call with the share of some work that is done, from 0 to 1. Short work shows nothing.
 * A terminal gets one line that is redrawn and then erased; a log gets a line every few seconds.
 */
export function progress(label: string): (fraction: number) => void {
  const { isTTY } = process.stderr;
  const interval = isTTY ? 100 : 3000;
  let due = performance.now() + Math.max(QUIET_MS, interval);
  return (fraction) => {
    if (performance.now() < due) return;
    due = performance.now() + interval;
    const text = `${printable(label)} ${Math.floor(fraction * 100)}%`;
    clearProgress();
    process.stderr.write(isTTY ? text.slice(1 - process.stderr.columns) : `${text}\n`);
    progressShown = isTTY;
  };
}

function clearProgress(): void {
  if (!progressShown) return;
  process.stderr.cursorTo(0);
  process.stderr.clearLine(0);
  progressShown = false;
}
