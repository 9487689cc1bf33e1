/** Restores a value that the page kept, and keeps it again as it changes. */
export function keepStored<T>(storage: Storage, key: string, read: () => T, restore: (value: T) => void): void {
  const text = storage.getItem(key);
  if (text !== null) restore(JSON.parse(text) as T);
  $effect(() => storage.setItem(key, JSON.stringify(read())));
}
