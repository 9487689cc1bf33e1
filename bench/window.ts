// The window in Chromium, on the real server. npm run bench -- window [play | examples | boards | code | trace | shapes [PART OF A NAME]]
import { join, resolve } from 'node:path';
import type { Tagged } from '../src/values/tagged.ts';
import { hexes } from '../test/window/hex-game.ts';
import { startDebugger } from './harness/debugger.ts';
import { millisecondsUntil, percentile, rounded } from './harness/measure.ts';
import { launchBrowser, MOVE, Screen, type CommandTimes, type Gesture } from './harness/page.ts';
import { scratchFolder, writeIn } from './harness/scratch.ts';
import { LARGE, sizeName, SMALL, walks, writeWalkers } from './harness/walkers.ts';
import { hugeSteps, shapes } from './shapes/games.ts';
import { long, writeTrace } from './shapes/traces.ts';

const FRAMES = 120;
const [only, shapeName = ''] = process.argv.slice(2);
const folder = scratchFolder();
const trace = join(folder, 'long.vera.jsonl');
const browser = await launchBrowser();
const screen = await Screen.in(browser);
const { page } = screen;
const vera = await startDebugger(folder);
let rows: Record<string, object> = {};

function print(title: string): void {
  console.log(title);
  console.table(rows);
  rows = {};
}

/** Two rows: until a command's result is on screen, and until its lines are too. */
async function measureCommands(
  label: string,
  runs: number,
  once: (run: number) => Promise<CommandTimes>,
): Promise<void> {
  const withLines: number[] = [];
  await measure(label, runs, async (run) => {
    const [result, lines] = await once(run);
    withLines.push(lines);
    return result;
  });
  rows[`${label}, and its lines`] = spreadOf(withLines);
}

function spreadOf(times: number[]): object {
  return { median: rounded(percentile(times, 0.5)), '95th': rounded(percentile(times, 0.95)) };
}

/** Each run may give many times. The processor's times are means, which a busy machine changes little. */
async function measure(label: string, runs: number, once: (run: number) => Promise<number | number[]>): Promise<void> {
  const [inPage, inServer] = [await screen.cpuMs(), await vera.cpuMs()];
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(...[await once(run)].flat());
  rows[label] = {
    ...spreadOf(times),
    'page CPU': rounded(((await screen.cpuMs()) - inPage) / times.length),
    'server CPU': rounded(((await vera.cpuMs()) - inServer) / times.length),
  };
}

async function open(path: string): Promise<void> {
  await vera.rpc.open(path);
  await vera.loaded();
  await screen.show(vera.url);
  await screen.drawn();
}

/** From starting `vera open` to `text` on screen, in a browser that is running but has never seen the page. */
async function coldOpen(label: string, path: string, text: string): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < 3; run++) {
    const fresh = await Screen.in(browser);
    // A new page sets Chromium to work for half a second, which is no part of our start.
    await fresh.page.waitForTimeout(1500);
    const starting = startDebugger(folder, ['open', path]);
    times.push(await millisecondsUntil(async () => fresh.show((await starting).url, text)));
    await Promise.all([fresh.page.close(), (await starting).stop()]);
  }
  rows[label] = { median: rounded(percentile(times, 0.5)), '95th': rounded(Math.max(...times)) };
}

const spread = (run: number): number => (0.2 + run * 0.381967) % 1;
const why = (path: string): Gesture => ({ box: 'Why a path', text: path, enter: true });

/** With the mouse down on the timeline, moves it or turns the wheel once a frame. Gives the frames' lengths. */
async function onTimeline(kind: 'jump' | 'scrub' | 'pan' | 'zoom', share = 0.5): Promise<number | number[]> {
  const box = (await page.getByRole('slider', { name: 'Cursor' }).boundingBox())!;
  const at = { clientX: box.x + share * box.width, clientY: box.y + box.height / 2, pointerId: 1, bubbles: true };
  return page.evaluate(
    async ([kind, at, frames]) => {
      const slider = document.querySelector('[role=slider][aria-label=Cursor]')!;
      const times: number[] = [];
      let last = performance.now();
      if (kind === 'jump') {
        slider.dispatchEvent(new PointerEvent('pointermove', at));
        return probe.drawn().then(() => performance.now() - last);
      }
      for (let frame = 0; frame < frames; frame++) {
        const way = frame < frames / 2 ? -1 : 1;
        if (kind === 'scrub')
          slider.dispatchEvent(new PointerEvent('pointermove', { ...at, clientX: at.clientX + 3 * frame }));
        else slider.dispatchEvent(new WheelEvent('wheel', { ...at, [kind === 'pan' ? 'deltaX' : 'deltaY']: 40 * way }));
        await new Promise(requestAnimationFrame);
        times.push(-last + (last = performance.now()));
      }
      return times;
    },
    [kind, at, FRAMES] as const,
  );
}

async function holdingTimeline<T>(work: () => Promise<T>): Promise<T> {
  await page.getByRole('slider', { name: 'Cursor' }).hover();
  await page.mouse.down();
  await screen.drawn();
  return work().finally(() => page.mouse.up());
}

async function play(): Promise<void> {
  await coldOpen('cold vera open, dungeon', 'fixtures/games/dungeon/game.ts', 'End turn');
  for (const size of [SMALL, LARGE]) {
    const name = sizeName(size);
    const commands = async (label: string): Promise<void> => {
      await screen.drawn();
      const walked = vera.branch().steps + 60;
      await measureCommands(`${name}: ${label}`, 60, () => screen.timeCommand(MOVE));
      await page.getByRole('region', { name: 'Game' }).getByText(`walks ${walked}`).waitFor();
    };
    await open(writeWalkers(folder, size));
    await commands('a command in a new game');
    await vera.play(walks(10_000 - vera.branch().steps));
    await measureCommands(`${name}: reload, 10,000 commands`, 3, async (run) => {
      const replayed = await vera.reloadAfter(() => writeWalkers(folder, size, run + 2));
      const [result, lines] = await screen.timeCommand();
      return [replayed + result, replayed + lines];
    });
    await vera.play(walks(90_000));
    await commands('a command after 100,000');
  }
  print('playing, with the whole map and every entity in the view: ms to the screen');
}

/** The examples at a person's pace, by any of their Send buttons. A game that ends is started again. */
async function examples(): Promise<void> {
  const buttons = page.locator('[aria-label=Send] .moves button');
  for (const name of ['dungeon', 'cards', 'chess']) {
    await open(resolve(`fixtures/games/${name}/game.ts`));
    await vera.rpc.restart('1');
    const command = async (run: number): Promise<CommandTimes> => {
      if ((await buttons.count()) === 0) await vera.rpc.restart(String(run));
      await page.waitForTimeout(100 + 300 * spread(run));
      const nth = Math.ceil(spread(7 * run) * (await buttons.count()));
      return screen.timeCommand({ click: `[aria-label=Send] .moves button:nth-of-type(${nth})` });
    };
    // A person looks at a new game for a second, in which the process for lines starts.
    await page.waitForTimeout(1000);
    await measureCommands(`${name}: the first command`, 1, command);
    await measureCommands(`${name}: a command`, 60, (run) => command(run + 1));
  }
  print('the examples: ms to the screen');
}

/** At a person's pace: the pause before each gesture lets the window start counting lines, which then competes with it. */
async function lines(): Promise<void> {
  const paced = (gesture: Gesture, text?: string) => page.waitForTimeout(400).then(() => screen.time(gesture, text));
  const title = (step: number): string => `rule Walk step ${step.toLocaleString('en')}`;
  for (const size of [SMALL, LARGE]) {
    const name = sizeName(size);
    await open(writeWalkers(folder, size));
    await screen.time({ key: '7' });
    await vera.play(walks(100_000));
    await screen.time({ key: 'End' });
    await measure(`${name}: the first lines, which start a process`, 1, () => paced({ key: '7' }, title(100_000)));
    await measure(`${name}: lines near step 100,000`, 12, (run) => paced({ key: 'ArrowUp' }, title(99_999 - run)));
    await screen.time({ key: 'Home' });
    await measure(`${name}: lines near step 1`, 12, (run) => paced({ key: 'ArrowDown' }, title(1 + run)));
  }
  print('the Code pane: ms to the screen (the aim for lines is 150)');
}

async function longTrace(): Promise<void> {
  writeTrace(trace, long, 100_000);
  await coldOpen('first screen, from a cold start', trace, 'Combat.Hit');
  await open(trace);
  await holdingTimeline(() => measure('jump', 40, (run) => onTimeline('jump', spread(run))));
  await measure('first filter results (CPU: all, then clearing)', 20, async (run) => {
    const ms = await screen.time({ box: 'Filter', text: `type:Combat.* at=${run}` }, 'The filter hides');
    return screen.time({ box: 'Filter', text: '' }).then(() => ms);
  });
  await holdingTimeline(() => measure('scrub, a frame', 1, () => onTimeline('scrub')));
  await measure('zoom, a frame', 1, () => onTimeline('zoom'));
  for (const key of 'wwww3') await screen.time({ key });
  await measure('pan, a frame', 1, () => onTimeline('pan'));
  await measure(
    'Why (CPU includes a jump to the end)',
    40,
    async (run) => (await screen.time({ key: 'End' }), screen.time(why(`foes[${run * 7}].hp`))),
  );
  const code = `export { long as default } from ${JSON.stringify(resolve('bench/shapes/traces.ts'))};`;
  await vera.rpc.attachGame(writeIn(folder, 'long.ts', code));
  await measure('the first command, which copies the file', 1, () =>
    millisecondsUntil(() => vera.rpc.send({ type: 'Go', n: 1 } as Tagged).then(() => screen.drawn())),
  );
  print('a trace of a million effects: ms to the screen (frames come 16.7 ms apart at best)');
}

async function awkward(): Promise<void> {
  const source = JSON.stringify(resolve('bench/shapes/games.ts'));
  for (const [name, { game, commands, path }] of Object.entries({ ...shapes, ...hugeSteps })) {
    if (!name.includes(shapeName)) continue;
    const row: Record<string, number> = (rows[name] = {});
    const median = async (label: string, once: (run: number) => Promise<number>): Promise<void> => {
      row[label] = Math.round(percentile([await once(0), await once(1), await once(2)], 0.5));
    };
    const code = `import * as all from ${source}; export default { ...all.shapes, ...all.hugeSteps }[${JSON.stringify(name)}].game;`;
    writeTrace(trace, game, Math.max(10, commands / 5));
    row.open = Math.round(await millisecondsUntil(() => open(trace)));
    await vera.rpc.attachGame(writeIn(folder, `shape-${Object.keys(rows).length}.ts`, code));
    await page.locator('[aria-label=Send] .moves button').waitFor();
    await median('command', async () => (await screen.timeCommand(MOVE))[0]);
    await median('and its lines', () => screen.time(MOVE));
    await median('step', () => screen.time({ key: 'ArrowUp' }));
    await median('effect', () => screen.time({ key: 'ArrowLeft' }));
    await holdingTimeline(() => median('jump', (run) => onTimeline('jump', spread(run))));
    await median('filter', (run) => screen.time({ box: 'Filter', text: `n>${run}` }));
    await screen.time({ box: 'Filter', text: '' });
    row.Rule = Math.round(await screen.time({ key: '4' }));
    await screen.time({ key: '2' });
    row.expand = Math.round(await screen.time({ click: '[role=tabpanel] button.key' }));
    await median('step in State', () => screen.time({ key: 'ArrowDown' }));
    await median('search', (run) => screen.time({ box: 'Search the state', text: `${run + 17}` }));
    await screen.time({ key: '3' });
    await median('Why', async () => (await screen.time({ key: 'End' }), screen.time(why(path))));
  }
  print('awkward games: ms to the screen');
}

/** Moves made in two clicks, on chess and on hex maps up to the limit of a view. */
async function boards(): Promise<void> {
  const [hexGame] = hexes(folder);
  const hexMap = (radius: number): string =>
    writeIn(
      folder,
      `hexes-${radius}.js`,
      `import game from ${JSON.stringify(hexGame)}; export default { ...game, setup: (rng) => game.setup(rng, { radius: ${radius} }) };`,
    );
  const games = { chess: resolve('fixtures/games/chess/game.ts'), '331 hexes': hexMap(10), '4,921 hexes': hexMap(40) };
  const lit = { click: '[aria-label=Game] .lit' };
  for (const [name, path] of Object.entries(games)) {
    await open(path);
    await measure(`${name}: pick and drop`, 10, async () => [
      await screen.time(lit),
      await screen.time({ key: 'Escape' }),
    ]);
    await measure(
      `${name}: both clicks of a move`,
      10,
      async () => (await screen.time(lit)) + (await screen.time(lit)),
    );
    await measure(`${name}: step back`, 10, () => screen.time({ key: 'ArrowUp' }));
  }
  print('boards: ms to the screen');
}

for (const [name, part] of Object.entries({ play, examples, boards, code: lines, trace: longTrace, shapes: awkward }))
  if (name === (only ?? name)) await part();
await Promise.all([browser.close(), vera.stop()]);
