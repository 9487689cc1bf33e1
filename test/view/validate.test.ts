import { expect, test } from 'vitest';
import { boundsOf } from '../../src/view/geometry.ts';
import { assertView } from '../../src/view/validate.ts';

const dot = { kind: 'circle', x: 0, y: 0, radius: 1 };
const drawing = (...shapes) => ({ kind: 'shapes', shapes });
const origin = { x: 0, y: 0 };

test.each([
  [undefined, 'The view must be an object, not undefined.'],
  [{ kind: 'hexes' }, 'kind must be one of grid, zones, shapes, not "hexes"'],
  [{ kind: 'grid', rows: ['a', 7] }, 'rows[1] must be text, not 7'],
  [{ kind: 'zones', zones: [{ items: [{ part: [{}, 'e2'] }] }] }, 'zones[0].items[0].part[1] must be an object'],
  [drawing(dot, null), 'shapes[1] must be an object, not null'],
  [drawing({ ...dot, kind: 'constructor' }), 'shapes[0].kind must be one of rect, circle, polygon, line, text'],
  [drawing({ ...dot, x: NaN }), 'shapes[0].x must be a number'],
  [drawing({ ...dot, radius: -1 }), 'shapes[0].radius must be a number from 0'],
  [drawing({ ...dot, strok: 'red' }), 'shapes[0] has an unknown key "strok". Did you mean'],
  [drawing({ ...dot, command: { to: 1 } }), 'For some of its fields, use "part"'],
  [drawing({ kind: 'polygon', points: [origin, origin] }), 'shapes[0].points must be a list of at least 3'],
  [drawing({ kind: 'line', points: [origin, [1, 2]] }), 'shapes[0].points[1] must be an object'],
  [drawing({ ...dot, fill: 'url(#a)' }), 'shapes[0].fill must be a colour'],
  [drawing({ ...dot, stroke: 'var(--a, url(b))' }), 'shapes[0].stroke must be a colour'],
  [drawing({ ...dot, fill: 'red; background: blue' }), 'shapes[0].fill must be a colour'],
  [drawing(...Array(5001).fill(dot)), 'has 5,001 shapes, and the limit is 5,000'],
  [drawing({ kind: 'line', points: Array(100_001).fill(origin) }), 'has 100,001 points, and the limit is 100,000'],
])('a wrong view is refused with its place (%#)', (view, message) => {
  expect(() => assertView(view)).toThrow(message);
});

test.each([
  drawing(),
  drawing(...Array(5000).fill({ ...dot, label: undefined })),
  drawing(...['teal', '#3a7', '#33aa7780', 'hsl(120deg 50% 50% / 0.5)'].map((fill) => ({ ...dot, fill }))),
  { kind: 'grid', rows: [], title: 'mine', cells: [{ x: 0, y: 0, hp: 3, label: 4 }] },
  { kind: 'zones', zones: [{ name: 'Hand', items: [{ label: 'Ace', color: 'var(--mine)', id: 1 }] }] },
])('a view that can be drawn is taken (%#)', (view) => {
  expect(() => assertView(view)).not.toThrow();
});

test('the bounds hold every shape with its stroke', () => {
  const line = { kind: 'line', points: [origin, { x: 10, y: 4 }], strokeWidth: 1 };
  expect(boundsOf(drawing(dot, line))).toEqual({ x: -1, y: -1, width: 11.5, height: 5.5 });
});
