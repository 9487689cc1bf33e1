/** A stretch of the timeline, in pixels, that belongs to one turn. */
export interface TurnSpan {
  left: number;
  right: number;
  turn: number;
  /** Where several turns share a pixel or two, the last of them. */
  last?: number;
}

export interface TurnLabel {
  text: string;
  /** Where the text starts. */
  x: number;
  /** The stretch that it names. */
  left: number;
  right: number;
}

const PADDING = 4;

/**
 * Labels that each lie wholly over what they name, and clear of the `taken` stretches. Turns that are too narrow for a
 * label of their own share one, such as "Turns 12–18". `spans` are in order, and cut to what is in sight.
 */
export function turnLabels(
  spans: readonly TurnSpan[],
  taken: readonly (readonly [left: number, right: number])[],
  widthOf: (text: string) => number,
): TurnLabel[] {
  const obstacles = taken.toSorted(([a], [b]) => a - b);
  const place = (text: string, left: number, right: number): TurnLabel | undefined => {
    const width = widthOf(text);
    let x = left + PADDING;
    for (const [from, to] of obstacles) if (from < x + width && to > x) x = to + PADDING;
    return x + width + PADDING <= right ? { text, x, left, right } : undefined;
  };
  const labels: TurnLabel[] = [];
  let group: { left: number; least: number; most: number } | undefined;
  for (const { left, right, turn, last = turn } of spans) {
    let label = place(`Turn ${turn}`, left, right) ?? place(String(turn), left, right);
    if (!label) {
      const { least = turn, most = turn } = group ?? {};
      group = { left: group?.left ?? left, least: Math.min(least, turn, last), most: Math.max(most, turn, last) };
      const text = group.least === group.most ? `Turn ${turn}` : `Turns ${group.least}–${group.most}`;
      label = place(text, group.left, right);
    }
    if (!label) continue;
    labels.push(label);
    group = undefined;
  }
  return labels;
}
