import { domainOf } from '../../src/values/tagged.ts';

// The last of the twelve is a grey, kept for turn bookkeeping.
const HASHED_COLORS = 11;
// Names that many games use are set apart by hand, as a hash would let two of them meet.
const COMMON = ['Player', 'Combat', 'Item', 'Quest', 'Map', 'Status', 'Enemy', 'Card', 'Unit', 'Deck', 'Board', 'Turn'];

/** The theme variable of a domain's colour. It depends on the name alone, so it is the same in every file. */
export function domainVariable(domain: string): string {
  let hash = 0;
  for (const char of domain) hash = (Math.imul(hash, 31) + char.codePointAt(0)!) >>> 0;
  return `--domain-${COMMON.includes(domain) ? COMMON.indexOf(domain) : hash % HASHED_COLORS}`;
}

export function effectColor(type: string): string {
  return `var(${domainVariable(domainOf(type))})`;
}
