import type { Breakpoint } from '../../src/server/api.ts';
import { keepStored, type Shelf } from './stored.svelte.ts';

/** Watches and breakpoints, kept by the game's name. */
export class Probes {
  watches = $state.raw<string[]>([]);
  breakpoints = $state.raw<Breakpoint[]>([]);

  constructor(game: string, shelf: Shelf) {
    keepStored(
      shelf,
      `probes ${game}`,
      () => ({ watches: this.watches, breakpoints: this.breakpoints }),
      (kept) => Object.assign(this, kept),
    );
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
