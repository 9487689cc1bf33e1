import { expect, test } from 'vitest';
import { add, agentIn, COUNTER } from './project.ts';

const QUICK = { runs: 4, search: 0 };

test('a fault becomes the branch, and the check is clean after its fix', async () => {
  const { ask, edit, refusal } = await agentIn('starter');
  edit('game.ts', 'Math.min(POTION_HP, MAX_HP - state.hero.hp)', 'POTION_HP');
  edit('game.ts', 'hero.gold += amount', 'hero.gold += amount.toFixed.value.x');
  const found = await ask('check', { game: 'game.ts', ...QUICK });
  expect(found).toMatch(/1 of 1 scenario failed[^]*2 faults[^]*Now on branch 1 "fault 1"[^]*GAME_THREW[^]*amount = \d/);
  expect(found).toMatch(/Fault 2\. INVARIANT/);
  expect(await ask('check', { fault: 2 })).toMatch(/1 command\n +Drink\n[^]*hero.hp 20 → 28/);
  expect(await ask('why', { path: 'hero.hp' })).toContain('Hero.Heal  hero.hp 20 → 28 (undone)');
  expect(await refusal('check', { fault: 3 })).toContain('found 2 faults');

  edit('game.ts', 'amount = POTION_HP', 'amount = Math.min(POTION_HP, MAX_HP - state.hero.hp)');
  edit('game.ts', 'amount.toFixed.value.x', 'amount');
  expect(await refusal('check', { fault: 1 })).toMatch(/No step fails now[^]*changed since the last check/);
  expect(await ask('check', QUICK)).toContain('1 scenario passed.\nNo faults, and nothing unwired.');
  expect(await ask('check', { unreached: true })).toMatch(/no play reached:\n +game.ts:\d+/);
  edit('game.ts', 'export default', 'export default;');
  expect(await refusal('check', QUICK)).toMatch(/SYNTAX[^]*Nothing was done/);
});

test('a failure comes with the code behind it: the handler that broke an invariant, the reaction that did nothing', async () => {
  const { ask, call, edit, write } = await agentIn('cards');
  edit('combat.ts', "keywords.has('haste')", "keywords.has('guard')");
  expect(await ask('test', { filter: 'haste' })).toMatch(/\nreaction hasten [^]*read cards\[2\].keywords.guard false/);

  // The invariant is broken in the middle of a long step.
  const game = COUNTER['game.ts']
    .replace('Roll:', "Many: () => ({ effects: [...Array(40).keys()].map((by) => ({ type: 'Sum.Add', by })) }),\nRoll:")
    .replace('derives:', 'invariants: { small: (state) => state.total < 400 },\nderives:');
  for (const [name, text] of Object.entries({ ...COUNTER, 'game.ts': game })) write(name, text);
  await ask('open', { path: 'game.ts' });
  const { text } = await call('send', { command: { type: 'Many' } });
  expect(text).toMatch(/rule Many\n +└─ #28 Sum.Add[^]*only the way to #28, of 40[^]*wrote total 378 → 406/);
});

test('a check that outlasts its call goes on, but is not taken for one of newer code', async () => {
  const { ask, edit } = await agentIn('starter');
  expect(await ask('check', { game: 'game.ts', ...QUICK, wait: 0 })).toContain('has not ended');
  expect(await ask('state', { path: 'turn' })).toBe('1');
  expect(await ask('check', QUICK)).toContain('No faults');
  await ask('check', { ...QUICK, wait: 0 });
  edit('game.ts', 'Math.min(POTION_HP, MAX_HP - state.hero.hp)', 'POTION_HP');
  expect(await ask('check', QUICK)).toContain('hpInRange was broken');
});

test('finds a play on from the branch, and shows the step that gets there', async () => {
  const { ask, refusal } = await agentIn(COUNTER);
  expect(await ask('find', { game: 'game.ts', condition: 'total >= 4' })).toMatch(
    /Now on branch 1 [^]*total \d → [45]\n#\d was made by rule Add, through:\n {2}game.ts:10 /,
  );
  await ask('send', { command: add(100), quiet: true });
  expect(await ask('find', { condition: 'total > 100' })).toContain('holds there already');
  await ask('find', { condition: 'total = 3', after: 0 });
  expect(await ask('state', { path: 'total' })).toBe('3');
  expect(await ask('find', { condition: 'worth.ts:1' })).toContain('with 1 command');
  await ask('find', { condition: 'total = 1', seed: 9 });
  expect(await ask('show')).toMatch(/^counter, seed 9; .* 1 step\./);
  expect(await refusal('find', { condition: 'worth.ts:9' })).toContain('No statement');
});
