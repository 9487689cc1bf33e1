import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History } from '../../src/history/history.ts';
import * as queries from '../../src/queries/index.ts';
import { vera } from '../cli/vera.ts';
import { HEADER } from '../history/scripted.ts';

const START = {
  player: { hp: 3, maxHp: 3, name: 'Ada', alive: true },
  foes: [
    { hp: 2, maxHp: 2 },
    { hp: 1, maxHp: 2 },
  ],
  mood: 'calm',
  turn: 0,
  pet: null,
};
const PLACES = [
  ['player', 'hp'],
  ['player', 'maxHp'],
  ['foes', 0, 'hp'],
  ['foes', 1, 'hp'],
  ['foes', 1, 'maxHp'],
];

/** A step for each list of writes, and beside it a copy of the state before and after each effect. */
function play(steps: { writes: [path: (string | number)[], value: unknown][]; fails?: boolean }[]) {
  const history = new History({ ...HEADER, state: START });
  const moments = [];
  let kept = START;
  for (const [turn, { writes, fails }] of steps.entries()) {
    let state = kept;
    const effects = writes.map(([path, after]) => {
      const was = state;
      state = structuredClone(state);
      const parent = path.slice(0, -1).reduce((value, key) => value[key], state);
      const before = parent[path.at(-1)];
      parent[path.at(-1)] = after;
      const type = `${path[0]}.Set`;
      moments.push({ was, now: state, turn, type });
      const changes = before === after ? [] : [{ op: 'set' as const, path, before, after }];
      return { effect: { type, amount: after }, call: 0, changes };
    });
    const error = fails ? { code: 'GAME_THREW', message: 'no', chain: [] } : undefined;
    history.append({ turn, rng: 0, command: { type: 'Go' }, calls: [{ kind: 'rule', name: 'Go' }], effects, error });
    if (!fails) kept = state;
  }
  return { history, moments };
}

async function hits(history: History, breakpoints: string[], direction: 1 | -1 = 1): Promise<number[]> {
  const found = [];
  let at = { step: direction > 0 ? 0 : history.stepCount };
  for (let hit; (hit = await queries.nextBreak(history, at, direction, breakpoints)); at = hit.cursor)
    found.push(hit.cursor.effect);
  return direction > 0 ? found : found.reverse();
}

const moved = ({ was, now }, read) => JSON.stringify(read(was)) !== JSON.stringify(read(now));
const hp = ({ player }) => player.hp;
const ORACLES = {
  'player.hp == player.maxHp': (at) => moved(at, ({ player }) => player) && hp(at.now) === at.now.player.maxHp,
  'changed:player.hp>=player.maxHp': (at) => moved(at, hp) && hp(at.now) >= at.now.player.maxHp,
  'player.hp < 2 turn>3': (at) => moved(at, hp) && hp(at.now) < 2 && at.turn > 3,
  'turn>3 player.hp<2': (at) => moved(at, hp) && hp(at.now) < 2 && at.turn > 3,
  'player.hp < 2 foes[0].hp != 0': (at) =>
    moved(at, (state) => [hp(state), state.foes[0].hp]) && hp(at.now) < 2 && at.now.foes[0].hp !== 0,
  'type:foes.Set player.hp < 2': (at) => at.type === 'foes.Set' && hp(at.now) < 2,
  '-player.hp<2': (at) => moved(at, hp) && hp(at.now) >= 2,
  'foes[*].hp == foes[*].maxHp': (at) =>
    at.now.foes.some((foe, i) => moved(at, ({ foes }) => foes[i]) && foe.hp === foe.maxHp),
  'foes[*].hp > player.hp': (at) =>
    at.now.foes.some((foe, i) => moved(at, (state) => [state.foes[i].hp, hp(state)]) && foe.hp > hp(at.now)),
};

test('conditions hit where a copy of each state says so, forwards, backwards and as filters', async () => {
  const write = fc.tuple(fc.constantFrom(...PLACES), fc.nat(3));
  const step = fc.record({ writes: fc.array(write, { minLength: 1, maxLength: 3 }), fails: fc.nat(5).map((n) => !n) });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 30 }), async (steps) => {
      const { history, moments } = play(steps);
      for (const [text, oracle] of Object.entries(ORACLES)) {
        const expected = moments.flatMap((moment, id) => (oracle(moment) ? [id] : []));
        queries.checkBreakpoint(history, text);
        expect(await hits(history, [text]), text).toEqual(expected);
        expect(await hits(history, [text], -1), text).toEqual(expected);
        expect(
          steps.flatMap((_, i) => queries.matchesIn(history, i + 1, text)),
          text,
        ).toEqual(expected);
      }
    }),
    { seed: 13, numRuns: 40 },
  );
});

const { history } = play([
  { writes: [[['player', 'hp'], 1]] },
  {
    writes: [
      [['mood'], 'turn'],
      [['turn'], 1],
    ],
  },
  { writes: [[['player'], { ...START.player }]] },
  { writes: [[['mood'], 'player']] },
]);

test.each([
  ['player.hp <', 'with a number'],
  ['player.hp < maxHp', 'path from the top of the state'],
  ['player.hp == maxHp', 'neither a number nor a path'],
  ['player.hp == player.maxHP', 'Did you mean "player.maxHp"'],
  ['player.hp < 1,000', 'one number and no comma'],
  ['player.hpp < 2', 'Did you mean "player.hp"'],
  ['player.hp.max', 'player.hp is 3'],
  ['foes.hp < 2', 'is a list'],
  ['player < 2', 'player is not a number'],
  ['player.name > 2', 'player.name is not a number'],
  ['player = 2', 'holds other values'],
  ['player.alive = yes', 'true or false'],
  ['!player.alive', 'player.alive == false'],
  ['player.hp < 2 && turn > 3', 'only a space'],
  ['player.hp < 2 or turn > 3', 'two breakpoints'],
  ['player.hp < player.maxHp/2', 'no arithmetic'],
  ['player.hp < player.maxHp -1', 'no arithmetic'],
  ['amount > player.hp', 'field of an effect'],
  ['player.hp < foes[*].hp', 'Swap the two sides'],
])('%s is refused with its remedy', (text, remedy) => {
  expect(() => queries.checkBreakpoint(history, text)).toThrow(remedy);
});

test.each(['pet.hp < 2', 'foes[7].hp', 'player.shield > 0', 'changed:player.hpp<2', 'type:Later'])(
  '%s may come true later, and is accepted with a note',
  (text) => expect(queries.checkBreakpoint(history, text)).toBeTypeOf('string'),
);

test.each([
  [
    ['player.hp <', 'amount > player.hp', 'mood'],
    [1, 4],
  ],
  [['player.hp == player.maxHp'], [3]],
  [['mood = turn'], [1]],
  [['mood = player'], [4]],
  [['turn = 1'], [2]],
  [['turn:1'], [1, 2]],
])('%j stop at %j', async (breakpoints, expected) => {
  expect(await hits(history, breakpoints)).toEqual(expected);
});

test('a filter is about the payload from when an effect has its field, and a breakpoint stays about the state', async () => {
  const growing = play([{ writes: [[['mood'], 'cross']] }]).history;
  expect(queries.steps(growing, 0, 9, 'mood=cross').rows.map(({ step }) => step)).toEqual([1]);
  growing.append({
    turn: 1,
    rng: 0,
    calls: [],
    effects: [{ effect: { type: 'Say', mood: 'cross' }, call: null, changes: [] }],
  });
  expect(queries.steps(growing, 0, 9, 'mood=cross').rows.map(({ step }) => step)).toEqual([2]);
  expect(await hits(growing, ['mood=cross'])).toEqual([0]);
});

test('the command line takes the same conditions', async () => {
  const show = (filter) =>
    vera(['show', '-', '--json', '--filter', filter], { input: [...history.lines()].join('\n') });
  const [full, low, wrong] = await Promise.all(
    ['player.hp == player.maxHp', 'player.hp < 4 turn>1', 'player.hp < maxHp'].map(show),
  );
  expect([JSON.parse(full.stdout).id, JSON.parse(low.stdout).id]).toEqual([3, 3]);
  expect([wrong.code, wrong.stderr]).toEqual([2, expect.stringContaining('has no maxHp')]);
});
