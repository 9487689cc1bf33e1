import leven from 'leven';
import { printable } from './format.ts';

/** ` Did you mean "x"?` for the known name nearest to a misspelt one, or the empty string if none is near. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const best = nearestName(name, known);
  return best ? ` Did you mean "${printable(best)}"?` : '';
}

/** The known name that a misspelt one most likely stands for. */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(2, Math.floor(name.length / 3)) + 1;
  for (const candidate of known) {
    const [a, b] = [name.toLowerCase(), candidate.toLowerCase()];
    const apart = b.endsWith(`.${a}`) ? 1 : leven(a, b, { maxDistance: least });
    if (apart < least) [best, least] = [candidate, apart];
  }
  return best;
}
