import type { Api } from './backend.ts';

export type PreferenceStore = Pick<Storage, 'getItem' | 'setItem'>;

/** Storage that outlasts a launch. The page's own does not, as its port changes. */
export function preferenceStore(api: Api, values: Record<string, unknown>): PreferenceStore {
  return {
    getItem: (key) => (typeof values[key] === 'string' ? values[key] : null),
    setItem(key, value) {
      if (values[key] === value) return;
      values[key] = value;
      // Without a connection the value lasts only as long as the page, which is no reason to interrupt the user.
      api.setPreference(key, value).catch(() => {});
    },
  };
}
