import { sendAtExit, type LastRequest } from './at-exit.ts';
import type { Live } from './index.ts';
import { Outbox, type Line } from './outbox.ts';
import { post, unreferenced, type Answer } from './post.ts';
import { HEARTBEAT_MS, OUT_OF_STEP, UNUSABLE } from './protocol.ts';

const GATHER_MS = 10;
const RETRY_MS = 250;
// A browser logs each request that fails, and no script can stop it. So a page tries less and less often.
const SLOWEST_PAGE_RETRY_MS = 30_000;
const IDLE_PAGE_TRIES = 8;
/** In characters, of up to three bytes each. Browsers let 64 kB outlive a page. */
const LAST_BATCH = 20_000;

const inPage = 'document' in globalThis;
const HOSTED_HELP =
  'no debugger answered. If one is listening, the browser has kept this hosted page from reaching it. ' +
  'Serve the page over HTTPS and allow it local network access in its site settings, or open it from localhost.';
/** An engine keeps its senders alive. Timers do not, so a game that is dropped without `stop` is freed. */
const senders = new WeakMap<object, Sender[]>();

/** Empties an outbox into a debugger, one request at a time, and finds the debugger again when it has been away. */
export class Sender implements Live {
  connected = false;
  private readonly url: string;
  private readonly outbox: Outbox;
  private readonly stopped = new AbortController();
  private readonly warned = new Set<string>();
  private sending: Promise<boolean> | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** The timer is for new steps, and keeps a Node process alive until they have had their chance. */
  private urgent = false;
  private slow = false;
  private flushing = 0;
  private failures = 0;
  private stepsAtLastTry = 0;

  constructor(engine: object, address: string) {
    this.url = `${address}?run=${Date.now().toString(36)}${runSuffix()}`;
    this.outbox = new Outbox(
      engine,
      () => void (this.sending || this.hurry()),
      (error) => this.warn('value', `steps go unrecorded until the state is game data again. ${messageOf(error)}`),
    );
    const { gauge } = this.outbox;
    senders.set(gauge, [...(senders.get(gauge) ?? []).filter(({ stopped }) => !stopped.signal.aborted), this]);
    this.outbox.record();
    this.hurry();
    if (inPage) Sender.watchPage(new WeakRef(this), this.stopped.signal);
    else sendAtExit(this);
  }

  async flush(): Promise<boolean> {
    this.flushing++;
    // The request under way may have left before the last steps, or before the debugger started.
    await this.sending;
    return this.send().finally(() => this.flushing--);
  }

  async stop(): Promise<boolean> {
    if (this.stopped.signal.aborted) return this.sending ?? this.outbox.empty;
    this.stopped.abort();
    // Whatever is missing, the state that the game ended in is not.
    this.outbox.record();
    this.outbox.mark();
    this.outbox.pause();
    const sent = await this.flush();
    if (sent) await this.post([], '&last');
    this.connected = false;
    return sent;
  }

  /** A debugger that is absent or slow has had its chance, and must not hold up the exit again. */
  lastRequests(): LastRequest[] {
    const { outbox } = this;
    const requests: LastRequest[] = [];
    outbox.catchUp();
    while (!outbox.empty && this.failures === 0 && !this.slow) {
      const batch = outbox.batch();
      requests.push(this.request(batch));
      outbox.remove(batch);
    }
    return requests;
  }

  /** Has new steps sent soon, unless that would hold up a process or fill a page's console. */
  private hurry(): void {
    if (this.urgent || this.slow || (inPage && this.failures > 0)) return;
    clearTimeout(this.timer);
    this.urgent = true;
    this.timer = setTimeout(() => void this.send(), this.failures > 0 ? RETRY_MS : GATHER_MS);
  }

  private send(): Promise<boolean> {
    return (this.sending ??= this.exchange().finally(() => {
      this.sending = undefined;
      if (this.stopped.signal.aborted) return;
      const retry = inPage ? Math.min(RETRY_MS * 2 ** this.failures, SLOWEST_PAGE_RETRY_MS) : RETRY_MS;
      this.timer = Sender.wakeAfter(new WeakRef(this), this.failures > 0 ? retry : HEARTBEAT_MS);
      if (this.connected && !this.outbox.empty) this.hurry();
    }));
  }

  /** Sends until the debugger has the steps that were taken before it began. */
  private async exchange(): Promise<boolean> {
    const { outbox } = this;
    clearTimeout(this.timer);
    this.urgent = false;
    const wanted = (this.stepsAtLastTry = outbox.steps);
    for (let restarts = 0; ;) {
      // While nobody answers, asking costs less than offering the lines.
      const batch = this.failures > 0 ? [] : outbox.batch();
      const answer = await this.post(batch);
      this.slow = answer.slow;
      if (answer.status === 204) outbox.remove(batch);
      else if (answer.status === OUT_OF_STEP && restarts++ < 2) outbox.restart();
      else return this.refused(answer, batch);
      this.connected = true;
      this.failures = 0;
      if (!this.stopped.signal.aborted) outbox.record();
      const [next] = outbox.batch(0);
      if (!next || (next.at >= wanted && !next.isState)) return true;
      if (answer.slow && !this.flushing) return false;
    }
  }

  private refused({ status, text }: Answer, batch: Line[]): false {
    const { outbox } = this;
    if (status !== 0) this.warn('refusal', `the debugger refused the steps (${status}). ${text.slice(0, 300).trim()}`);
    else if (this.failures === 0 && !this.connected && isHosted()) this.warn('hosted', HOSTED_HELP);
    if (status === UNUSABLE) outbox.remove(batch);
    // Nothing can follow from a state that is refused.
    if (status === UNUSABLE && batch.length === 1 && batch[0]!.isState) this.stopped.abort();
    if (this.stopped.signal.aborted) outbox.pause();
    else if (this.connected) outbox.mark();
    this.connected = false;
    this.failures++;
    return false;
  }

  private post(batch: Line[], ending = '', keepalive = false): Promise<Answer> {
    const { url, body } = this.request(batch);
    return post(url + ending, body, keepalive);
  }

  private request(batch: Line[]): LastRequest {
    const from = batch[0]?.at ?? this.outbox.batch(0)[0]?.at ?? this.outbox.steps;
    return { url: `${this.url}&from=${from}`, body: batch.map(({ text }) => `${text}\n`).join('') };
  }

  private warn(topic: string, message: string): void {
    if (!this.warned.has(topic)) console.warn(`vera-kit/live: ${message}`);
    this.warned.add(topic);
  }

  private static wakeAfter(weak: WeakRef<Sender>, ms: number): ReturnType<typeof setTimeout> {
    const wake = (): void => {
      const sender = weak.deref();
      if (!sender) return;
      const idle = inPage && sender.failures >= IDLE_PAGE_TRIES && sender.outbox.steps === sender.stepsAtLastTry;
      if (idle) sender.timer = Sender.wakeAfter(weak, HEARTBEAT_MS);
      else void sender.send();
    };
    return unreferenced(setTimeout(wake, ms));
  }

  private static watchPage(weak: WeakRef<Sender>, signal: AbortSignal): void {
    // Whoever comes back to the page has often just started the debugger.
    addEventListener('focus', () => void weak.deref()?.send(), { signal });
    const leave = (): void => {
      const sender = weak.deref();
      if (sender?.connected) void sender.post(sender.outbox.batch(LAST_BATCH), '&last', true);
    };
    addEventListener('pagehide', leave, { signal });
  }
}

/** A page from another machine needs the user's permission to reach this one, and a refusal looks like no debugger. */
function isHosted(): boolean {
  const { hostname } = (globalThis as { location?: { hostname: string } }).location ?? {};
  return Boolean(hostname) && !/^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname!);
}

/** Not from `Math.random`, which a game may have replaced with a seeded stream of its own. */
function runSuffix(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
