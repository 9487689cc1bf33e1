import fc from 'fast-check';
import { expect, test } from 'vitest';
import { turnLabels } from '../../renderer/charts/turn-labels.ts';

const widthOf = (text: string) => 6 * text.length;

test('a label lies in sight, clear of badges, and over just the turns that it names', () => {
  const turns = fc.array(fc.tuple(fc.integer({ min: 1, max: 70 }), fc.constantFrom(1, 1, 1, 40, -3)), { minLength: 9 });
  fc.assert(
    fc.property(turns, fc.array(fc.nat(400), { maxLength: 3 }), (sizes, badges) => {
      let [right, turn] = [0, 100];
      const spans = sizes.map(([width, by]) => ({ left: right, right: (right += width), turn: (turn += by) }));
      const taken = badges.map((x) => [x, x + 15] as const);
      for (const label of turnLabels(spans, taken, widthOf)) {
        const end = label.x + widthOf(label.text);
        const [least, most = least] = label.text.match(/\d+/g).map(Number);
        const named = spans
          .filter((span) => span.left < label.right && span.right > label.left)
          .map((span) => span.turn);
        expect([Math.min(...named), Math.max(...named)]).toEqual([least, most]);
        expect([label.x >= label.left, end <= label.right, label.right <= right]).toEqual([true, true, true]);
        expect(taken.filter(([from, to]) => from < end && to > label.x)).toEqual([]);
      }
    }),
    { seed: 13 },
  );
});

test('a wide turn is named in full, a narrow one by its number, and narrower ones together', () => {
  let right = 0;
  const spans = [60, 22, 15, 15, 15, 15, 15, 9].map((width, i) => ({
    left: right,
    right: (right += width),
    turn: 10 + i,
  }));
  expect(turnLabels(spans, [], widthOf).map(({ text }) => text)).toEqual(['Turn 10', '11', 'Turns 12–16']);
});
