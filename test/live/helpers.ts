import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, vi } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import { attach } from '../../src/live/index.ts';
import { CLI, scratch } from '../cli/vera.ts';
import { eventually } from '../server/debugger.ts';

/** As text, so that a test, a script and the debugger can all run it. */
export const GAME_SOURCE = `({
  name: 'purse',
  setup: () => ({ gold: 0, rolls: new Map(), note: '' }),
  rules: {
    Earn: (command, ctx, rng) => ({ effects: [{ type: 'Gold.Add', amount: rng.int(1, 1000) }] }),
    Note: ({ size }, ctx, rng) => ({ effects: [{ type: 'Note.Set', text: String(rng.int(0, 9)).repeat(size) }] }),
    Spoil: () => ({ effects: [{ type: 'Note.Spoil' }] }),
    Refuse: () => ({ rejected: 'no' }),
    Throw: () => { throw new Error('broken'); },
  },
  apply: {
    'Gold.Add': (state, { amount }) => { state.gold += amount; state.rolls.set(amount % 7, BigInt(amount)); },
    'Note.Set': (state, { text }) => { state.note = text; },
    'Note.Spoil': (state) => { state.note = () => {}; },
  },
  view: ({ state }) => ({ kind: 'zones', zones: [], stats: [{ label: 'Gold', value: state.gold }] }),
})`;

export const newEngine = (checked = true) =>
  createEngine(new Function(`return ${GAME_SOURCE}`)(), { seed: 7, checked });

export function earn(engine, times: number): void {
  for (let i = 0; i < times; i++) engine.dispatch({ type: 'Earn' });
}

/** Attaches with the link's clocks stopped, so that it never gives up on a debugger that is only slow. */
export function attached(engine: object, address: string) {
  if (!vi.isFakeTimers()) {
    vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
  }
  const live = attach(engine, address);
  onTestFinished(async () => void (await live.stop()));
  return live;
}

export function warnings() {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn;
}

/** Runs the built `vera listen --json`. It is stopped when the test ends. */
export async function listen(args: string[] = [], home = scratch()) {
  const child = spawn(process.execPath, [CLI, 'listen', '--json', ...args], {
    env: { ...process.env, VERA_HOME: home },
  });
  const events = [];
  createInterface({ input: child.stdout }).on('line', (line) => events.push(JSON.parse(line)));
  const exited = once(child, 'close');
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), exited);
  onTestFinished(async () => void (await stop()));
  await eventually(() => expect(events[0]).toMatchObject({ event: 'listening' }));
  return { address: events[0].address as string, events, home, stop };
}

/** The address of a stand-in for a debugger. With no handler, nothing is listening there. */
export async function standIn(handler?): Promise<string> {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  let { port } = server.address();
  if (!handler) {
    // The near end of a connection refuses others, and keeps its port from the servers of other tests.
    const socket = connect({ host: '127.0.0.1', port, localAddress: '127.0.0.1' }).on('error', () => {});
    await once(socket, 'connect');
    port = socket.localPort;
  }
  return `http://127.0.0.1:${port}/live/token`;
}
