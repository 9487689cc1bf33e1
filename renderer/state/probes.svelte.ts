import type { PreferenceStore } from './preferences.ts';

type List = 'watches' | 'breakpoints';

/** Watches and breakpoints, kept by the game's name. */
export class Probes {
  readonly watches = $derived.by(() => this.#read('watches'));
  readonly breakpoints = $derived.by(() => this.#read('breakpoints'));
  readonly #game: string;
  readonly #preferences: PreferenceStore;

  constructor(game: string, preferences: PreferenceStore) {
    this.#game = game;
    this.#preferences = preferences;
    this.#upgrade();
  }

  /** A breakpoint on a line is kept with a landmark, by which to find the line again after an edit. */
  add(list: List, text: string, landmark = ''): void {
    this.#preferences.setMember(`${list} ${this.#game}`, text, landmark);
  }

  landmarkOf(breakpoint: string): string {
    return this.#preferences.members(`breakpoints ${this.#game}`).find(([text]) => text === breakpoint)?.[1] ?? '';
  }

  remove(list: List, text: string): void {
    this.#preferences.setMember(`${list} ${this.#game}`, text, undefined);
  }

  toggleWatch(path: string): void {
    if (this.watches.includes(path)) this.remove('watches', path);
    else this.add('watches', path);
  }

  #read(list: List): string[] {
    return this.#preferences.members(`${list} ${this.#game}`).map(([text]) => text);
  }

  /** Version 0.1.0 kept both lists under one key. */
  #upgrade(): void {
    const key = `probes ${this.#game}`;
    const old: { watches?: string[]; breakpoints?: ({ path: string } | { filter: string })[] } = JSON.parse(
      this.#preferences.getItem(key) ?? '{}',
    );
    for (const path of old.watches ?? []) this.add('watches', path);
    for (const each of old.breakpoints ?? []) this.add('breakpoints', 'path' in each ? each.path : each.filter);
    this.#preferences.setItem(key, undefined);
  }
}
