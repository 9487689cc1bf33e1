import { expect, test, tour } from './debugger.ts';

const TRACE = 'fixtures/traces/dungeon.vera.jsonl';
const hashOf = (page) => new URL(page.url()).hash;

test('the address follows the selection and Why, and leads another window to the same place', async ({
  vera,
  page,
}) => {
  await vera.open([TRACE]);
  await vera.goTo('#7');
  await expect.poll(() => hashOf(page)).toMatch(/^#step=\d+&effect=7$/);
  await vera.press('End', '3');
  await vera.add('Why a path', 'player.hp');
  await expect.poll(() => hashOf(page)).toMatch(/^#step=\d+&effect=\d+&path=player.hp&fromStep=\d+$/);
  const [link, effect, why] = [page.url(), await vera.selected().innerText(), await vera.pane('Inspector').innerText()];

  const other = await page.context().newPage();
  await other.goto(link);
  const pane = (name) => other.getByRole('region', { name, exact: true });
  await expect(pane('Source tree').locator('[aria-current=true]')).toHaveText(effect, { useInnerText: true });
  await expect(pane('Inspector')).toHaveText(why, { useInnerText: true });
  expect(other.url()).toBe(link);
});

test('a typed address is followed, and one of another run is refused', async ({ vera, page }) => {
  const { url } = await vera.open([TRACE]);
  await page.goto(`${url}#effect=7`);
  await expect(vera.selected()).toHaveText('Enemy.Move id 1 x 4 y 3');
  for (const [address, message] of [
    ['#step=9999', 'it names step 9999'],
    ['#effect=9999', 'it names effect #9999'],
    ['#step=1&effect=7', 'here effect #7 is in step'],
    ['#step=x', 'a whole number for "step"'],
    ['#path=a..b', 'cannot read the path'],
  ]) {
    await page.goto(url + address);
    await expect(page.getByRole('alert')).toContainText(message);
    await expect(vera.selected()).toHaveText('Enemy.Move id 1 x 4 y 3');
  }
});

test('the address names its branch, and says nothing once the run is closed', async ({ vera, page }) => {
  const { url } = await vera.open(tour('dungeon'));
  await vera.press('.');
  await vera.expectStep(1, 1);
  await vera.press('Home');
  await vera.expectStep(0, 1);
  await vera.send({ type: 'Wait' });
  await expect.poll(() => hashOf(page)).toBe('#branch=1&step=1');
  await page.goto(`${url}#branch=0&step=0`);
  await expect(vera.button('Branch: main')).toBeVisible();
  await vera.expectStep(0, 1);
  await vera.act('Close');
  await expect.poll(() => hashOf(page)).toBe('');
});
