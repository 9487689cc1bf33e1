// Says what is wrong with a view, and where. Grids and zones are held only to what drawing them needs, as games have
// long been free to put more in them. Shapes are held to their whole description.
import { VeraError } from '../core/errors.ts';
import type { Shape, View } from '../core/view.ts';
import { formatValue } from '../values/format.ts';
import { isObject, type Fields } from '../values/kind.ts';
import { didYouMean } from '../values/suggest.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import { isColor } from './color.ts';

const MOST_SHAPES = 5000;
const MOST_POINTS = 100_000;
/** Browsers draw with 32-bit floats, which past this cannot tell neighbouring whole numbers apart. */
const FARTHEST = 10_000_000;

/** Throws unless `value` is right. `at` names its place in the view. */
type Check = (value: unknown, at: string) => void;

function refuse(at: string, complaint: string): never {
  throw new VeraError('BAD_VALUE', `${at ? `In the view, ${at}` : 'The view'} ${complaint}`);
}

const must =
  (what: string, test: (value: unknown) => boolean): Check =>
  (value, at) =>
    void (test(value) || refuse(at, `must be ${what}, not ${formatValue(value)}.`));

const optional =
  (check: Check): Check =>
  (value, at) =>
    value === undefined ? undefined : check(value, at);

const listOf =
  (check: Check, least = 0): Check =>
  (list, at) => {
    must(least > 0 ? `a list of at least ${least}` : 'a list', () => Array.isArray(list) && list.length >= least)(
      list,
      at,
    );
    for (const [index, item] of (list as unknown[]).entries()) check(item, `${at}[${index}]`);
  };

/** An object with these fields, and any others. */
const having =
  (fields: Record<string, Check>): Check =>
  (value, at) => {
    object(value, at);
    for (const name in fields) fields[name]!((value as Fields)[name], at ? `${at}.${name}` : name);
  };

/** An object with these fields and no others. */
function exactly(fields: Record<string, Check>): Check {
  const names = Object.keys(fields);
  const check = having(fields);
  return (value, at) => {
    const stray = isObject(value) ? Object.keys(value).find((name) => !names.includes(name)) : undefined;
    if (stray === undefined) return check(value, at);
    refuse(
      at,
      `has an unknown key ${formatValue(stray)}.${didYouMean(stray, names) || ` It takes ${names.join(', ')}.`}`,
    );
  };
}

/** An object whose `kind` says which check applies. */
function byKind(checks: Record<string, Check>): Check {
  const kinds = Object.keys(checks);
  const known = having({ kind: must(`one of ${kinds.join(', ')}`, (kind) => kinds.includes(kind as string)) });
  return (value, at) => {
    known(value, at);
    checks[(value as Fields).kind as string]!(value, at);
  };
}

const isNear = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) <= FARTHEST;
const object = must('an object', (value) => isObject(value) && !Array.isArray(value));
const text = must('text', (value) => typeof value === 'string');
const coordinate = must('a number between -10 and 10 million', isNear);
const length = must('a number from 0 to 10 million', (value) => isNear(value) && value >= 0);
const color = optional(must('a colour such as "teal", "#3a7" or "rgb(50 170 120)"', isColor));
const part = optional((value, at) => (Array.isArray(value) ? listOf(object) : object)(value, at));
const stats = optional(listOf(object));
const point = { x: coordinate, y: coordinate };
const box = { ...point, width: length, height: length };

const shapeWith = (fields: Record<string, Check>): Check =>
  exactly({
    kind: text,
    ...fields,
    fill: color,
    stroke: color,
    strokeWidth: optional(length),
    label: optional(text),
    command: optional(must('a command with a "type". For some of its fields, use "part"', isTagged)),
    part,
    path: optional(text),
  });

const shapeList = listOf(
  byKind({
    rect: shapeWith(box),
    circle: shapeWith({ ...point, radius: length }),
    polygon: shapeWith({ points: listOf(having(point), 3) }),
    line: shapeWith({ points: listOf(having(point), 2) }),
    text: shapeWith({ ...point, text, size: length }),
  } satisfies Record<Shape['kind'], Check>),
);

/** The limits come first, so that a view which is far past them is refused at once. */
const shapes: Check = (list, at) => {
  const limit = (count: number, most: number, what: string): void => {
    if (count <= most) return;
    const [given, allowed] = [count, most].map((number) => number.toLocaleString('en'));
    refuse(at, `has ${given} ${what}, and the limit is ${allowed}. Draw only the part of the map that is in play.`);
  };
  if (Array.isArray(list)) {
    limit(list.length, MOST_SHAPES, 'shapes');
    const counts = (list as (Fields | undefined)[]).map((shape) =>
      Array.isArray(shape?.points) ? shape.points.length : 0,
    );
    limit(
      counts.reduce((sum, count) => sum + count, 0),
      MOST_POINTS,
      'points',
    );
  }
  shapeList(list, at);
};

const anyView = byKind({
  grid: having({ rows: listOf(text), light: optional(listOf(text)), cells: optional(listOf(having({ part }))), stats }),
  zones: having({ zones: listOf(having({ items: listOf(having({ part })) })), stats }),
  shapes: exactly({ kind: text, shapes, bounds: optional(having(box)), stats }),
} satisfies Record<View['kind'], Check>);

/** Throws `BAD_VALUE`, naming the place, unless this is a view that can be drawn. */
export function assertView(view: unknown): asserts view is View<Tagged> {
  anyView(view, '');
}
