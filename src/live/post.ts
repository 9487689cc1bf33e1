const TICK_MS = 100;
const SLOW_TICKS = 10;
const PATIENCE_TICKS = 30;

export interface Answer {
  /** 0 where nothing answered. */
  status: number;
  text: string;
  slow: boolean;
}

/** A timer that does not keep a Node process alive. A browser's timers are numbers. */
export function unreferenced<T>(timer: T): T {
  (timer as { unref?: () => void }).unref?.();
  return timer;
}

/** Never rejects. Plain text needs no preflight, and with `keepalive` a small request outlives its page. */
export async function post(url: string, body: string, keepalive = false): Promise<Answer> {
  const controller = new AbortController();
  // Counted in ticks, so that time which the game itself takes up is not held against the debugger.
  let ticks = 0;
  const timer = unreferenced(setInterval(() => ++ticks >= PATIENCE_TICKS && controller.abort(), TICK_MS));
  try {
    const response = await fetch(url, {
      method: 'POST',
      body,
      keepalive,
      redirect: 'error',
      signal: controller.signal,
    });
    return { status: response.status, text: await response.text(), slow: ticks >= SLOW_TICKS };
  } catch {
    return { status: 0, text: '', slow: ticks >= SLOW_TICKS };
  } finally {
    clearInterval(timer);
  }
}
