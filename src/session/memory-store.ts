import { History } from '../history/history.ts';
import type { TraceStore } from './hosts.ts';

/** Keeps histories in memory, so nothing can be recovered. */
export function memoryStore(): TraceStore {
  const aside: History[] = [];
  return {
    create: (header) => new History(header),
    fork: async (history, steps) => history.fork(steps),
    owns: () => true,
    setAside: (history) => String(aside.push(history) - 1),
    takeBack: async (name, _op, use) => use(aside[Number(name)]!),
    // The garbage collector does the rest.
    flush() {},
    discard() {},
    record() {},
    close() {},
  };
}
