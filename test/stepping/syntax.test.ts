import { expect, test } from 'vitest';
import { callLines } from '../../src/game-client/line-queries.ts';
import { openGame } from './open-game.ts';

// Each file's `run` gives a list. The plain bundle is the oracle, as lines are refused unless the hooked one gives the same.
const FILES = {
  'twice.js': `export function run() { return [twice(), shadow(3)] }
    function twice() { var g; function g() { return 1 } function h() { return 1 } function h() { return 2 } return g() + h() }
    function shadow(g, first = () => g) { function g() {} return [typeof g, typeof first()] }`,
  'script.cjs': `#!/usr/bin/env node
    exports.run = function () { function inner(a, b) {} function Deck() {}
      return [inner.name, inner.length, new Deck().constructor.name, arguments.length] }`,
  'names.mjs': `export function run() { let a, b, c; a = () => {}; b ??= function () {}; [c = class {}] = [];
      const o = { type: 1, k: () => {} }; class K { static s = () => {}; #p = () => {}; q() { return this.#p.name } }
      return [a.name, b.name, c.name, o.k.name, K.s.name, new K().q(), ((x, y = 1, z) => 0).length] }`,
  'text.ts': `\uFEFFconst 名 = '😀é';\r\nexport function run(ü = 2) {\r\n const 𠮷 = ü > 1 ? '😀' : 名; /* \u2028 */ return [\`a\r\n\${𠮷}\`] }`,
  'chains.ts': `export function run(o: any = { v: 2, l: [], a() { return this.v } }) {
      o.z?.l.push(3); done: { break done } let u; (u!) = 1; (<any>u)++;
      return [o?.a?.(), (o?.a)(), o.z?.b.c, (o.n || o).a(), o?.l.push(1), delete o?.q, o.a\`x\`, u] }`,
  'flow.js': `function* steps() { try { const a = yield 1; a ? yield : yield* [5] } catch (e) { yield e } finally { yield 'f' } }
    function last() { for (const i of [1, 2]) try { return 1 } finally { if (i < 2) continue } }
    function fall(x) { const r = []; switch (x) { case 1: r.push(1); default: r.push('d'); case 2: function z() { return 2 } r.push(z()) } return r }
    export function run() { const i = steps(); return [i.next(), i.next(1), i.throw('e'), i.return(3), last(), fall(1), fall(2), fall(7)] }`,
};

test('hooks change nothing that awkward code does', async () => {
  const names = Object.keys(FILES);
  const game = `${names.map((name, i) => `import { run as run${i} } from './${name}';`).join('\n')}
    export default { name: 'awkward', setup: () => ({}), apply: {},
      rules: { Go: () => ({ rejected: JSON.stringify([${names.map((_, i) => `run${i}()`)}]) }) } };`;
  const { stepper, history } = await openGame({ 'game.js': game, ...FILES }, ['Go']);
  const { files, stops } = await callLines(stepper, history, { step: 1, call: 0 });
  expect(history.step(1).error).toBeUndefined();
  expect(files.map(({ file }) => file).sort()).toEqual(['game.js', ...names].sort());
  expect(stops.filter(({ file }) => file === 'text.ts').map(({ line }) => line)).toEqual([3, 4]);
});
