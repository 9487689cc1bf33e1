import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Locator, type Page } from '@playwright/test';

export { expect };
export const ROOT = join(import.meta.dirname, '../..');
export const CLI = process.env.VERA_CLI ?? join(ROOT, 'dist/cli.js');

/** The arguments that open an example with its tour loaded. */
export const tour = (name: string) => [
  `fixtures/games/${name}/game.ts`,
  '--commands',
  `fixtures/games/${name}/tour.commands.jsonl`,
];

/** Exports a trace into a folder, and gives the page's address. */
export function exportPage(folder: string, trace: string, ...more: string[]): string {
  const out = join(folder, 'run.html');
  execFileSync(process.execPath, [CLI, 'export', trace, '--out', out, ...more], { cwd: ROOT, stdio: 'pipe' });
  return pathToFileURL(out).href;
}

export function deliver(page, type, text, name = 'dropped.vera.jsonl', clientX = 0) {
  return page.evaluate(
    ([type, text, name, clientX]) => {
      const data = new DataTransfer();
      if (type === 'paste') data.setData('text/plain', text);
      else data.items.add(new File([text], name));
      const Event = type === 'paste' ? ClipboardEvent : DragEvent;
      document.body.dispatchEvent(new Event(type, { bubbles: true, clientX, clipboardData: data, dataTransfer: data }));
    },
    [type, text, name, clientX],
  );
}

/** The window as its user meets it: by role and name. */
class Debugger {
  readonly page: Page;
  /** An empty folder for the test's own files. */
  readonly folder = mkdtempSync(join(tmpdir(), 'vera-window-'));
  private readonly servers = [];

  constructor(page: Page) {
    this.page = page;
  }

  /** Starts `vera open`, or another subcommand that serves the window, and shows its page. */
  async open(args: string[], subcommand = 'open') {
    const child = spawn(process.execPath, [CLI, subcommand, '--no-launch', '--json', ...args], {
      cwd: ROOT,
      env: { ...process.env, VERA_HOME: join(this.folder, '.home') },
    });
    let stderr = '';
    child.stderr.on('data', (text) => (stderr += text));
    const closed = once(child, 'close');
    this.servers.push({ child, closed });
    const [line] = await Promise.race([
      once(createInterface({ input: child.stdout }), 'line'),
      closed.then(() => [JSON.stringify({ url: `vera ended: ${stderr}` })]),
    ]);
    const served = JSON.parse(line);
    await this.page.goto(served.url);
    await expect(this.page.getByRole('main')).toBeVisible();
    return served;
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    await Promise.all(this.servers.splice(0).map(({ child, closed }) => (child.kill(signal), closed)));
  }

  pane = (name: string) => this.page.getByRole('region', { name, exact: true });
  group = (name: string | RegExp) => this.page.getByRole('group', { name, exact: true });
  button = (name: string | RegExp) => this.page.getByRole('button', { name, exact: true });
  tab = (name: string) => this.page.getByRole('tab', { name }).click();
  dialog = () => this.page.getByRole('dialog');
  box = (name: string | RegExp) => this.pane('Source tree').getByRole('button', { name });
  selected = (pane = 'Source tree') => this.pane(pane).locator('[aria-current=true]');
  markedLine = () => this.pane('Code').locator('[data-line] > [aria-current=true]');
  /** The line of the Code pane that has this text, with its count, its values and any list under it. */
  line = (text: string) =>
    this.pane('Code')
      .locator('[data-line]')
      .filter({ has: this.page.locator('code', { hasText: text }) });
  countOf = (text: string) => this.line(text).getByRole('button', { name: /^Each time line/ });
  /** How many separate marks the timeline has in the lane of a line's hits. */
  hitMarks = () =>
    this.pane('Timeline')
      .locator('canvas')
      .last()
      .evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext('2d').getImageData(0, canvas.height / 2, canvas.width, 1);
        return data.filter((alpha, at) => at % 4 === 3 && alpha > 0 && !data[at - 4]).length;
      });
  expectLine = async (text: string | RegExp) => {
    await expect(this.markedLine()).toContainText(text);
    await expect(this.markedLine()).toBeInViewport();
  };
  expectStep = (step: number, of: number) =>
    expect(this.pane('Steps')).toContainText(`${step.toLocaleString('en')} of ${of.toLocaleString('en')}`);

  /** Presses keys with no control focused. */
  async press(...keys: string[]) {
    await this.page.evaluate(() => (document.activeElement as HTMLElement).blur());
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /**
   * Turns the wheel until `target` is in sight. One turn may stop short: if rows that were only guessed at are laid out in
   * the same frame, the browser adds their extra height to the scroll position.
   */
  async wheelTo(target: Locator, deltaY: number) {
    await expect(async () => {
      await this.page.mouse.wheel(0, deltaY);
      await expect(target).toBeInViewport({ timeout: 1000 });
    }).toPass({ timeout: 30_000 });
  }

  /** Runs an action from the palette. */
  async act(label: string) {
    await this.press('ControlOrMeta+k');
    await this.page.getByRole('combobox').fill(label);
    await this.page.getByRole('option', { name: label }).first().click();
  }

  /** Fills the open dialog's last text field, and submits it. */
  async answer(text: string) {
    await this.dialog().getByRole('textbox').last().fill(text);
    await this.page.keyboard.press('ControlOrMeta+Enter');
  }

  async goTo(place: string) {
    await this.press('g');
    await this.answer(place);
    await expect(this.dialog()).toBeHidden();
  }

  async send(command: object) {
    await this.button('Other…').click();
    await this.answer(JSON.stringify(command));
    await expect(this.dialog()).toBeHidden();
  }

  async playTour(name: string, steps: number) {
    await this.open(tour(name));
    await this.act('Send the rest of the script');
    await this.expectStep(steps, steps);
  }

  async add(label: string, text: string) {
    await this.page.getByRole('textbox', { name: label }).fill(text);
    await this.page.keyboard.press('Enter');
  }

  async expectAccessible() {
    // A pane that waits for its answer is dimmed on purpose.
    await expect(this.page.locator('section[aria-busy=true]')).toHaveCount(0);
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    expect(
      violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      ),
    ).toEqual([]);
  }
}

/** Gives each test a `vera`, and fails it on an error in the page or a breach of the content security policy. */
export const test = base.extend<{ vera: Debugger }>({
  async vera({ page }, use) {
    const vera = new Debugger(page);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
    await use(vera);
    await vera.stop();
    rmSync(vera.folder, { recursive: true, force: true });
    expect(errors).toEqual([]);
  },
});
