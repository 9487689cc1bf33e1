// The oracle edits the game's text, runs a plain `vera test` on each edited copy, and plays each on an ordinary engine.
import { isDeepStrictEqual } from 'node:util';
import { createEngine } from 'vera-kit';
import { expect, test } from 'vitest';
import { folderOf, report } from '../scenario/folder.ts';
import { lineOf, MINE, onMine } from './mine.ts';

const LINES = MINE.split('\n');
const edits: { name: string; change: string; line: number; text: string }[] = [];

function edit(name: string, change: string, at: string, rewrite: (line: string) => string): void {
  const line = lineOf(at);
  const text = LINES.with(line - 1, rewrite(LINES[line - 1])).join('\n');
  expect(text).not.toBe(MINE);
  edits.push({ name, change, line, text });
}

function effect(name: string, at: string, fields: Record<string, [string, string]> = {}): void {
  const [, type] = /type: '(.*?)'/.exec(LINES[lineOf(at) - 1]);
  edit(name, `drop ${type}`, at, () => '');
  // The same object twice, so that the rule draws no more than it did.
  edit(name, `double ${type}`, at, (line) => `...Array(2).fill(${line}),`);
  for (const [field, [right, wrong]] of Object.entries(fields))
    edit(name, `change ${field} of ${type}`, at, (line) => line.replace(right, wrong));
}

effect('Dig', "metal: 'tin'", { metal: ['tin', 'iron'], amount: ['4)', '4) + 1'] });
effect('Dig', "type: 'Lamp.Set'", { on: ['true', 'false'] });
effect('Dig', "type: 'Dust.Puff'", { size: ['3', '4'] });
effect('Rest', "type: 'Day.End'");
effect('Walk', "type: 'Hero.Move'", { 'to.x': ['x: x', 'x: x + 1'], 'to.y': ['5', '6'], tools: [", 'rope'", ''] });
effect('sell', "type: 'Gold.Gain'", { amount: ['10', '10 + 1'] });
effect('stumble', "metal: 'iron'", { metal: ['iron', 'tin'], amount: ['1', '2'] });
edit('Dig', 'drop the follow-up Rest', "type: 'Rest'", () => '');
edit('sell', 'silence it on Ore.Gain', 'sell:', (line) => line.replace('=>', '=> true ? [] :'));
edit('stumble', 'silence it on Hero.*', 'stumble:', (line) => line.replace('=>', '=> true ? [] :'));
for (const type of ['Ore.Gain', 'Gold.Gain', 'Lamp.Set', 'Day.End', 'Hero.Move'])
  edit(type, 'empty it', `'${type}': (state`, () => `'${type}': () => {},`);

/** All that a player would see of the commands that every suite below sends. */
function seen(text: string): unknown[] {
  const game = new Function(text.replace('export default', 'return'))();
  return [{ type: 'Dig' }, { type: 'Walk', x: 2 }].map((command) => {
    const engine = createEngine(game);
    return [engine.dispatch(command), structuredClone(engine.state)];
  });
}

const [DIG, WALK] = ['do: Dig', 'do: { type: Walk, x: 2 }'];
const SUITES = {
  'checks almost nothing': [onMine(`${DIG}, expect: { ok: true }`), onMine(`${WALK}, expect: { ok: true }`)],
  'checks some of each kind': [
    onMine(`${DIG}, expect: { effects: [{ effect: Dust.Puff }], state: { day: { gt: 1 }, gold: { gt: 0 } } }`),
    onMine(`${WALK}, expect: { presentation: [Ouch], state: { at.x: 2, ore.iron: { gte: 1 } } }`),
  ],
  'checks the whole state': [
    onMine(`${DIG}, rolls: [3], expect: { state: { ore: { tin: 3, iron: 0 }, gold: 30, day: 2, lit: true } }`),
    onMine(`${WALK}, expect: { state: { at: { x: 2, y: 5 }, tools: [pick, rope], ore.iron: 1, gold: 10 } }`),
  ],
  'has a golden of one command': [`${onMine(DIG)}golden: ../dig.vera.jsonl\n`, onMine(`${WALK}, expect: { ok: true }`)],
};

test.each(Object.entries(SUITES))('mutants fare as real edits do, in a suite that %s', async (_, [first, second]) => {
  const copies = [['whole', MINE], ...edits.map(({ text }, i) => [`edit${i}`, text])];
  const files = copies.flatMap(([folder, text]) => [
    [`${folder}/mine.js`, text],
    [`${folder}/a.scenario.yaml`, first],
    [`${folder}/b.scenario.yaml`, second],
  ]);
  const cwd = folderOf(Object.fromEntries(files));
  if (first.includes('golden')) await report(cwd, ['whole', '--update']);
  const { tests } = await report(cwd, [], { CI: 'true' });
  const fails = (i: number) => tests.some(({ file, status }) => file.startsWith(`edit${i}/`) && status === 'failed');
  const survivors = edits.filter((_, i) => !fails(i));
  const missed = survivors.filter(({ text }) => !isDeepStrictEqual(seen(text), seen(MINE)));

  const { code, mutants } = await report(cwd, ['whole', '--mutate']);
  const rows = (list) => list.map(({ name, change, line }) => `${line} ${name}: ${change}`).sort();
  expect(rows(mutants.missed)).toEqual(rows(missed));
  expect(mutants).toMatchObject({
    caught: edits.length - survivors.length,
    harmless: survivors.length - missed.length,
  });
  expect(code).toBe(missed.length > 0 ? 1 : 0);
});
