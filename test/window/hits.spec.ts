import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { writeFiles } from '../game-host/faulty-game.ts';
import { ARENA, attack } from '../stepping/arena.ts';
import { playArena } from './arena.ts';
import { CLI, expect, test } from './debugger.ts';

const hitsIn = (vera) => vera.group(/^Each time line/);
const rowsIn = (vera) => hitsIn(vera).getByRole('button', { name: /^step/ });

test('a line’s count opens each time that it ran, with an expression’s value, in the branch on show', async ({
  vera,
  page,
}) => {
  await playArena(vera, [attack(2), attack(7), attack(2), attack(1)]);
  await vera.goTo('#0');
  await expect(vera.countOf('@result')).toHaveText('3×');
  await expect(vera.countOf('@double')).toHaveText('never');
  await vera.countOf('@result').click();
  await expect(vera.pane('Timeline')).toContainText('combat.ts:19');
  await expect.poll(vera.hitMarks).toBe(3);

  const expression = page.getByRole('textbox', { name: 'Expression' });
  await expression.pressSequentially('foe.hp = 0\n');
  await expect(hitsIn(vera).getByRole('alert')).toContainText('may only read');
  await expression.clear();
  await expression.pressSequentially('foe.hp - amount\n');
  await expect(rowsIn(vera)).toHaveText([/step 1 .* 496$/, /step 3 .* 488$/, /step 4 .* -4$/]);
  await vera.expectAccessible();
  await rowsIn(vera).last().click();
  await vera.expectStep(4, 4);
  await vera.expectLine(/@result.*returned 7/s);

  await vera.goTo('1');
  await vera.send(attack(1));
  await vera.goTo('#0');
  await expect(rowsIn(vera)).toHaveText([/step 1 .* 496$/, /step 2 .* -4$/]);
  await expect(vera.countOf('@result')).toHaveText('2×');
});

test('a line is a breakpoint with a condition, and stays on its statement through an edit', async ({ vera, page }) => {
  await playArena(vera, [attack(2), attack(2), attack(1), attack(2)]);
  await vera.goTo('#0');
  await vera.countOf('@result').click();
  const condition = page.getByRole('textbox', { name: 'Condition' });
  await condition.pressSequentially('amount >\n');
  await expect(hitsIn(vera).getByRole('alert')).toContainText('cannot be read');
  await condition.pressSequentially(' foe.hp\n');
  await expect(vera.button('Breakpoint on line 19')).toHaveAttribute('aria-pressed', 'true');
  await vera.press('Home', 'b');
  await vera.expectStep(3, 4);
  await vera.expectLine(/@result.*returned 7/s);

  writeFiles(vera.folder, { 'combat.ts': `// Two lines\n// more.\n${ARENA['combat.ts']}` });
  await expect(vera.group('Breakpoints')).toContainText('combat.ts:21 if amount > foe.hp');
  await vera.press('End', 'Shift+B');
  await vera.expectStep(3, 4);
  await vera.expectLine('@result');
  await vera.button('Breakpoint on line 21').click();
  await expect(vera.group('Breakpoints')).not.toContainText('combat.ts');
});

test('the first hits of a long replay show while it goes on, and it can be cancelled', async ({ vera }) => {
  const [game, trace, script] = ['game.ts', 'run.vera.jsonl', 'script.json'].map((name) => join(vera.folder, name));
  writeFiles(vera.folder, { ...ARENA, 'script.json': JSON.stringify(Array(5000).fill(attack(7))) });
  execFileSync(process.execPath, [CLI, 'run', game, '--commands', script, '--out', trace]);
  // With this pause in each step, the replay would outlast the test.
  const pause = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);';
  writeFiles(vera.folder, { 'game.ts': ARENA['game.ts'].replace('const foe: Foe', `${pause}\nconst foe: Foe`) });
  await vera.open([trace, '--game', game]);
  await vera.countOf('@reject').click();
  await expect(hitsIn(vera)).toContainText(/Ran \d+ times so far/);
  await hitsIn(vera).getByRole('button', { name: 'Cancel' }).click();
  await expect(hitsIn(vera)).toContainText(/Cancelled after\s+\d+ of 5,000 steps/);
  await rowsIn(vera).nth(1).click();
  await vera.expectStep(2, 5000);
  await hitsIn(vera).getByRole('button', { name: 'Go on' }).click();
  await expect(hitsIn(vera)).toContainText('Replaying');
});

test('the list of hits opens at the cursor, and follows it', async ({ vera }) => {
  await playArena(vera, Array(300).fill(attack(7)));
  const row = (step: number) => hitsIn(vera).getByRole('button', { name: `step ${step} ·` });
  await vera.goTo('200');
  await vera.countOf('@reject').click();
  await expect(row(200)).toBeInViewport();
  await vera.goTo('40');
  await expect(row(40)).toBeInViewport();
});

test('the marked line and its variables stay on their statement through an edit and a forced roll', async ({
  vera,
}) => {
  const combat = ARENA['combat.ts'].replace('rng.int(this.sides,', 'rng.int(1,');
  await playArena(vera, [attack(2)], { 'combat.ts': combat });
  await vera.line('@amount').locator('code').click();
  await vera.press('i');
  await vera.line('@result').locator('code').click();
  await vera.expectLine('@result');
  writeFiles(vera.folder, {
    'combat.ts': combat.replace('  let amount', '  level += 10;\n  level -= 10;\n  let amount'),
  });
  await expect(vera.line('level += 10')).toHaveCount(1);
  await vera.expectLine('@result');
  await expect(vera.group('Variables')).toContainText('before line 21');

  await vera.group('Rolls in this step').getByRole('button').click();
  await vera.answer('4');
  await expect(vera.group('Rolls in this step')).toContainText('forced');
  await vera.expectLine(/@result.*returned 4/s);
});

test('a breakpoint is not shown in another file of the same name', async ({ vera }) => {
  const game = ARENA['game.ts'].replace("'doubler'", "'./lib/combat.ts'");
  const twin = `${'\n'.repeat(17)}export function twice(n) {\n  return n * 2; // @twin\n}`;
  await playArena(vera, [attack(2)], { 'game.ts': game, 'lib/combat.ts': twin });
  await vera.add('Add a breakpoint', 'combat.ts:19');
  await expect(vera.button('Remove the breakpoint combat.ts:19')).toBeVisible();
  await vera.press('Home', 'b');
  await vera.expectLine('@result');
  await vera.press('i');
  await vera.expectLine('@twin');
  await expect(vera.button('Breakpoint on line 19')).toHaveAttribute('aria-pressed', 'false');
  await vera.button('Breakpoint on line 19').click();
  await expect(vera.group('Breakpoints').getByRole('button', { name: /^Remove/ })).toHaveCount(2);
});

async function addBreakpoint(vera, text: string) {
  await vera.add('Add a breakpoint', text);
  await expect(vera.button(`Remove the breakpoint ${text}`)).toBeVisible();
}

const editCombat = (vera, edit: (text: string) => string) =>
  writeFiles(vera.folder, { 'combat.ts': edit(ARENA['combat.ts']) });

test('a breakpoint whose statement is gone says so and does not stop, until the statement is back', async ({
  vera,
}) => {
  await playArena(vera, [attack(2)]);
  await addBreakpoint(vera, 'combat.ts:15');
  await vera.press('Home', 'b');
  await vera.expectLine('@wards');
  const rewritten = (text: string) => text.replace(/ {2}for \(const ward.*/, '  amount -= 3; // @flat\n  amount += 0;');
  editCombat(vera, rewritten);
  await expect(vera.group('Breakpoints')).toContainText(/It does not stop.*for \(const ward/);
  await vera.expectAccessible();
  await vera.press('Home', 'b');
  await expect(vera.page.getByText(/^No breakpoint/)).toBeVisible();

  editCombat(vera, (text) => `\n${text}`);
  await expect(vera.button('Remove the breakpoint combat.ts:16')).toBeVisible();
  editCombat(vera, (text) => `\n${rewritten(text)}`);
  await vera.button('Stop at what is on that line now').click();
  await vera.press('Home', 'b');
  await vera.expectLine('@flat');
});

test('a breakpoint may move to the line that another leaves', async ({ vera }) => {
  await playArena(vera, [attack(2)]);
  for (const line of [11, 12]) await addBreakpoint(vera, `combat.ts:${line}`);
  await vera.press('Home', 'b');
  await expect(vera.page.getByText(/^Stopped at the breakpoint/)).toBeVisible();
  editCombat(vera, (text) => `\n${text}`);
  await expect(vera.group('Breakpoints').getByText(/^combat/)).toHaveText(['combat.ts:12', 'combat.ts:13']);
});

test('Code stays on a breakpoint’s stop through reloads that renumber the effects', async ({ vera }) => {
  await playArena(vera, [attack(2), attack(1)]);
  await addBreakpoint(vera, 'game.ts:71');
  await vera.press('Home', 'b');
  await vera.expectLine('@splice');
  const more = ARENA['game.ts']
    .replace('      return { effects };', "      effects.unshift({ type: 'Hero.Earn' });\n      return { effects };")
    .replace('      foes[1].hp += 1;', '      foes[1].hp += 2; // @more\n      foes[1].hp += 1;');
  writeFiles(vera.folder, { 'game.ts': more });
  await expect(vera.line('@more')).toHaveCount(1);
  await vera.expectLine('@splice');
  await vera.line('@tag').locator('code').click();
  writeFiles(vera.folder, { 'game.ts': more.replace('@more', '@again\n') });
  await expect(vera.line('@again')).toHaveCount(1);
  await vera.expectLine('@tag');
});

test('Code stays on a derive through a reload, and has a way back once the derive is gone', async ({ vera }) => {
  await playArena(vera, [attack(2), attack(2)]);
  await vera
    .line('@danger')
    .getByRole('button', { name: /derived.threat/ })
    .click();
  await vera.expectLine('@threat');
  writeFiles(vera.folder, { 'game.ts': `\n${ARENA['game.ts'].replace('foe.hp, 0)', 'foe.hp, 1000)')}` });
  await vera.expectLine(/foe.hp, 1000.*@threat.*1495/s);
  writeFiles(vera.folder, { 'game.ts': ARENA['game.ts'].replaceAll('threat', 'menace') });
  await vera.button('Back to the selection').click();
  await expect(vera.line('derived.menace')).toHaveCount(1);
});

test('a selected reaction stays selected through a reload', async ({ vera }) => {
  await playArena(vera, [attack(1)]);
  await vera.pane('Source tree').getByText('slay').click();
  await expect(vera.selected('Source tree')).toContainText('slay');
  writeFiles(vera.folder, { 'game.ts': ARENA['game.ts'].replace('slay:', 'first: () => [],\nslay: /* @moved */') });
  await expect(vera.line('@moved')).toHaveCount(1);
  await expect(vera.selected('Source tree')).toContainText('slay');
  await expect(vera.pane('Code').getByRole('heading', { level: 3 }).first()).toContainText('slay');
});
