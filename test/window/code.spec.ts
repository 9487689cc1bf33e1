import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { receiveEach } from '../../src/values/messages.ts';
import { writeFiles } from '../game-host/faulty-game.ts';
import { ARENA, attack } from '../stepping/arena.ts';
import { playArena } from './arena.ts';
import { CLI, expect, test } from './debugger.ts';

test('a rule is stepped through its helpers, and a loop is read pass by pass', async ({ vera }) => {
  await playArena(vera, [attack(2)]);
  await vera.expectLine('@find');
  for (const mark of ['@reject', '@level', '@amount']) {
    await vera.button('Over').click();
    await vera.expectLine(mark);
  }
  await expect(vera.line('@amount')).toContainText('amount 8');
  await vera.button('Into').click();
  await vera.expectLine(/@base.*amount 7/s);
  await expect(vera.group('Calls').getByRole('button')).toContainText(['damageTo', 'rule Attack']);
  await expect(vera.line('@double')).toHaveAttribute('data-status', 'skipped');
  await expect(vera.line('@result')).toHaveAttribute('data-status', 'ran');

  await expect(vera.line('@wards')).toContainText(/pass\s+1 of 2.*amount 7 → 6/s);
  await vera.button('Next pass').click();
  await vera.expectLine(/pass\s+2 of 2.*foes\[1\].wards\[1\].*amount 6 → 4/s);
  await expect(vera.group('Variables')).toContainText(/amount\s*6/);
  await vera.group('Variables').getByRole('button', { name: 'foe', exact: true }).click();
  await expect(vera.group('Variables')).toContainText(/hp\s*500/);
  await vera.expectAccessible();
  await vera.press('p');
  await vera.expectLine('pass 1 of 2');

  // The library's `twice` is stepped over.
  await vera.press('u');
  await vera.expectLine('@danger');
});

test('a rejected rule, a silent reaction and an apply handler have lines too', async ({ vera }) => {
  await playArena(vera, [attack(2), attack(7)]);
  await expect(vera.line('@reject')).toContainText('returned { rejected: "nobody" }');
  await expect(vera.line('@level')).toHaveAttribute('data-status', 'skipped');
  await vera.goTo('#0');
  await vera.expectLine(/@hurt.*made #0/s);
  await vera.button('Applied by ›').click();
  await expect(vera.line('@hp')).toContainText('foes[1].hp 500 → 492');
  await vera.tab('Rule');
  await vera.group('Called, but returned nothing').getByRole('button', { name: 'slay' }).click();
  await expect(vera.pane('Code').getByRole('heading', { level: 3 }).first()).toContainText('reaction slay');
  await expect(vera.line('@die')).toHaveAttribute('data-status', 'skipped');
});

test('a value leads to its Why, and Why to the lines that wrote it and made its effect', async ({ vera }) => {
  await playArena(vera, [attack(2), attack(1)]);
  await vera.line('@danger').getByRole('button', { name: 'danger 495 derived.threat' }).click();
  await vera.expectLine('@threat');
  await vera.group('What threat read').getByRole('button', { name: 'foes[1].hp 492' }).click();
  await vera.expectStep(1, 2);
  await vera.button('The line that wrote the value').click();
  await vera.expectLine(/@hp.*500 → 492/s);
  await vera.button('The line that made Foe.Hurt').click();
  await vera.expectLine('@hurt');
});

test('a failed step opens on the line that threw, and its stack leads to the callers', async ({ vera }) => {
  await playArena(vera, [{ type: 'Look' }]);
  await vera.expectLine(/@hurt.*threw TypeError/s);
  await expect(vera.group('Variables')).toContainText(/foe\s*undefined/);
  const stack = vera.pane('Source tree').getByRole('list', { name: 'Stack' });
  await expect(stack.getByRole('listitem')).toContainText([/hurt\s+combat.ts:21/, /Look\s+game.ts/]);
  await stack.getByRole('button').last().click();
  await vera.expectLine('@look');
  await expect(vera.line('const ghost')).toContainText('foes[9]');
  await vera.expectAccessible();
});

test('a stack that overflowed names its function once', async ({ vera }) => {
  const game = ARENA['game.ts'].replace('    Pet:', 'Dive: function dive() {\nreturn dive(); // @dive\n},\nPet:');
  await playArena(vera, [{ type: 'Dive' }], { 'game.ts': game });
  await expect(vera.pane('Source tree').getByRole('listitem').filter({ hasText: 'game.ts:46' })).toHaveText([
    /dive.*calls itself/s,
  ]);
  await vera.expectLine('threw RangeError');
});

test('a huge call is cut, and one that hung shows no early pass as its last', async ({ vera }) => {
  const game = ARENA['game.ts'].replace('    Pet:', 'Spin() {\nfor (let n = 0; ; ) n++; // @spin\n},\nPet:');
  await playArena(vera, [{ type: 'Count' }], { 'game.ts': game }, ['--timeout', '3']);
  await expect(vera.pane('Code')).toContainText('first 10,000 lines');
  await expect(vera.line('@loop')).toContainText('pass 1 of 500,000');
  await expect(vera.line('@never')).toHaveAttribute('data-status', 'skipped');
  await expect(vera.line('@counted')).toHaveAttribute('data-status', 'ran');

  await vera.send({ type: 'Spin' });
  await vera.expectLine(/@spin\s*it hung, and was stopped here\s*$/);
  await expect(vera.group('Variables')).toContainText(/n\s*\d{6}/);
});

test('a step that today’s code runs differently has no lines, until the code is put back', async ({ vera }) => {
  const [game, trace, script] = ['game.ts', 'run.vera.jsonl', 'script.json'].map((name) => join(vera.folder, name));
  writeFiles(vera.folder, { ...ARENA, 'script.json': JSON.stringify([attack(7), attack(2)]) });
  execFileSync(process.execPath, [CLI, 'run', game, '--commands', script, '--out', trace]);
  writeFiles(vera.folder, { 'combat.ts': ARENA['combat.ts'].replace('bonus = 1', 'bonus = 2') });
  await vera.open([trace, '--game', game]);
  await expect(vera.pane('Code')).toContainText('The code has changed since this ran');
  await expect(vera.markedLine()).toBeHidden();
  await vera.press('ArrowUp');
  await expect(vera.line('@reject')).toContainText('returned');
  await expect(vera.countOf('@reject')).toHaveText('1+');
  await vera.press('ArrowDown');
  await expect(vera.markedLine()).toBeHidden();

  writeFiles(vera.folder, { 'combat.ts': ARENA['combat.ts'] });
  await expect(vera.line('@amount')).toContainText('amount 8');
  await expect(vera.countOf('@reject')).toHaveText('2×');
});

test('no lines are asked for while Code is out of sight', async ({ vera, page }) => {
  const asked: string[] = [];
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => receiveEach(`${payload}`, (line) => asked.push(JSON.parse(line).m))),
  );
  const aboutCode = () => asked.filter((name) => ['lines', 'lineCounts', 'variables', 'codeFile'].includes(name));
  writeFiles(vera.folder, ARENA);
  await vera.open([join(vera.folder, 'game.ts')]);
  await vera.press('7');
  for (const id of [2, 2, 1]) await vera.send(attack(id));
  await vera.expectStep(3, 3);
  expect(aboutCode()).toEqual([]);
  await vera.press('7');
  await vera.expectLine('@find');
  expect(aboutCode()).toContain('lines');
});
