import { untrack } from 'svelte';
import { domainOf } from '../../src/values/tagged.ts';
import type { PreferenceStore } from './preferences.ts';

// One for each of the theme's colours. The last is a grey, which no hash gives.
const COMMON = ['Player', 'Combat', 'Item', 'Quest', 'Map', 'Status', 'Enemy', 'Card', 'Unit', 'Deck', 'Board', 'Turn'];

/**
 * The colours of one game's domains. Each takes the colour that its name gives, or the next that is free. The choice is
 * kept by the game's name, so it holds in every file of that game, whichever domains occur there.
 */
export class DomainColors {
  readonly #slots = new Map<string, number>();
  readonly #kept: () => [string, number][];
  readonly #keep: (domain: string, slot: number) => void;
  readonly #inUse: () => readonly string[];

  constructor(game: string, preferences: PreferenceStore, inUse: () => readonly string[]) {
    const list = `colors ${game}`;
    this.#kept = () => untrack(() => preferences.members(list)).map(([domain, slot]) => [domain, Number(slot)]);
    this.#keep = (domain, slot) => preferences.setMember(list, domain, String(slot));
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
    // Another page may have chosen since.
    for (const [other, slot] of this.#kept()) this.#slots.set(other, slot);
    if (this.#slots.has(domain)) return this.#slots.get(domain)!;
    const own = ownSlot(domain);
    const freeOf = (domains: readonly string[]): number | undefined =>
      COMMON.map((_, step) => (own + step) % COMMON.length).find((slot) =>
        domains.every((other) => this.#slots.get(other) !== slot),
      );
    // Domains that have since been renamed may hold every colour.
    const slot = freeOf([...this.#slots.keys()]) ?? freeOf(this.#inUse());
    this.#slots.set(domain, slot ?? own);
    if (slot !== undefined) this.#keep(domain, slot);
    return slot ?? own;
  }
}

function ownSlot(domain: string): number {
  let hash = 0;
  for (const char of domain) hash = (Math.imul(hash, 31) + char.codePointAt(0)!) >>> 0;
  return COMMON.includes(domain) ? COMMON.indexOf(domain) : hash % (COMMON.length - 1);
}
