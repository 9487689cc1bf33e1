// Random programs, each written twice: plainly, and with logging that says what its lines should be.
import { createRng } from '../../src/core/rng.ts';

/** One line of the plain program, and the same with logging. In `logged`, `LINE` stands for the line's number. */
type Line = [plain: string, logged: string];

const NAMES = ['a', 'b', 'c'];

/** The lines of `helpers` functions named `f0`, `f1` and so on. Each takes `a` and `b`, and calls only earlier ones. */
export function randomProgram(seed: number, helpers: number): Line[] {
  const rng = createRng(seed);
  // Some statements end without a semicolon.
  const end = () => (rng.chance(0.5) ? ';' : '');
  let unique = 0;

  function value(callable: number, not = ''): string {
    const atom = () => (rng.chance(0.3) ? String(rng.int(0, 9)) : rng.pick(NAMES.filter((name) => name !== not)));
    if (callable > 0 && rng.chance(0.15)) return `f${rng.int(0, callable - 1)}(${atom()}, ${atom()})`;
    return rng.pick([`(${atom()} + ${atom()} * 3) % 11`, `${atom()} > 4 ? ${atom()} : 2`, `${atom()} || ${atom()}`]);
  }

  const simple = (code: string, name?: string): Line => [
    code + end(),
    name
      ? `const s${++unique} = stop(LINE, depth); ${code}; s${unique}.${name} = ${name};`
      : `stop(LINE, depth); ${code};`,
  ];
  const same = (code: string): Line => [code, code];

  function block(level: number, callable: number, inLoop: boolean, declares = true): Line[] {
    const name = rng.pick(NAMES);
    const lines = declares && rng.chance(0.4) ? [simple(`let ${name} = ${value(callable, name)}`, name)] : [];
    for (let count = rng.int(1, 3); count > 0; count--) lines.push(...statement(level, callable, inLoop));
    return lines;
  }

  function statement(level: number, callable: number, inLoop: boolean): Line[] {
    const name = rng.pick(NAMES);
    const inner = (loop = inLoop) => block(level + 1, callable, loop);
    const test = `(${value(callable)}) % 2 === 0`;
    const opens = (code: string): Line => [code, `stop(LINE, depth); ${code}`];
    const id = ++unique;
    switch (level > 2 ? rng.int(0, 2) : rng.int(0, 11)) {
      case 0:
      case 1:
        return [simple(`${name} = ${value(callable)}`, name)];
      case 2:
        return [simple(`${name}++`, name)];
      case 3:
        return [opens(`if (${test}) {`), ...inner(), same('} else {'), ...inner(), same('}')];
      case 4: {
        const exit = rng.pick([`return ${name}`, `throw ${name}`, ...(inLoop ? ['break', 'continue'] : [])]);
        return [opens(`if (${test})`), [`${exit};`, `{ stop(LINE, depth); ${exit}; }`]];
      }
      case 5: {
        const head = `for (const x${id} of [a, b]) {`;
        return [[head, `${head} stop(LINE, depth).x${id} = x${id};`], ...inner(true), same('}')];
      }
      case 6: {
        const note = `stop(LINE, depth).i${id} = i${id}`;
        const logged = `for (let i${id} = 0; (${note}), i${id} < 2; i${id}++) {`;
        return [[`for (let i${id} = 0; i${id} < 2; i${id}++) {`, logged], ...inner(true), same('}')];
      }
      case 7: {
        const head: Line = [`while (n${id} < 2) {`, `while (stop(LINE, depth), n${id} < 2) {`];
        return [simple(`let n${id} = 0`, `n${id}`), head, simple(`n${id} += 1`, `n${id}`), ...inner(true), same('}')];
      }
      case 8:
        return [same('try {'), ...inner(), same(rng.pick(['} catch {', '} finally {'])), ...inner(), same('}')];
      case 9: {
        const arm = () => block(level + 1, callable, false, false);
        return [
          opens(`switch ((${value(callable)}) % 3) {`),
          same('case 0:'),
          ...arm(),
          same('default:'),
          ...arm(),
          same('}'),
        ];
      }
      case 10: {
        const head = `Array.of(1, 2).forEach((${name}) => {`;
        return [
          [head, `stop(LINE, depth); ${head} return deeper(() => {`],
          ...block(level + 1, callable, false, false),
          ['});', '}); });'],
        ];
      }
      default:
        return [same('{'), ...inner(), same('}')];
    }
  }

  return Array.from({ length: helpers }, (_, index): Line[] => [
    [`function f${index}(a, b) {`, `function f${index}(a, b) { return deeper(() => {`],
    simple('let c = 1', 'c'),
    ...block(0, index, false, false),
    simple('return (a + b + c) % 11'),
    ['}', '}); }'],
  ]).flat();
}

/** Runs the logged program's last function. */
export function runLogged(lines: Line[], helpers: number, a: number, b: number) {
  const stops: { line: number; depth: number; values: object }[] = [];
  const body = lines.map(([, logged], index) => logged.replaceAll('LINE', String(index + 1))).join('\n');
  const stop = (line: number, depth: number) => stops[stops.push({ line, depth, values: {} }) - 1].values;
  const prelude = 'let depth = 0; const deeper = (run) => { depth++; try { return run(); } finally { depth--; } };';
  try {
    new Function('stop', `'use strict'; ${prelude}\n${body}\nf${helpers - 1}(${a}, ${b});`)(stop);
  } catch (thrown) {
    if (typeof thrown !== 'number') throw thrown;
  }
  return stops;
}
