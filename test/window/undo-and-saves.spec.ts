import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../game-host/faulty-game.ts';
import { playIn, RACE, saveIn, undoTraceIn } from '../game-host/race-game.ts';
import { deliver, expect, test } from './debugger.ts';

function writeRace(folder: string): string {
  writeFiles(folder, { 'game.mjs': RACE });
  return join(folder, 'game.mjs');
}

test('a restore is shown as one, and leads to the step that it went to', async ({ vera, page }) => {
  const game = writeRace(vera.folder);
  undoTraceIn(vera.folder);
  await vera.open([join(vera.folder, 'undo.vera.jsonl'), '--game', game]);
  await expect(vera.pane('Steps').getByRole('heading', { level: 3 })).toHaveText(
    [0, 1, 2, 1, 3].map((turn) => `Turn ${turn}`),
  );
  await vera.button(/^Step 4: restore to step 1/).click();
  await expect(vera.group('Restore')).toContainText('as it was after step 1, in turn 1');
  await expect(vera.group('This step')).toContainText(/at\s*2\s*→\s*1/);
  await vera.expectAccessible();
  await vera.group('Restore').getByRole('button', { name: 'step 1' }).click();
  await vera.expectStep(1, 7);
  await vera.goTo('6');
  await vera.press('[');
  await vera.expectStep(3, 7);

  await vera.button('Skip').click();
  await vera.button(/^Step 5: restore to step 2/).click();
  await vera.tab('State');
  await expect(page.getByRole('button', { name: 'at is 1. Why?' })).toBeVisible();
});

test('a game’s options, outcome, and what its reactions return are shown', async ({ vera, page }) => {
  await vera.open([writeRace(vera.folder), '--options', '{"goal":2}']);
  await expect(vera.pane('Source tree')).toContainText('set up with { goal: 2 }');
  const outcome = page.getByRole('status', { name: 'Outcome' });
  for (const step of [1, 2]) {
    await expect(outcome).toBeHidden();
    await vera.button('Step').click();
    await vera.expectStep(step, step);
  }
  await expect(outcome).toContainText(/winner: .hare./);
  await expect(vera.pane('Log')).toContainText('Roar');
  await vera.box('excite').click();
  await vera.tab('Rule');
  await expect(vera.group('Follow-ups')).toContainText('Cheer');
  await expect(vera.group('Called, but returned nothing')).toBeHidden();
  await vera.expectAccessible();
  await vera.press(']');
  await expect(vera.selected()).toContainText('Crowd.Cheer');
  await vera.box('roar').click();
  await expect(vera.group('Cues')).toContainText('Roar');
  await vera.press('ArrowUp');
  await expect(outcome).toBeHidden();

  await vera.press('5');
  await expect(vera.button(/^reaction excite: on Race\.\*/)).toBeVisible();
  await expect(vera.group('Wiring graph')).toContainText(/Cheer\s+follow-up.*cues only/s);
});

test('a dropped save shows its state, and plays on once its game is chosen', async ({ vera, page }) => {
  const game = writeRace(vera.folder);
  saveIn(vera.folder, 5);
  await vera.open([]);
  await deliver(page, 'drop', readFileSync(join(vera.folder, 'player.save'), 'utf8'), 'player.save');
  await expect(page.getByRole('button', { name: 'goal is 5. Why?' })).toBeVisible();
  await expect(vera.pane('Source tree')).toContainText('player’s save');
  await vera.expectAccessible();

  await vera.pane('Send').getByRole('button', { name: 'Choose the game' }).click();
  await expect(vera.dialog().getByRole('textbox', { name: 'Path' })).not.toBeEmpty();
  await vera.add('Path', game);
  await vera.button('Step').click();
  await expect(page.getByRole('button', { name: 'at is 2. Why?' })).toBeVisible();

  // Opened over its own game, a save goes straight on.
  await vera.press('ControlOrMeta+o');
  await expect(vera.dialog().getByRole('textbox', { name: 'Path' })).not.toBeEmpty();
  await vera.add('Path', vera.folder);
  await vera.dialog().getByRole('button', { name: 'player.save save' }).click();
  await vera.expectStep(0, 0);
  await vera.button('Roll').click();
  await vera.expectStep(1, 1);
});

test('a default engine that is attached sends its changes and its restores', async ({ vera }) => {
  writeRace(vera.folder);
  const { address } = await vera.open([], 'listen');
  playIn(
    vera.folder,
    `const engine = createEngine(game, { seed: 5 });
    const live = (await import(${JSON.stringify(new URL('../../dist/live.js', import.meta.url))})).attach(engine, '${address}');
    const mark = engine.checkpoint();
    engine.dispatch({ type: 'Step' }); engine.restore(mark);
    await live.stop();`,
  );
  await vera.expectStep(2, 2);
  await expect(vera.group('Restore')).toContainText('as it was at the start');
  await expect(vera.group('This step')).toContainText(/at\s*1\s*→\s*0/);
});
