import { throwIfCancelled } from '../values/user-error.ts';

/** Work that can be long. It yields wherever it can be paused, and returns its result. */
export type Task<T> = Generator<undefined, T, undefined>;

/** What long work is given, to hear that it is cancelled and to say how far it has got. */
export interface TaskControl {
  signal?: AbortSignal | undefined;
  report(fraction: number): void;
}

const SLICE_MS = 8;

export function finish<T>(task: Task<T>): T {
  for (;;) {
    const { done, value } = task.next();
    if (done) return value;
  }
}

/** Runs a task for a few milliseconds. The result is not `done` if time ran out first. */
export function runBriefly<T>(task: Task<T>): IteratorResult<undefined, T> {
  const end = performance.now() + SLICE_MS;
  for (;;) {
    const result = task.next();
    if (result.done || performance.now() >= end) return result;
  }
}

/** Runs a task to its end, letting other events be handled every few milliseconds. */
export async function finishInSlices<T>(task: Task<T>, signal?: AbortSignal): Promise<T> {
  for (;;) {
    const { done, value } = runBriefly(task);
    if (done) return value;
    await letOthersRun(signal);
  }
}

/** For a long loop that is no task. Await what this gives in each pass, and it pauses as `finishInSlices` does. */
export function pacer(signal: AbortSignal): () => Promise<void> {
  let due = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < due) return;
    await letOthersRun(signal);
    due = performance.now() + SLICE_MS;
  };
}

async function letOthersRun(signal: AbortSignal | undefined): Promise<void> {
  await new Promise((resume) => setTimeout(resume));
  throwIfCancelled(signal);
}
