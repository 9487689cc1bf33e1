import type { History } from '../history/history.ts';

/** Wraps `make`, so that each history keeps what was made for the `most` keys that it was asked about last. */
export function remember<T>(
  most: number,
  make: (history: History, key: string) => T,
): (history: History, key: string) => T {
  const caches = new WeakMap<History, Map<string, T>>();
  return (history, key) => {
    const cache = caches.get(history) ?? new Map<string, T>();
    const value = cache.get(key) ?? make(history, key);
    cache.delete(key);
    caches.set(history, cache.set(key, value));
    if (cache.size > most) cache.delete(cache.keys().next().value!);
    return value;
  };
}
