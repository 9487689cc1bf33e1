import { MediaQuery } from 'svelte/reactivity';

const dark = new MediaQuery('prefers-color-scheme: dark');
// Asking the document makes it work out its styles first.
const known = new Map<string, string>();

/** The value of one of the theme's variables, for a canvas. Whatever reads it runs again when the theme changes. */
export function themeColor(variable: string): string {
  const key = `${variable} ${dark.current}`;
  if (!known.has(key)) known.set(key, getComputedStyle(document.documentElement).getPropertyValue(variable));
  return known.get(key)!;
}
