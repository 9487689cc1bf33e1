import { domainOf } from '../../src/values/tagged.ts';
import type { PreferenceStore } from './preferences.ts';

// One for each of the theme's colours. The last is a grey, which no hash gives.
const COMMON = ['Player', 'Combat', 'Item', 'Quest', 'Map', 'Status', 'Enemy', 'Card', 'Unit', 'Deck', 'Board', 'Turn'];

/**
 * The colours of one game's domains. Each takes the colour that its name gives, or the next that is free. The choice is
 * kept by the game's name, so it holds in every file of that game, whichever domains occur there.
 */
export class DomainColors {
  readonly #slots: Map<string, number>;
  readonly #keep: () => void;
  readonly #inUse: () => readonly string[];

  constructor(game: string, preferences: PreferenceStore, inUse: () => readonly string[]) {
    const key = `colors ${game}`;
    this.#slots = new Map(JSON.parse(preferences.getItem(key) ?? '[]') as [string, number][]);
    this.#keep = () => preferences.setItem(key, JSON.stringify([...this.#slots]));
    this.#inUse = inUse;
  }

  /** The theme's variable for a domain. */
  variableOf(domain: string): string {
    return `--domain-${this.#slots.get(domain) ?? this.#choose(domain)}`;
  }

  /** A CSS colour. */
  ofEffect(type: string): string {
    return `var(${this.variableOf(domainOf(type))})`;
  }

  #choose(domain: string): number {
    const own = ownSlot(domain);
    const freeOf = (domains: readonly string[]): number | undefined =>
      COMMON.map((_, step) => (own + step) % COMMON.length).find((slot) =>
        domains.every((other) => this.#slots.get(other) !== slot),
      );
    // Domains that have since been renamed may hold every colour.
    const slot = freeOf([...this.#slots.keys()]) ?? freeOf(this.#inUse());
    this.#slots.set(domain, slot ?? own);
    if (slot !== undefined) this.#keep();
    return slot ?? own;
  }
}

function ownSlot(domain: string): number {
  let hash = 0;
  for (const char of domain) hash = (Math.imul(hash, 31) + char.codePointAt(0)!) >>> 0;
  return COMMON.includes(domain) ? COMMON.indexOf(domain) : hash % (COMMON.length - 1);
}
