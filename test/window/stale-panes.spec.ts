import { writeFiles } from '../game-host/faulty-game.ts';
import { expect, test } from './debugger.ts';
import { workshop } from './workshop-game.ts';

const WAIT = { type: 'Wait' };

test('Play stops at a script’s failed step, and when a dialog opens', async ({ vera, page }) => {
  await vera.open(workshop(vera.folder, [WAIT, { type: 'Trip' }, ...Array(200).fill(WAIT)]));
  await vera.press('Space');
  await expect(vera.pane('Send')).toContainText('failed at step 2');
  await expect(vera.button('Play')).toBeVisible();
  await vera.expectStep(2, 2);
  await vera.press('Space');
  await expect(vera.pane('Send')).not.toContainText('failed');
  await vera.press('?');
  await expect(page.getByText('Pause', { exact: true })).toBeHidden();
  await expect(vera.dialog()).toBeVisible();
});

test('a breakpoint is refused or works, and what is said of it goes when it stops being true', async ({ vera }) => {
  const old = { watches: ['fuel'], breakpoints: [{ path: 'hp <' }] };
  writeFiles(vera.folder, {
    '.home/settings.json': JSON.stringify({ preferences: { 'probes workshop': JSON.stringify(old) } }),
  });
  await vera.open(workshop(vera.folder));
  const [list, bar] = [vera.group('Breakpoints'), vera.pane('Send')];
  await expect(vera.group('Watches')).toContainText(/fuel\s*3/);
  await expect(list.getByRole('alert')).toContainText('with a number');
  await vera.add('Add a breakpoint', 'hp == maxHP');
  await expect(list.getByRole('alert').last()).toContainText('neither a number nor a path');
  await vera.add('Add a breakpoint', 'hp == maxHp');
  await expect(vera.button('Remove the breakpoint hp == maxHp')).toBeVisible();
  await vera.add('Add a breakpoint', 'type:Keep');
  await expect(list).toContainText('No type here is "Keep"');
  await vera.expectAccessible();
  for (const command of [{ type: 'Hurt', by: 2 }, { type: 'Hurt', by: -2 }, WAIT]) await vera.send(command);
  await expect(list).not.toContainText('No type here');

  await vera.press('Home', 'b');
  await expect(vera.selected()).toContainText(/Hp.Add\s+by 2/);
  await expect(bar).toContainText('Stopped at the breakpoint hp == maxHp');
  await vera.press('ArrowRight');
  await expect(bar).not.toContainText('Stopped');
  await vera.press('b');
  await expect(bar).toContainText('Stopped at the breakpoint type:Keep');
  await vera.button('Remove the breakpoint type:Keep').click();
  await expect(bar).not.toContainText('Stopped');
  await vera.press('Home', 'Shift+B');
  await expect(bar).toContainText('No breakpoint is hit before');
  await vera.press('End');
  await expect(bar).not.toContainText('No breakpoint');
});

test('two tabs share their watches and breakpoints, and a cut list says so', async ({ vera, page, context }) => {
  const { url } = await vera.open(workshop(vera.folder));
  const other = await context.newPage();
  await other.goto(url);
  const add = (label: string, text: string) =>
    other.getByRole('textbox', { name: label }).pressSequentially(`${text}\n`);
  await add('Add a breakpoint', 'fuel');
  await vera.add('Add a watch', 'hp');
  await add('Add a watch', 'pegs[*]');
  await expect(other.getByRole('group', { name: 'Watches' })).toContainText(/hp\s*5/);
  await expect(vera.group('Breakpoints')).toContainText('fuel');
  await vera.button('Stop watching hp').click();
  await expect(other.getByRole('group', { name: 'Watches' })).not.toContainText('hp');
  await other.close();

  await page.reload();
  await vera.button('52 more of pegs[*]…').click();
  await expect(vera.group('Watches')).toContainText('pegs[59]');
  await vera.pane('Game').getByRole('button', { name: '6 more…' }).click();
  await expect(vera.pane('Game')).toContainText('peg29');
});

test('the Rule tab tells a reaction that failed from a silent one, and from none', async ({ vera }) => {
  await vera.open(workshop(vera.folder));
  await vera.send({ type: 'Hurt', by: 1 });
  await vera.goTo('#1');
  await vera.tab('Rule');
  await expect(vera.group('Reactions')).toContainText('No reaction listens to Burn');
  await vera.press('ArrowLeft');
  await vera.group('Called, but returned nothing').getByRole('button', { name: 'watch' }).click();
  await vera.tab('State');
  await expect(vera.group('At effect #0')).toContainText(/fuel\s*3/);

  await vera.send({ type: 'Trip' });
  await vera.tab('Rule');
  await expect(vera.group('Called, and failed').getByRole('button')).toHaveText([/fall/]);
  await expect(vera.group('Called, but returned nothing').getByRole('button')).toHaveText([/shrug/]);
  await expect(vera.pane('Inspector')).toContainText(/It failed:.*ouch/);
});

test('new steps and lines move a list only while it is at its end', async ({ vera, page }) => {
  await vera.open(workshop(vera.folder, Array(250).fill(WAIT)));
  await vera.act('Send the rest of the script');
  const row = (step: number) => vera.button(new RegExp(`^Step ${step}:`));
  const list = vera.group('List of steps');
  await expect(row(250)).toBeInViewport();
  await vera.button('Wait 1').click();
  await expect(row(251)).toBeInViewport();
  await list.hover();
  await page.mouse.wheel(0, -100_000);
  await expect(row(1)).toBeInViewport();
  await vera.press(...'aaaaa');
  const timeline = page.getByRole('slider', { name: 'Cursor' });
  await expect(timeline).toHaveAttribute('data-from', '0');
  await vera.button('Wait 1').click();
  await vera.tab('Console');
  await vera.send({ type: 'Say' });
  const lines = page.getByText(/^line \d+$/);
  await expect(lines.nth(29)).toBeInViewport();
  await lines.nth(29).hover();
  await page.mouse.wheel(0, -100_000);
  await expect(lines.first()).toBeInViewport();
  await vera.send({ type: 'Say' });
  await vera.expectStep(254, 254);
  await expect(lines).toHaveCount(60);
  await expect(lines.first()).toBeInViewport();
  await expect(row(1)).toBeInViewport();
  await expect(timeline).toHaveAttribute('data-from', '0');

  await vera.press('End');
  await expect(row(254)).toBeInViewport();
  await vera.button('Wait 1').click();
  await expect(row(255)).toBeInViewport();
});
