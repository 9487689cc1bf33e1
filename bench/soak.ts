// One window for a long time, and then kills at random moments. npm run bench -- soak [COMMANDS [RELOADS [KILLS]]]
import { join } from 'node:path';
import { startDebugger } from './harness/debugger.ts';
import { killAtRandom } from './harness/kills.ts';
import { rounded } from './harness/measure.ts';
import { launchBrowser, MOVE, Screen } from './harness/page.ts';
import { scratchFolder } from './harness/scratch.ts';
import { askProcess, SMALL, walks, writeWalkers } from './harness/walkers.ts';

const [commands = 100_000, reloads = 500, kills = 10] = process.argv.slice(2).map(Number);
const SAMPLES = 5;
const CLICKS = 40;
const BURST = 100;

const folder = scratchFolder();
const browser = await launchBrowser();
const vera = await startDebugger(folder, ['open', writeWalkers(folder, SMALL)]);
const screen = await Screen.in(browser);
await screen.show(vera.url);
const rows: Record<string, object> = {};

async function sample(label: string): Promise<void> {
  await screen.drawn();
  const { steps, effects } = vera.branch();
  if ((await screen.steps()) !== steps) throw new Error(`The window does not show all ${steps} steps.`);
  const { bytes, nodes } = await screen.held();
  rows[label] = {
    effects,
    'server MB': rounded((await vera.heldBytes()) / 1e6),
    'game MB': rounded((await askProcess(vera, 'held')) / 1e6),
    'page MB': rounded(bytes / 1e6),
    'page nodes': nodes,
  };
}

// Reloads come first, since each replays the whole history.
await vera.play(walks(BURST));
await sample('at the start');
for (let done = 1; done <= reloads; done++) {
  await vera.reloadAfter(() => writeWalkers(folder, SMALL, done + 1));
  if (done % Math.ceil(reloads / SAMPLES) === 0) await sample(`${done} reloads`);
}
for (let part = 1; part <= SAMPLES; part++) {
  for (let click = 0; click < CLICKS; click++) await screen.time(MOVE);
  const end = (commands * part) / SAMPLES;
  while (vera.branch().steps < end) await vera.play(walks(Math.min(BURST, end - vera.branch().steps)));
  await sample(`${vera.branch().steps} commands`);
}
await vera.reloadAfter(() => writeWalkers(folder, SMALL, reloads + 2));
await sample('one more reload');
await screen.page.close();
await vera.stop();
console.log(`memory held after garbage collection; commands are clicked, or sent ${BURST} at a time`);
console.table(rows);

const { finished, interrupted } = await killAtRandom(join(folder, 'kills'), 1, kills, async ({ url }, moment) => {
  const [doomed, next] = [await Screen.in(browser), await Screen.in(browser)];
  await doomed.show(url, 'Walk');
  // A window opens on the first failure, and sending from there would start a branch.
  await doomed.time({ key: 'End' });
  await doomed.page.evaluate((move) => void setInterval(() => probe.time(move), 30), MOVE);
  await moment();
  const before = await doomed.steps();
  await Promise.race([doomed.page.waitForEvent('crash'), doomed.devtools.send('Page.crash').catch(() => {})]);
  await next.show(url);
  const after = await next.steps();
  await Promise.all([doomed.page.close(), next.page.close()]);
  return { before, after };
});
await browser.close();
console.log(`${kills} kills each of the game's process, the server and the page: none of ${finished} steps was lost.`);
console.log(`${interrupted} commands were running when their process died, and are on record as failed steps.`);
