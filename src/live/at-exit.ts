// After `process.exit()` or an uncaught error, Node runs no more promises or timers, and the last steps are the ones
// that say what went wrong. So the process waits in its `exit` event while a second thread sends them.
const PATIENCE_MS = 3000;

export interface LastRequest {
  url: string;
  body: string;
}

export interface Leaving {
  /** What is still to be sent, in order. */
  lastRequests(): LastRequest[];
}

/** The little of Node that is used here. An import would keep this file out of browsers. */
interface NodeProcess {
  once?(event: 'exit', listener: () => void): void;
  getBuiltinModule?(name: 'node:worker_threads'): { Worker: new (source: string, options: object) => object };
}

const SENDING_THREAD = `
  const { requests, done } = require('node:worker_threads').workerData;
  (async () => {
    for (const { url, body } of requests) await fetch(url, { method: 'POST', body, redirect: 'error' }).catch(() => {});
    Atomics.store(done, 0, 1);
    Atomics.notify(done, 0);
  })();`;

const { process } = globalThis as { process?: NodeProcess };
/** Weak, so that a game that is dropped is freed. */
const links = new Set<WeakRef<Leaving>>();
let dropped: FinalizationRegistry<WeakRef<Leaving>> | undefined;

/** Outside Node it does nothing. */
export function sendAtExit(link: Leaving): void {
  if (!process?.getBuiltinModule) return;
  if (!dropped) process.once?.('exit', sendAndWait);
  dropped ??= new FinalizationRegistry((weak) => links.delete(weak));
  const weak = new WeakRef(link);
  links.add(weak);
  dropped.register(link, weak);
}

function sendAndWait(): void {
  const requests = [...links].flatMap((weak) => weak.deref()?.lastRequests() ?? []);
  if (requests.length === 0) return;
  try {
    const { Worker } = process!.getBuiltinModule!('node:worker_threads');
    const done = new Int32Array(new SharedArrayBuffer(4));
    // The game's own flags and NODE_OPTIONS may load a compiler, or make the source above a module.
    new Worker(SENDING_THREAD, { eval: true, execArgv: [], env: {}, workerData: { requests, done } });
    Atomics.wait(done, 0, 0, PATIENCE_MS);
  } catch (error) {
    console.warn(`vera-kit/live: the last steps were not sent. ${(error as Error).message}`);
  }
}
