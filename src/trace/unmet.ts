import type { Header, Step, Unmet } from './step.ts';

/** The same steps, with `unmet` on the one numbered `number`. Where there is none, an empty one goes before or after them all. */
export function withUnmet(header: Header, steps: Step[], number: number | undefined, unmet: Unmet[]): Step[] {
  if (number !== undefined && number <= steps.length) return steps.with(number - 1, { ...steps[number - 1]!, unmet });
  const empty = { edit: { label: 'expect', changes: [] }, calls: [], effects: [], unmet };
  if (number === undefined) return [{ turn: steps[0]?.turn ?? 0, rng: header.rng, ...empty }, ...steps];
  return [...steps, { turn: steps.at(-1)?.turn ?? 0, rng: steps.at(-1)?.rng ?? header.rng, ...empty }];
}
