export class Vec { constructor(x = 0) { this.x = x; } }
const act = (name) => () => ({ effects: [{ type: `Zoo.${name}` }] });
const apply = {
  Nan: (s) => void (s.n = Number.isNaN(s.n) ? 1 : NaN),
  Zero: (s) => void (s.z = -s.z),
  Map: (s) => { s.map.set(s.map.size, { v: NaN }); s.map.get(0).v = -0; s.map.delete('a'); s.map.set('a', new Set([1])); },
  Set: (s) => { s.set.add(NaN); s.set.delete(1); s.set.add(1); },
  Typed: (s) => { s.bytes[0] += 200; s.floats[0] = s.floats[0] ? NaN : 0.1; s.bytes.reverse(); },
  Swap: (s) => { s.floats = new Float32Array([NaN, -0]); s.map = new Map([...s.map].reverse()); s.set = new Set([...s.set].reverse()); },
  Vec: (s) => { s.at.x++; s.at = new Vec(s.at.x + 1); },
  Date: (s) => { s.when = new Date(Number.isNaN(+s.when) ? 5 : NaN); s.big += 1n; s.none = s.none === undefined ? null : undefined; },
  List: (s) => { s.list.push(undefined, { a: 1 }); s.list.reverse(); s.list.length = 3; },
  Twins: (s) => { s.one.hp--; },
  Gold: (s) => void (s.gold += 2),
};
export default {
  name: 'zoo', classes: { Vec },
  setup() { const twin = { hp: 9 }; return { n: 0, z: 0, map: new Map([['a', 1], [0, { v: 1 }]]), set: new Set([1, 2]), bytes: new Uint8Array(2), floats: new Float32Array(2), at: new Vec(), when: new Date(0), big: 0n, none: undefined, list: [1], one: twin, other: twin, gold: 0 }; },
  rules: Object.fromEntries(Object.keys(apply).map((n) => [n, act(n)])),
  apply: Object.fromEntries(Object.entries(apply).map(([n, f]) => [`Zoo.${n}`, f])),
};
