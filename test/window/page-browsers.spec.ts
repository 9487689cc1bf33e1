// What an exported page asks of the browser itself. Playwright cannot drive a stock Firefox, so this speaks WebDriver BiDi.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { WebSocket } from 'ws';
import { findFirefox } from '../../scripts/browser.js';
import { expect, exportPage, test } from './debugger.ts';

const EXPORTED = ['fixtures/traces/dungeon.vera.jsonl', '--game', 'fixtures/games/dungeon/game.ts'] as const;

/** Runs `use` with a server of the test's own, which gives `body` and notes what it is asked for. */
async function withServer(body, headers, use) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await use(`http://127.0.0.1:${server.address().port}/`, asked).finally(() => server.close().closeAllConnections());
}

/** Runs in the page. Tries each way of asking for an address, and gives the rules that refused. */
async function tryToReach(url: string) {
  const refused = new Set();
  const all = new Promise((done) =>
    addEventListener('securitypolicyviolation', (event) => refused.add(event.effectiveDirective).size === 4 && done(0)),
  );
  fetch(url).catch(() => {});
  new Image().src = url;
  new FontFace('x', `url(${url})`).load().catch(() => {});
  document.head.append(Object.assign(document.createElement('script'), { src: url }));
  await all;
  return [...refused].sort().join();
}
const REFUSED = 'connect-src,font-src,img-src,script-src-elem';

async function withFirefox(folder: string, use) {
  mkdirSync(join(folder, 'profile'));
  const args = ['--headless', '--no-remote', '--profile', join(folder, 'profile'), '--remote-debugging-port', '0'];
  const firefox = spawn(findFirefox(), args, {
    env: { ...process.env, HOME: folder },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(firefox, 'exit');
  try {
    let address;
    for await (const line of createInterface(firefox.stderr)) if ((address = /ws:\S+/.exec(line)?.[0])) break;
    firefox.stderr.resume();
    const socket = new WebSocket(`${address}/session`).on('error', () => {});
    await once(socket, 'open');
    const waiting = [];
    socket.on('message', (data) => {
      const { id, ...answer } = JSON.parse(String(data));
      waiting[id]?.(answer);
    });
    async function call(method, params) {
      const answer = new Promise((done) => socket.send(JSON.stringify({ id: waiting.push(done) - 1, method, params })));
      const { result, message } = await answer;
      return result ?? Promise.reject(new Error(message));
    }
    await call('session.new', { capabilities: {} });
    const { context } = await call('browsingContext.create', { type: 'tab' });
    await use({
      call: (method, params) => call(method, { context, ...params }),
      async evaluate(expression) {
        const answer = await call('script.evaluate', { expression, target: { context }, awaitPromise: true });
        return answer.result?.value ?? answer.exceptionDetails?.text;
      },
    });
  } finally {
    firefox.kill();
    await exited;
  }
}

test('Chromium refuses the page every request', async ({ vera, context }) => {
  // A page of its own, since the fixture fails a test on any refusal.
  const page = await context.newPage();
  await page.goto(exportPage(vera.folder, ...EXPORTED));
  await withServer('', {}, async (url, asked) => {
    expect(await page.evaluate(tryToReach, url)).toBe(REFUSED);
    expect(asked).toEqual([]);
  });
});

test('it works as an artifact that is served in a sandbox, and says why not where scripts are blocked', async ({
  vera,
  page,
  context,
}) => {
  const html = readFileSync(new URL(exportPage(vera.folder, ...EXPORTED)));
  await withServer(html, { 'Content-Security-Policy': 'sandbox allow-scripts allow-forms' }, async (url, asked) => {
    await page.goto(`${url}run.html#step=37`);
    await expect(vera.pane('Game')).toContainText('HP 30/36');
    await vera.add('Add a watch', 'player.hp');
    await expect(vera.pane('Inspector')).toContainText('player.hp');
    await vera.press('ArrowDown');
    await expect(page).toHaveURL(/#step=38$/);
    expect(asked).toEqual(['/run.html']);
  });
  await withServer(html, { 'Content-Security-Policy': 'sandbox' }, async (url) => {
    const blocked = await context.newPage();
    await blocked.goto(url);
    await expect(blocked.getByText('its scripts are blocked')).toBeVisible();
  });
  await withServer(html, { 'Content-Security-Policy': "worker-src 'none'" }, async (url) => {
    const blocked = await context.newPage();
    await blocked.goto(url);
    await expect(blocked.getByRole('alert')).toContainText('stopped the page’s worker');
  });
});

test('Firefox opens the page from disk, follows its address, takes a drop, and refuses it every request', async ({
  vera,
}) => {
  test.skip(!findFirefox(), 'There is no Firefox. FIREFOX can name one.');
  const url = exportPage(vera.folder, ...EXPORTED);
  await withFirefox(vera.folder, async ({ call, evaluate }) => {
    const pane = (name) =>
      expect.poll(() =>
        evaluate(`document.querySelector('[aria-label="${name}"]')?.textContent.replace(/\\s+/g, ' ') ?? ''`),
      );
    await call('browsingContext.setViewport', { viewport: { width: 1440, height: 900 } });
    await call('browsingContext.navigate', { url: `${url}#effect=100&path=player.hp`, wait: 'complete' });
    await pane('Steps').toContain('37 of 96');
    await pane('Inspector').toContain('player.hp = 30');
    await pane('Game').toContain('HP 30/36');
    const end = ['keyDown', 'keyUp'].map((type) => ({ type, value: '\uE010' }));
    await call('input.performActions', { actions: [{ type: 'key', id: 'keys', actions: end }] });
    await expect.poll(() => evaluate('location.hash')).toBe('#step=96&path=player.hp');

    await evaluate(`{
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([${JSON.stringify(readFileSync('fixtures/traces/failing.vera.jsonl', 'utf8'))}], 'failing.vera.jsonl'));
      document.body.dispatchEvent(new DragEvent('drop', { bubbles: true, dataTransfer }));
    }`);
    await pane('Source tree').toContain('The invariant alive was broken');
    await withServer('', {}, async (address, asked) => {
      expect(await evaluate(`(${tryToReach})('${address}')`)).toBe(REFUSED);
      expect(asked).toEqual([]);
    });
  });
});
