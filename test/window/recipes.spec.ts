// Runs the Svelte component of docs/recipes.md, as it is printed there.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from '@playwright/test';
import { build } from 'esbuild';
import { compile } from 'svelte/compiler';

const ROOT = join(import.meta.dirname, '../..');
const MAIN = `
  import { mount } from 'svelte';
  import { createEngine } from 'vera-kit';
  import game from './game.ts';
  import Table from './Table.svelte';
  import { withUndo } from './undo.ts';
  const player = () => ({ hp: 12, hand: ['Bolt', 'Loot'], deck: ['Sword', 'Shield'], played: [] });
  window.engine = createEngine(game, { options: { players: [player(), player()], active: 0, afterDiscard: null } });
  window.undo = withUndo(engine, () => false);
  mount(Table, { target: document.body, props: { engine, seat: 0 } });`;

async function bundle() {
  const page = readFileSync(join(ROOT, 'docs/recipes.md'), 'utf8');
  const blocks = page.matchAll(/<!-- file: (\S+) -->\s+```\w+\s([^]*?)```/g);
  const files = new Map(Array.from(blocks, ([, name, text]) => [name, text]));
  const fromPage = (bundler) => {
    bundler.onResolve({ filter: /^\.\/\w+\.(ts|svelte)$/ }, ({ path, namespace, importer }) =>
      namespace === 'page' || importer === '<stdin>' ? { path: posix.basename(path), namespace: 'page' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'page' }, ({ path }) => ({
      contents: path.endsWith('.svelte') ? compile(files.get(path), { filename: path }).js.code : files.get(path),
      loader: 'ts',
      resolveDir: ROOT,
    }));
  };
  const { outputFiles } = await build({
    stdin: { contents: MAIN, resolveDir: ROOT },
    bundle: true,
    write: false,
    plugins: [{ name: 'page', setup: fromPage }],
  });
  return outputFiles[0].text;
}

test('the Svelte recipe animates each step in turn, and follows an undo', async ({ page }) => {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.clock.install({ time: 0 });
  await page.addScriptTag({ content: await bundle() });
  await page.clock.pauseAt(600_000);
  const [scores, cards] = [page.getByRole('paragraph'), page.getByRole('button')];
  await expect(scores).toHaveText('You: 12. Opponent: 12.');

  await cards.first().dispatchEvent('click');
  await page.evaluate(`engine.dispatch({ type: 'Play', card: 'Bolt' })`);
  await page.clock.runFor(200);
  await expect(scores).toHaveText('You: 12. Opponent: 10.');
  await expect(cards).toHaveText(['Bolt', 'Loot']);
  await expect(cards.first()).toBeDisabled();

  await page.clock.runFor(1000);
  await expect(scores).toHaveText('You: 9. Opponent: 9.');
  await expect(cards).toHaveText(['Loot', 'Sword']);
  await expect(cards.first()).toBeEnabled();

  await page.evaluate('undo(), undo()');
  await expect(scores).toHaveText('You: 12. Opponent: 12.');
  await expect(cards).toHaveText(['Bolt', 'Loot']);
  expect(errors).toEqual([]);
});
