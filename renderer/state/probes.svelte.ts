import type { Breakpoint } from '../../src/server/api.ts';
import type { PreferenceStore } from './preferences.ts';

/** Watches and breakpoints, kept by the game's name. */
export class Probes {
  watches = $state.raw<string[]>([]);
  breakpoints = $state.raw<Breakpoint[]>([]);

  constructor(game: string, preferences: PreferenceStore) {
    const key = `probes ${game}`;
    Object.assign(this, JSON.parse(preferences.getItem(key) ?? '{}'));
    $effect(() => preferences.setItem(key, JSON.stringify({ watches: this.watches, breakpoints: this.breakpoints })));
  }

  toggleWatch(path: string): void {
    const others = this.watches.filter((other) => other !== path);
    this.watches = others.length < this.watches.length ? others : [...others, path];
  }

  addBreakpoint(breakpoint: Breakpoint): void {
    this.removeBreakpoint(breakpoint);
    this.breakpoints = [...this.breakpoints, breakpoint];
  }

  removeBreakpoint(breakpoint: Breakpoint): void {
    this.breakpoints = this.breakpoints.filter((other) => breakpointText(other) !== breakpointText(breakpoint));
  }
}

export function breakpointText(breakpoint: Breakpoint): string {
  return 'filter' in breakpoint ? breakpoint.filter : breakpoint.path;
}
