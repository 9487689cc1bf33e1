import type { Tagged } from '../values/tagged.ts';

/** Copies a command or an effect that holds only atoms. */
export type Copier = (flat: Tagged) => Tagged;

// V8 compiles a spread for the first four shapes that reach its place in the source, and is three times slower from
// the fifth on. So the same function stands at several places, and the types are dealt out among them.
const COPIERS: Copier[] = [
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
  (flat) => ({ ...flat }),
];

/** The copier for the type that has this place in its table. */
export function copierAt(index: number): Copier {
  return COPIERS[index % COPIERS.length]!;
}
