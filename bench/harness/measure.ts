import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

export const CLI = resolve('dist/cli.js');

export function milliseconds(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export async function millisecondsUntil(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Times a whole Node process, and throws if it fails. The peers are faster in production mode. */
export function runNode(args: string[], cwd?: string): { ms: number; output: string } {
  const env = { ...process.env, NODE_ENV: 'production' };
  let output = '';
  const ms = milliseconds(() => {
    output = execFileSync(process.execPath, args, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
  });
  return { ms, output };
}

export function percentile(values: number[], share: number): number {
  return [...values].sort((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;
}

export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

/** What this process holds once garbage is collected. It is also sent as text to other processes, so it calls nothing. */
export function heldBytes(): number {
  gc!();
  gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
