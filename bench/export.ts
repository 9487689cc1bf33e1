// Exported pages in Chromium, opened from disk. npm run bench -- export [EFFECTS…]
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { CLI, percentile, rounded, runNode } from './harness/measure.ts';
import { launchBrowser } from './harness/page.ts';
import { scratchFolder } from './harness/scratch.ts';
import { long, writeTrace } from './shapes/traces.ts';

interface Times {
  first: number;
  whole: number;
  longestFrame: number;
}

declare global {
  var opening: Promise<Times>;
}

/** Runs in the page before its own scripts. Times count from the start of the navigation. */
function watchOpening(total: string): void {
  globalThis.opening = (async () => {
    const times = { first: 0, whole: 0, longestFrame: 0 };
    for (let last = 0; !times.whole;) {
      const steps = document.querySelector('[aria-label=Steps]')?.textContent;
      const hasTree = document.querySelector('[aria-label="Source tree"] [aria-current=true]');
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      if (times.first) times.longestFrame = Math.max(times.longestFrame, now - last);
      if (hasTree) times.first ||= now;
      if (hasTree && steps?.includes(`${total} of ${total}`)) times.whole = now;
      last = now;
    }
    return times;
  })();
}

/** Runs in the page. The milliseconds from a key to the frame in which the source tree shows the step. */
async function jump([key, step]: string[]): Promise<number> {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent('keydown', { key: key!, bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector('[aria-label="Source tree"]')!.textContent.includes(`step ${step} `));
  return performance.now() - start;
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000];
const folder = scratchFolder();
const [trace, out] = [join(folder, 'long.vera.jsonl'), join(folder, 'long.html')];
const browser = await launchBrowser();
const rows: Record<string, object> = {};
const megabytes = (bytes: number): number => rounded(bytes / 1e6);

for (const effects of sizes) {
  const steps = effects / 10;
  writeTrace(trace, long, steps);
  const { ms } = runNode([CLI, 'export', trace, '--out', out]);
  const runs: (Times & { step: number })[] = [];
  for (let run = 0; run < 3; run++) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(watchOpening, steps.toLocaleString('en'));
    // A new page sets Chromium to work for half a second, which is no part of our start.
    await page.waitForTimeout(1500);
    await page.goto(pathToFileURL(out).href);
    const times = await page.evaluate(() => opening);
    runs.push({ ...times, step: await page.evaluate(jump, ['ArrowUp', (steps - 1).toLocaleString('en')]) });
    await page.close();
  }
  const median = (name: keyof (typeof runs)[number]): number =>
    rounded(
      percentile(
        runs.map((run) => run[name]),
        0.5,
      ),
    );
  rows[`${effects.toLocaleString('en')} effects`] = {
    'trace, MB': megabytes(statSync(trace).size),
    gzipped: megabytes(gzipSync(readFileSync(trace)).length),
    page: megabytes(statSync(out).size),
    'export, ms': rounded(ms),
    'first screen': median('first'),
    'all read': median('whole'),
    'longest frame meanwhile': median('longestFrame'),
    'a step back': median('step'),
  };
}
console.table(rows);
await browser.close();
