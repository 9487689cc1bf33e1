import { writeFiles } from '../game-host/faulty-game.ts';
import { expect, test } from './debugger.ts';
import { workshop } from './workshop-game.ts';

test('the form sends what is on screen, or says why it cannot', async ({ vera, page }) => {
  await vera.open(workshop(vera.folder));
  const { keyboard } = page;
  const field = (name: string) => vera.dialog().getByLabel(new RegExp(`^${name}`));
  const retype = async (name: string, text: string) => {
    await field(name).selectText();
    await keyboard.press('Backspace');
    await keyboard.type(text);
  };
  const expectSent = async (step: number, command: object) => {
    await vera.expectStep(step, step);
    await expect(vera.dialog()).toBeHidden();
    await expect(vera.pane('Source tree')).toContainText(`step ${step}`);
    await vera.press('e');
    expect(JSON.parse(await field('JSON').inputValue())).toEqual({ type: 'Order', ...command });
  };

  await vera.button('Other…').click();
  await keyboard.press('Tab');
  await keyboard.type('-1');
  await expect(field('count')).toHaveValue('1');
  await retype('tags', '[red');
  await retype('owner', 'Ada');
  await retype('note', 'hi');
  await keyboard.press('Enter');
  await expect(field('tags')).toHaveAccessibleDescription(/JSON/);
  await expect(field('owner')).toHaveAccessibleDescription(/double quotes, as in "Ada"/);
  await expect(vera.dialog().getByRole('alert')).toContainText('Nothing was sent');
  await vera.expectAccessible();
  await page.mouse.click(5, 5);
  await keyboard.press('ControlOrMeta+k');
  await expect(field('tags')).toHaveValue('[red');
  await retype('note', '');
  await retype('owner', '"Ada"');
  await retype('tags', '["red"]');
  await keyboard.press('ControlOrMeta+Enter');
  const order = { count: 1, tags: ['red'], owner: 'Ada' };
  await expectSent(1, { ...order, dx: -1 });

  await retype('dx', '.5');
  await keyboard.press('ArrowUp');
  await expect(field('dx')).toHaveValue('1.5');
  await retype('dx', '.5');
  await keyboard.press('Enter');
  await expect(vera.dialog()).toBeHidden();
  await expect(vera.selected('Steps')).toContainText('0.5');
  await expectSent(1, { ...order, dx: 0.5 });
  await retype('JSON', '{ "type": "Order", "dx": -2.50 }');
  await expect(field('JSON')).toHaveValue('{ "type": "Order", "dx": -2.50 }');
  await expect(field('dx')).toHaveValue('-2.5');
  await keyboard.press('Escape');

  await vera.press('g');
  await keyboard.type('0,1\n');
  await expect(vera.dialog().getByRole('alert')).toContainText('whole number');
});

test('a pressed move or card is sent only while it is offered, and never its neighbour', async ({ vera, page }) => {
  await vera.open(workshop(vera.folder));
  await vera.button('Travel').focus();
  for (const step of [1, 2]) {
    await page.keyboard.press('Enter');
    await expect(
      vera
        .pane('Send')
        .getByRole('button')
        .nth(step === 1 ? 2 : 0),
    ).toHaveText('Travel');
    await expect(vera.button('Travel')).toBeFocused();
  }
  // Three presses before the window has heard of the first.
  await vera.button('Travel').evaluate((button: HTMLElement) => [1, 2, 3].forEach(() => button.click()));
  await expect(vera.button('Travel')).toBeHidden();
  await page.keyboard.press('Enter');

  const axe = vera.group('Hand').getByRole('button', { name: /^axe/ });
  await axe.click();
  await expect(axe).toBeHidden();
  await page.keyboard.press('Enter');
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await vera.button('Wait 1').click();
  await expect(vera.pane('Steps').getByRole('button', { name: /^Step/ })).toHaveText([
    /Travel/,
    /Travel/,
    /Travel/,
    /Play/,
    /Wait/,
  ]);
});

test('the palette reaches every move, and Enter in the filter uses the text as typed', async ({ vera, page }) => {
  await vera.open([...workshop(vera.folder), '--options', '{"many":3000}']);
  await vera.button('All 3,003…').click();
  await expect(page.getByRole('option').last()).toHaveText(/\d more…/);
  await page.keyboard.type('pick n 1');
  await expect(page.getByRole('option').first()).toHaveText('Send Pick n 1');
  await page.keyboard.press('Enter');
  await expect(vera.selected('Steps')).toHaveAccessibleName(/Pick n 1 /);

  for (const name of ['Travel', 'Wait 1']) await vera.button(name).click();
  await vera.expectStep(3, 3);
  await vera.press('Home');
  await page.getByRole('searchbox', { name: 'Filter' }).evaluate((input: HTMLInputElement) => {
    input.value = 'command:Wait';
    input.dispatchEvent(new Event('input', { bubbles: true }));
    input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
  });
  await vera.expectStep(3, 3);
});

test('the picker looks for a typed name in the folder on show, and keeps one that is not there', async ({
  vera,
  page,
}) => {
  writeFiles(vera.folder, {
    'more/other.mjs': `export default { name: 'other', setup: () => ({}), rules: {}, apply: {} };`,
  });
  await vera.open(workshop(vera.folder));
  await vera.press('ControlOrMeta+o');
  await expect(vera.dialog()).toContainText('game.mjs');
  await page.keyboard.type('more\n');
  await expect(vera.dialog()).toContainText('other.mjs');
  await page.keyboard.type('other.mj\n');
  await expect(vera.dialog().getByRole('alert')).toContainText(/more.other\.mj/);
  await page.keyboard.type('s\n');
  await expect(page).toHaveTitle(/^other/);
});

test('a value and a seed are taken as typed, or refused', async ({ vera, page }) => {
  await vera.open(workshop(vera.folder));
  const retype = async (text: string) => {
    await vera.dialog().getByRole('textbox').selectText();
    await page.keyboard.type(`${text}\n`);
  };
  await vera.tab('State');
  await vera.button('fuel is 3. Why?').hover();
  await vera.button('Edit fuel').click();
  await retype('9007199254740993');
  await expect(vera.dialog().getByRole('alert')).toContainText('too large to be an exact number');
  await retype('-.5');
  await expect(vera.button('fuel is -0.5. Why?')).toBeVisible();
  await vera.button('seed 0').click();
  await retype('1.5');
  await expect(vera.dialog().getByRole('alert')).toContainText('whole number');
  await retype('9007199254740993');
  await expect(vera.button('seed 9007199254740993')).toBeVisible();
});
