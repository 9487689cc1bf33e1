import { createSubscriber } from 'svelte/reactivity';
import type { Api } from './backend.ts';

/**
 * Storage that outlasts a launch, as the page's own does not: its port changes. Every page shares it, and hears of each
 * change. So that no page overwrites another's work, a list is kept with a key for each of its members.
 */
export class PreferenceStore {
  readonly #api: Api;
  #stored: Record<string, unknown> = {};
  /** Changes that the backend has not confirmed. `undefined` is a removal. */
  readonly #pending = new Map<string, string | undefined>();
  #notify: (() => void) | undefined;
  readonly #subscribe = createSubscriber((notify) => void (this.#notify = notify));

  constructor(api: Api) {
    this.#api = api;
  }

  getItem(key: string): string | null {
    const value = this.#pending.has(key) ? this.#pending.get(key) : this.#stored[key];
    return typeof value === 'string' ? value : null;
  }

  /** `undefined` removes the key. */
  setItem(key: string, value: string | undefined): void {
    if (this.getItem(key) === (value ?? null)) return;
    this.#pending.set(key, value);
    this.#send(key, value);
    // A colour is chosen while drawing, when no state may change.
    queueMicrotask(() => this.#notify?.());
  }

  /** The members of a list, oldest first, each with its value. Whatever reads them is updated when they change. */
  members(list: string): [member: string, value: string][] {
    this.#subscribe();
    const prefix = memberKey(list, '');
    return [...new Set([...Object.keys(this.#stored), ...this.#pending.keys()])].flatMap((key) => {
      const value = key.startsWith(prefix) ? this.getItem(key) : null;
      return value === null ? [] : [[key.slice(prefix.length), value]];
    });
  }

  setMember(list: string, member: string, value: string | undefined): void {
    this.setItem(memberKey(list, member), value);
  }

  /** Takes what the backend holds. */
  update(stored: Record<string, unknown>): void {
    this.#stored = stored;
    this.#notify?.();
  }

  /** Sends what was changed while there was no connection. */
  resend(): void {
    for (const [key, value] of this.#pending) this.#send(key, value);
  }

  #send(key: string, value: string | undefined): void {
    this.#api.setPreference(key, value).then(
      (written) => written && this.#pending.get(key) === value && this.#pending.delete(key),
      // It stays pending, which is no reason to interrupt the user.
      () => {},
    );
  }
}

const memberKey = (list: string, member: string): string => `${JSON.stringify(list)} ${member}`;
