import { chromium, type Browser, type CDPSession, type Page } from '@playwright/test';

/** Something that the user does: a key, a click on the first match of a selector, or text put in a labelled box. */
export type Gesture = { key: string } | { click: string } | { box: string; text: string; enter?: boolean };

interface Probe {
  /** Resolves once a frame has been drawn with no question to the server open and no pane waiting, or else with `text` in it. */
  drawn(text?: string): Promise<void>;
  time(gesture: Gesture, text?: string): Promise<number>;
  timeCommand(gesture?: Gesture): Promise<CommandTimes>;
}

/** Until every pane but Code has drawn what a command did, and until Code has drawn its lines too. */
export type CommandTimes = [result: number, lines: number];

declare global {
  var probe: Probe;
}

/** Runs in the page before its own scripts, so it may use nothing from this module. */
function installProbe(): void {
  /** By its id, the name of each question that has no answer yet. */
  const open = new Map<string, string>();
  const CODE_QUESTIONS = ['prepareLines', 'lines', 'codeFile', 'variables'];
  const idOf = (message: string): string => /"i":"([^"]+)"/.exec(message)![1]!;
  let wake = (): void => {};
  window.WebSocket = class extends WebSocket {
    constructor(url: string) {
      super(url);
      this.addEventListener('message', ({ data }) => {
        for (const line of data.split('\n')) if (line.startsWith('{"t":"s"')) open.delete(idOf(line));
        wake();
      });
    }
    override send(data: string): void {
      for (const line of data.split('\n')) {
        const name = /"m":"(\w+)"/.exec(line)![1]!;
        // Lines are counted in the background, for as long as a replay of the whole run takes.
        if (name !== 'lineCounts') open.set(idOf(line), name);
      }
      super.send(data);
    }
  };
  const nextTask = () =>
    new Promise((done) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => done(port1.close());
      port2.postMessage(0);
    });

  const answered = (): boolean => open.size === 0 && !document.querySelector('[aria-busy=true]');
  const drawn = (text?: string) => drawnWhen(text ? () => document.body.textContent.includes(text) : answered);

  async function drawnWhen(ready: () => boolean): Promise<void> {
    do {
      for (await nextTask(); !ready(); await nextTask())
        await new Promise<void>((done) => setTimeout((wake = done), 50));
      await new Promise(requestAnimationFrame);
      // This runs as soon as the frame is drawn, ahead of the messages and timers that came meanwhile.
      await scheduler.postTask(() => {}, { priority: 'user-blocking' });
    } while (!ready());
  }

  function perform(gesture: Gesture): void {
    const press = (target: Element, key: string) =>
      target.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }));
    if ('key' in gesture) press(document.body, gesture.key);
    else if ('click' in gesture)
      document.querySelector(gesture.click)!.dispatchEvent(new MouseEvent('click', { bubbles: true }));
    else {
      const box = document.querySelector<HTMLInputElement>(`input[aria-label="${gesture.box}"]`)!;
      box.value = gesture.text;
      box.dispatchEvent(new Event('input', { bubbles: true }));
      if (gesture.enter) box.form!.requestSubmit();
    }
  }

  async function time(gesture: Gesture, text?: string): Promise<number> {
    const start = performance.now();
    perform(gesture);
    await drawn(text);
    return performance.now() - start;
  }

  async function timeCommand(gesture?: Gesture): Promise<CommandTimes> {
    const start = performance.now();
    if (gesture) perform(gesture);
    await drawnWhen(() => [...open.values()].every((name) => CODE_QUESTIONS.includes(name)));
    const result = performance.now() - start;
    return [result, answered() ? result : await drawn().then(() => performance.now() - start)];
  }

  globalThis.probe = { drawn, time, timeCommand };
}

export const MOVE: Gesture = { click: '[aria-label=Send] .moves button' };

export function launchBrowser(): Promise<Browser> {
  const { CHROMIUM } = process.env;
  return chromium.launch(CHROMIUM ? { executablePath: CHROMIUM } : {});
}

/** The debugger's window in a real browser. Times are taken inside the page, and end when the frame is drawn. */
export class Screen {
  readonly page: Page;
  readonly devtools: CDPSession;

  private constructor(page: Page, devtools: CDPSession) {
    this.page = page;
    this.devtools = devtools;
  }

  static async in(browser: Browser): Promise<Screen> {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.on('pageerror', (error) => {
      throw error;
    });
    await page.addInitScript(installProbe);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    return new Screen(page, devtools);
  }

  async show(url: string, text = 'Source tree'): Promise<void> {
    await this.page.goto(url);
    await this.drawn(text);
  }

  drawn(text?: string): Promise<void> {
    return this.page.evaluate((text) => probe.drawn(text), text);
  }

  /** Milliseconds until every pane has its answer, or until `text` shows. */
  time(gesture: Gesture, text?: string): Promise<number> {
    return this.page.evaluate(([gesture, text]) => probe.time(gesture, text), [gesture, text] as const);
  }

  /** With no gesture, it times what the page is already doing. */
  timeCommand(gesture?: Gesture): Promise<CommandTimes> {
    return this.page.evaluate((gesture) => probe.timeCommand(gesture), gesture);
  }

  /** The number of steps that the Steps pane gives. */
  async steps(): Promise<number> {
    const text = await this.page.getByRole('region', { name: 'Steps' }).innerText();
    return Number(/ of ([\d,]+)/.exec(text)![1]!.replaceAll(',', ''));
  }

  /** The processor time of the page's thread so far. */
  async cpuMs(): Promise<number> {
    return (await this.metric('TaskDuration')) * 1000;
  }

  async held(): Promise<{ bytes: number; nodes: number }> {
    await this.devtools.send('HeapProfiler.collectGarbage');
    return { bytes: await this.metric('JSHeapUsedSize'), nodes: await this.metric('Nodes') };
  }

  private async metric(wanted: string): Promise<number> {
    const { metrics } = await this.devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === wanted)!.value;
  }
}
