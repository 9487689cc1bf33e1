// Random states, and random programs of writes that run the same on a guarded state and on a bare copy.
import fc from 'fast-check';

export class Vec2 {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  get sum() {
    return this.x + this.y;
  }
}

const atom = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: 0, max: 3 }) },
  fc.constantFrom('a', 'b', '', '$', true, null, undefined, NaN, -0, Infinity, -Infinity, 2n ** 63n, 0.5),
);
const name = fc.constantFrom('a', 'b', 'c', 'd', 'id', '0', '7', '$', 'iron bar', '__proto__', 'constructor');

/** Every supported kind of value, with no object at two paths. */
export const { value: gameValue } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4, depthSize: 'medium' }, atom, tie('list'), tie('fields'), tie('rare')),
  list: fc.array(tie('value'), { maxLength: 6 }),
  fields: fc.array(fc.tuple(name, tie('value')), { maxLength: 5 }).map(Object.fromEntries),
  key: fc.oneof({ weight: 6, arbitrary: atom }, tie('value')),
  rare: fc.oneof(
    fc.array(fc.tuple(tie('key'), tie('value')), { maxLength: 5 }).map((entries) => new Map(entries)),
    fc.array(tie('key'), { maxLength: 5 }).map((members) => new Set(members)),
    fc.uint8Array({ maxLength: 6 }),
    fc.float64Array({ maxLength: 4 }),
    fc.bigInt64Array({ maxLength: 3 }),
    fc.date(),
    fc.tuple(tie('value'), atom).map(([x, y]) => new Vec2(x, y)),
    tie('fields').map((fields) => Object.setPrototypeOf({ ...fields }, null)),
  ),
}));

export const gameState = fc.array(fc.tuple(name, gameValue), { minLength: 2, maxLength: 6 }).map(Object.fromEntries);

/** A deep copy that owes nothing to the code under test. */
export function naiveCopy(value) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return Array.from(value, naiveCopy);
  if (value instanceof Map) return new Map(naiveCopy([...value]));
  if (value instanceof Set) return new Set(naiveCopy([...value]));
  if (value instanceof Date) return new Date(value.getTime());
  if (isTyped(value)) return value.slice();
  const fields = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, naiveCopy(item)]));
  return Object.setPrototypeOf(fields, Object.getPrototypeOf(value));
}

/** Text that differs whenever two values do, in order of keys too. */
export function dump(value) {
  if (typeof value !== 'object' || value === null) return `${typeof value}:${Object.is(value, -0) ? '-0' : value}`;
  if (value instanceof Date) return `Date(${value.getTime()})`;
  const listed = Array.isArray(value) || value instanceof Map || value instanceof Set || isTyped(value);
  const label = Object.getPrototypeOf(value)?.constructor.name;
  return `${label}(${Array.from(listed ? value : Object.entries(value), dump).join()})`;
}

const isTyped = (value) => value instanceof Object.getPrototypeOf(Uint8Array);
const isObject = (value) => typeof value === 'object' && value !== null;
const put = (target, key, value) =>
  key === '__proto__'
    ? Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true })
    : (target[key] = value);
const byDump = (a, b) => (dump(a) < dump(b) ? -1 : dump(a) > dump(b) ? 1 : 0);

const listWrites = [
  (list, { value }) => list.push(value),
  (list, { value }) => list.push(value, 1),
  (list) => list.pop(),
  (list) => list.shift(),
  (list, { value }) => list.unshift(value),
  (list, { n, m }) => list.splice(n % 4, m % 3),
  (list, { n, m, value }) => list.splice(n % 4, m % 3, value),
  (list, { n }) => list.splice(n - 3),
  (list, { n, value }) => list.splice(-n, 0, value),
  (list) => list.reverse(),
  (list) => list.sort(byDump),
  (list, { n, m }) => list.fill(m, n % 4),
  (list, { n, value }) => (list[n % 8] = value),
  (list, { n }) => (list.length = n % 7),
  (list, { n, m }) => n < list.length && m < list.length && ([list[n], list[m]] = [list[m], list[n]]),
  (list, { n }) => n < list.length && ((list[n] = list.at(-1)), list.pop()),
  (list, { n, value }) => Array.prototype.splice.call(list, n % 3, 2, value),
  (list, { n }) => list.length > 0 && list.splice(n % 3, 0, list.pop()),
  (list, { m }) => list.every((item) => !isObject(item)) && list.copyWithin(0, m % 3),
  (list, { n }) => delete list[n % 4],
];
const fieldWrites = [
  (fields, { name, value }) => put(fields, name, value),
  (fields, { name }) => delete fields[name],
  (fields, { n }) => delete fields[Object.keys(fields)[n % 3]],
  (fields, { name, value }) => (delete fields[name], put(fields, name, value)),
  (fields, { value }) => Object.assign(fields, { a: value, e: 1 }),
  // The writer keeps its own reference to what it has just stored.
  (fields, { value }) => (fields.fresh = []).push(value),
  (fields, { n, m }) => {
    const key = Object.keys(fields)[n % 3];
    if (key === undefined) return;
    const old = fields[key];
    if (Array.isArray(old)) put(fields, key, m % 2 ? [...old].filter((_, i) => i !== m % 3) : [...old.slice(1), m]);
    else if (old instanceof Map) put(fields, key, new Map([['first', m], ...old]));
    else if (old instanceof Set) put(fields, key, new Set([...old].reverse()));
    else if (isObject(old) && Object.getPrototypeOf(old) === Object.prototype) put(fields, key, { c: m, ...old, a: n });
    else put(fields, key, { wrapped: old });
  },
];
const mapWrites = [
  (map, { key, value }) => map.set(key, value),
  (map, { key }) => map.delete(key),
  (map, { n }) => map.delete([...map.keys()][n % 4]),
  (map, { key, value }) => (map.delete(key), map.set(key, value)),
  (map, { value, n }) => map.set(value, n),
  (map) => map.clear(),
];
const setWrites = [
  (set, { key }) => set.add(key),
  (set, { value }) => set.add(value),
  (set, { n }) => set.delete([...set][n % 4]),
  (set, { key }) => (set.delete(key), set.add(key)),
  (set) => set.clear(),
];
const element = (typed, m) => (typed instanceof BigInt64Array ? BigInt(m) : m * 99.5);
const typedWrites = [
  (typed, { n, m }) => (typed[n % 5] = element(typed, m)),
  (typed, { n, m }) => typed.fill(element(typed, m), n % 3),
  (typed) => typed.reverse(),
  (typed) => typed.sort(),
  (typed, { m }) => typed.length > 0 && typed.set([element(typed, m)]),
  (typed, { m }) => typed.subarray(1).fill(element(typed, m)),
  (typed) => typed.copyWithin(1, 0),
];
const dateWrites = [(date, { n }) => date.setTime(n), (date, { n }) => date.setUTCFullYear(2000 + n)];

function writesFor(target) {
  if (Array.isArray(target)) return listWrites;
  if (target instanceof Map) return mapWrites;
  if (target instanceof Set) return setWrites;
  return target instanceof Date ? dateWrites : isTyped(target) ? typedWrites : fieldWrites;
}

function reach(state, route) {
  let target = state;
  for (const turn of route) {
    if (isTyped(target) || target instanceof Date) break;
    const held =
      target instanceof Map ? [...target].flat() : target instanceof Set ? [...target] : Object.values(target);
    const children = held.filter(isObject);
    if (children.length > 0) target = children[turn % children.length];
  }
  return target;
}

const small = fc.nat(5);
const route = fc.array(small, { maxLength: 3 });
const write = fc.record({
  route,
  from: fc.option(route, { freq: 2 }),
  pick: fc.nat(719),
  n: small,
  m: small,
  name,
  key: atom,
  value: gameValue,
});

/** The writes of one effect. */
export const program = fc.array(write, { maxLength: 5 });

export function runProgram(state, writes) {
  // Found before any write, so that some are written after they have moved or left the state.
  const early = writes.map(({ route, m }) => m === 0 && reach(state, route));
  writes.forEach((write, index) => {
    let value = naiveCopy(write.value);
    const source = write.from && write.n < 2 && reach(state, write.from);
    if (Array.isArray(source)) value = source.shift();
    const target = (!source && early[index]) || reach(state, write.route);
    const options = writesFor(target);
    options[write.pick % options.length](target, { ...write, value });
  });
}
