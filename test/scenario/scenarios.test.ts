import { expect, test } from 'vitest';
import { folderOf, report, scenario } from './folder.ts';

const hit = (checks: string) => scenario(`do: Hit, rolls: [2], expect: { ${checks} }`);
const effects = (list: string) => hit(`effects: [${list}]`);
const pet = (value, pattern) => scenario(`set: { pet: ${value} }, expect: { state: { pet: { ${pattern} } } }`);

async function runAll(texts: string[]) {
  const name = (i: number) => `${String(i).padStart(3, '0')}.scenario.yaml`;
  const { tests } = await report(folderOf(Object.fromEntries(texts.map((text, i) => [name(i), text]))));
  expect(tests).toHaveLength(texts.length);
  return tests;
}

test('true expectations pass', async () => {
  const tests = await runAll([
    effects('{ effect: { type: Foe.Hurt, amount: 2 }, from: Hit, count: 1 }, { from: slay, causedBy: Foe.Hurt }'),
    effects('{ effect: { type: Foe.Hurt, amount: { gt: 2 } }, count: 0 }, { effect: Pet.Adopt, count: 0 }'),
    hit('state: { hp: { gte: 4, lt: 5 }, foes: [{ hp: 4 }], foes.length: 1, tags: [a], big: 1, none: [], marks: {} }'),
    hit('state: { "foes[*].hp": 4, "foes[1]": { exists: false } }, derived: { alive: 1 }'),
    hit('presentation: [{ type: Shake }, { cue: { type: Shake, force: 2 }, count: 0 }]'),
    scenario('do: Rest, expect: { rejected: not tired yet, effects: none }', 'do: Rest, expect: { rejected: true }'),
    scenario(
      'do: Heal, expect: { error: INVARIANT, state: { hp: 5 } }',
      'do: Nope, expect: { error: UNKNOWN_COMMAND }',
    ),
    scenario(
      'set: { tags: [b], big: 7 }, insert: { marks.x: 1 }, remove: ["foes[0]"]',
      'expect: { state: { tags.size: 1, big: { eq: { $: bigint, v: "7" } }, marks.x: 1, foes: { length: 1 } } }',
    ),
    `${hit('ok: true')}seed: 18446744073709551615\nverify: [determinism, resume]`,
    '\ufeff{\r\n\t"game": "game.js",\r\n\t"steps": [{ "do": "Hit", "expect": { "ok": true } }]\r\n}',
    'game: game.js\nsteps: [\n  { do: Hit, expect: { ok: true } },\n]',
    scenario(
      'set: { pet: &cat { hp: 1, age: 2 }, marks: { <<: *cat, hp: 3, "<<": 4 } }',
      'expect: { state: { marks: { eq: { age: 2, hp: 3, "<<": 4 } } } }',
    ),
    hit(
      'state: { hp: { ne: 5 }, foes: { not: { contains: { hp: 2 } } }, tags: { not: { contains: b } }, big: { ne: 2 } }',
    ),
    hit(
      'state: { hp: { not: { oneOf: [1, { gt: 7 }] }, ne: null }, pet: { ne: cat }, foes: { ne: [], not: { length: 2 } } }',
    ),
    effects('{ effect: { type: Foe.Hurt, amount: { ne: 3 } } }, { effect: { type: Foe.Hurt, amount: all }, count: 0 }'),
    // A value may be of two kinds, and a key may come and go, where the run shows that.
    scenario('set: { pet: cat }', 'set: { pet: 3 }, expect: { state: { pet: { ne: cat } } }'),
    scenario('insert: { marks.x: 1 }', 'remove: [marks.x], expect: { state: { marks: { not: { x: 1 } } } }'),
    scenario('set: { pet: false }', 'set: { pet: "no" }', 'set: { pet: yes }, expect: { state: { pet: yes } }'),
    scenario('set: { pet: /a/ }', 'set: { pet: a }, expect: { state: { pet: { not: { matches: /a/ } } } }'),
    // Each has a module of its own, so each is the first to count.
    ...Array(3).fill(scenario('do: Count, expect: { state: { hp: 6 } }')),
  ]);
  expect(tests.flatMap(({ failures }) => failures)).toEqual([]);
});

const FAULTS: [text: string, line: number, message: string][] = [
  [scenario('do: Hit'), 3, 'checks nothing'],
  [scenario('do: Hit, expect: {}'), 3, 'checks nothing'],
  [scenario('do: Hit, expect: '), 3, 'checks nothing'],
  [hit('effects: []'), 3, 'checks nothing'],
  [hit('state: {}'), 3, 'checks nothing'],
  [effects('{ effect: {} }'), 3, 'needs a type'],
  [effects('{ effect: Foe.Die, count: { gte: 0 } }'), 3, 'checks nothing'],
  [hit('state: { "none[*].hp": 1 }'), 3, 'checks nothing'],
  [hit('state: { foes: { length: { gte: 0 } } }'), 3, 'checks nothing'],
  [hit('state: { "foes[0]": {} }'), 3, 'not as expected'],
  ['', 1, 'is empty'],
  [`\`\`\`yaml\n${hit('ok: true')}\`\`\``, 1, 'Markdown'],
  [hit('state: { foes[0].hp: 4 }'), 3, 'put quotes round'],
  [scenario('do: Hit, expct: { ok: true }'), 3, 'Did you mean "expect"'],
  [hit('efects: none'), 3, 'Did you mean "effects"'],
  [scenario('do: Hitt, expect: { rejected: true }'), 3, 'Did you mean "Hit"'],
  [scenario('do: { type: Hit, powr: 2 }, expect: { ok: true }'), 3, 'Did you mean "power"'],
  [effects('{ effect: Foe.Dye, count: 0 }'), 3, 'Did you mean "Foe.Die"'],
  [effects('{ effect: { type: Foe.Hurt, amont: 2 }, count: 0 }'), 3, 'Did you mean "amount"'],
  [
    scenario(
      'do: Rest, expect: { rejected: true, effects: [{ effect: { type: Foe.Hurt, amont: 2 }, count: 0 }] }',
      'do: Hit',
    ),
    3,
    'Did you mean "amount"',
  ],
  [effects('{ effect: { type: Foe.Hurt, amount: "2" }, count: 0 }'), 3, 'Check its quotes'],
  [effects('{ effect: { type: Foe.Hurt, amount: { gtee: 1 } }, count: 0 }'), 3, 'Did you mean "gte"'],
  [effects('{ effect: Foe.Die, from: slai, count: 0 }'), 3, 'Did you mean "slay"'],
  [effects('{ effect: Foe.Die, causedBy: Foe.Hrt, count: 0 }'), 3, 'Did you mean "Foe.Hurt"'],
  [effects('{ effect: Foe.Die, causedBy: { type: Foe.Hurt, amont: 2 }, count: 0 }'), 3, 'Did you mean "amount"'],
  [effects('{ from: slay, causedBy: Self.Add, count: 0 }'), 3, 'it reacts to Foe.Hurt'],
  [effects('{ effect: Foe.Die }, { effect: Foe.Hurt }'), 3, 'does not come after'],
  [effects('{ effect: Foe.Hurt }, { effect: Foe.Hurt }'), 3, 'does not come after'],
  [effects('{ effect: Foe.Die, from: Hit }'), 3, 'No effect matches'],
  [effects('{ effect: Foe.Die, count: 2 }'), 3, 'but 1 matched'],
  [hit('presentation: [{ cue: { type: Shaek }, count: 0 }]'), 3, 'Did you mean "Shake"'],
  [hit('state: { "fose[0].hp": 4 }'), 3, 'Did you mean "foes"'],
  [hit('state: { hpp: { exists: false } }'), 3, 'Did you mean "hp"'],
  [hit('state: { "foes[0]": { not: { hpp: 4 } } }'), 3, 'Did you mean "hp"'],
  [hit('state: { hp: { gte: "1" } }'), 3, 'needs a finite number'],
  [pet('alive', 'not: [alive, dead]'), 3, 'oneOf'],
  [pet('alive', 'not: { oneOf: [dead, [alive]] }'), 3, 'is a list'],
  [pet(1, 'ne: { gt: 1 }'), 3, 'no operator'],
  [pet('{ hp: 1 }', 'ne: { hp: { gt: 1 } }'), 3, 'no operator'],
  [pet(1, 'not: { eq: { gt: 1 } }'), 3, 'no operator'],
  [pet(1, 'ne: {}'), 3, 'is an object'],
  [pet(false, 'ne: no'), 3, 'true or false'],
  [pet(false, 'not: 0'), 3, 'true or false'],
  [pet(1, 'ne: ">5"'), 3, 'is text'],
  [pet('[a]', 'not: a'), 3, 'contains'],
  [pet('Ann', 'not: { matches: /Ann/ }'), 3, 'slashes'],
  [pet(1, 'not: { gt: 5, lt: 3 }'), 3, 'No number'],
  [pet('Ann', 'not: { gt: 5 }'), 3, 'needs a number'],
  [pet('[a]', 'not: { length: -1 }'), 3, 'No length'],
  [pet('[{ on: true }]', 'contains: { on: { ne: off } }'), 3, 'true or false'],
  [hit('state: { foes: { not: { contains: 1 } } }'), 3, 'Name a field'],
  [scenario('set: { foes: [] }, expect: { state: { foes: { not: { contains: 1 } } } }'), 3, 'Name a field'],
  [hit('state: { "foes[*].hp": { ne: [1, 2] } }'), 3, 'oneOf'],
  [hit('derived: { alive: { ne: no } }'), 3, 'is text'],
  [effects('{ effect: { type: Foe.Hurt, amount: { not: [2, 3] } } }'), 3, 'oneOf'],
  [effects('{ effect: { type: Foe.Hurt, amount: [2, 3] }, count: 0 }'), 3, 'oneOf'],
  [hit('presentation: [{ type: Shake, force: { ne: { gt: 0 } } }]'), 3, 'no operator'],
  [hit('presentation: [{ cue: Shake, count: 0 }]'), 3, 'Name a field'],
  [scenario('do: Rest, expect: { rejected: { not: [tired, bored] } }'), 3, 'oneOf'],
  [scenario('set: { pet: true }', 'set: { pet: no }, expect: { ok: true }'), 4, 'true or false'],
  [
    scenario('set: { pet: [{ fed: true }] }', 'insert: { "pet[1]": { fed: Off } }, expect: { ok: true }'),
    4,
    'pet[1].fed',
  ],
  [scenario('set: { hp: 1_0 }, expect: { ok: true }'), 3, 'plain digits'],
  [scenario('set: { foes: [{ hp: NaN }] }, expect: { ok: true }'), 3, '.nan'],
  [scenario('set: { pet: Bond }', 'set: { pet: 007 }, expect: { ok: true }'), 4, 'in quotes'],
  [hit('derived: { alve: 1 }'), 3, 'Did you mean "alive"'],
  [scenario('do: Hit', 'set: { hpp: 1 }, expect: { ok: true }'), 4, 'Did you mean "hp"'],
  [scenario('set: { hp: 99 }, expect: { ok: true }'), 3, 'capped'],
  [scenario('do: Hit, set: { hp: 1 }, expect: { ok: true }'), 3, 'runs before'],
  [scenario('do: Rest, expect: { rejected: tired }'), 3, 'another reason'],
  [scenario('do: Rest, expect: { state: { hp: 5 } }'), 3, 'was rejected'],
  [scenario('do: Heal', 'expect: { state: { hp: 5 } }'), 3, 'INVARIANT'],
  [scenario('do: Heal, expect: { error: INVARIENT }'), 3, 'Did you mean "INVARIANT"'],
  [scenario('do: Hit, rolls: [7], expect: { ok: true }'), 3, 'out of range'],
  [scenario('do: Hit, rolls: [1, 1], expect: { ok: true }'), 3, 'never drawn'],
  [scenario('do: Heal, rolls: [1], expect: { error: INVARIANT }'), 3, 'never drawn'],
  [hit('state: { hp: 1, hp: 4 }'), 3, 'duplicated'],
  [`${hit('ok: true')}---\n${hit('ok: true')}`, 5, 'one scenario'],
  [`${hit('ok: true')}seed: 1e30`, 4, 'whole number'],
  [`${hit('ok: true')}seed: 18446744073709551616`, 4, 'whole number'],
  [`${hit('ok: true')}golden: game.js`, 4, '.vera.jsonl'],
  [`${hit('ok: true')}name: &a [*a]`, 1, 'aliases'],
  [`${scenario('do: Luck')}verify: [determinism]`, 4, 'rule Luck'],
  [`${scenario('do: Count')}verify: [determinism]`, 4, 'rule Count'],
  [`${scenario('do: Count', 'do: Count')}verify: [resume]`, 5, 'rule Count'],
  [`${scenario('do: Adopt')}verify: [determinism]`, 4, 'Pet.Adopt'],
];

test('every way to check less than it seems fails, at its line', async () => {
  const tests = await runAll(FAULTS.map(([text]) => text));
  FAULTS.forEach(([text, line, message], i) => {
    expect
      .soft(tests[i].failures[0], text)
      .toMatchObject({ file: tests[i].file, line, message: expect.stringContaining(message) });
  });
});

test('a word that JSON lacks is not taken for text in a JSON file', async () => {
  const withPet = (word: string) =>
    `{ "game": "game.js", "steps": [\n{ "set": { "pet": ${word} }, "expect": { "state": { "hp": 5 } } }] }`;
  const words = ['NaN', '-Infinity', 'undefined', '"NaN"'];
  const { tests } = await report(
    folderOf(Object.fromEntries(words.map((word, i) => [`${i}.scenario.json`, withPet(word)]))),
  );
  expect(
    tests.map(({ failures }) => failures[0] && [failures[0].line, failures[0].message.split(',').slice(0, -1).join()]),
  ).toEqual([
    [2, 'NaN is not JSON. Write {"$":"number","v":"NaN"}'],
    [2, '-Infinity is not JSON. Write {"$":"number","v":"-Infinity"}'],
    [2, 'undefined is not JSON. Write {"$":"undefined"}'],
    undefined,
  ]);
});
