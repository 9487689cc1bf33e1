import { setImmediate } from 'node:timers/promises';

const ownGlobals = new Set(Object.keys(globalThis));

/** Runs one scenario, apart from those before and after it in this process. */
export async function isolated<T>(run: () => Promise<T>): Promise<T> {
  for (const name of Object.keys(globalThis)) if (!ownGlobals.has(name)) Reflect.deleteProperty(globalThis, name);
  const result = await run();
  // What it left for later, such as a rejected promise, must not run in the middle of the next.
  await setImmediate();
  return result;
}
