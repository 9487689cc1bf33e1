/**
 * The entries whose label holds every word that was typed. Those that hold the words side by side and whole come first,
 * so that `x 1 y 1` finds that move before `x 10 y 12`. A label's `text` is as `searchText` gives it.
 */
export function searchEntries<Entry extends { text: string }>(entries: readonly Entry[], typed: string): Entry[] {
  const phrase = searchText(typed);
  const words = phrase.trim().split(' ');
  const found = entries.filter(({ text }) => words.every((word) => text.includes(word)));
  const rank = ({ text }: Entry): number =>
    text.includes(phrase) ? 0 : words.every((word) => text.includes(` ${word} `)) ? 1 : 2;
  const ranks: Entry[][] = [[], [], []];
  for (const entry of found) ranks[rank(entry)]!.push(entry);
  return ranks.flat();
}

/** In lower case, without quotes, and with one space on both sides of each word. */
export function searchText(label: string): string {
  return ` ${label} `.toLowerCase().replace(/["\s]+/g, ' ');
}
