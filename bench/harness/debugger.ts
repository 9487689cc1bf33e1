import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { createBirpc } from 'birpc';
import { WebSocket } from 'ws';
import type { BranchInfo, ServerApi, Status, WindowApi } from '../../src/server/api.ts';
import { parse, stringify } from '../../src/values/encode.ts';
import { receiveEach } from '../../src/values/messages.ts';
import type { Tagged } from '../../src/values/tagged.ts';
import { CLI, heldBytes, millisecondsUntil } from './measure.ts';
import { writeIn } from './scratch.ts';

export type Debugger = Awaited<ReturnType<typeof startDebugger>>;

const PROBE = `process.on('message', (what) => {
  const { user, system } = process.cpuUsage();
  process.send(what === 'held' ? (${heldBytes})() : (user + system) / 1000);
});
process.channel.unref();`;

/** Runs the built `vera` with its home in `folder`, and connects to it as a page does. */
export async function startDebugger(folder: string, args = ['open']) {
  const child = fork(CLI, [...args, '--no-launch', '--json'], {
    execArgv: ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(PROBE)}`],
    env: { ...process.env, VERA_HOME: join(folder, 'home') },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const kill = (): void => void child.kill('SIGKILL');
  process.prependListener('exit', kill);
  const exited = once(child, 'exit').then(() => process.off('exit', kill));
  const [line] = await Promise.race([
    once(createInterface({ input: child.stdout! }), 'line'),
    exited.then(() => Promise.reject(new Error(`vera ${args.join(' ')} ended before it served a window.`))),
  ]);
  const { url, address } = JSON.parse(line) as { url: string; address: string };

  const socket = new WebSocket(new URL('rpc', url)).on('error', () => {});
  let status: Status;
  let onStatus = (): void => {};
  const rpc = createBirpc<ServerApi, WindowApi>(
    { status: (pushed) => ((status = pushed), onStatus()), printed() {} },
    {
      post: (text: string) => socket.send(text),
      on: (listener) => void socket.on('message', (data) => receiveEach(String(data), listener)),
      serialize: stringify,
      deserialize: (text: string) => parse(text),
      timeout: -1,
    },
  );
  const closed = new Promise((done) => socket.on('close', done)).then(() => rpc.$close());
  await once(socket, 'open');
  status = await rpc.status();

  const probe = async (what: string): Promise<number> => (child.send(what), (await once(child, 'message'))[0]);
  const branch = (): BranchInfo => status.session!.branches.find(({ id }) => id === status.session!.branch)!;
  async function until(holds: () => unknown): Promise<void> {
    while (!holds()) await new Promise<void>((done) => (onStatus = done));
  }

  return {
    ...{ url, address, rpc, branch },
    status: () => status,
    heldBytes: () => probe('held'),
    cpuMs: () => probe('cpu'),
    loaded: () => until(() => !branch().loading),
    exported: async () => (await fetch(new URL('export', url))).text(),
    async play(commands: Tagged[]): Promise<void> {
      await rpc.loadScript(writeIn(folder, 'script.json', JSON.stringify(commands)));
      await rpc.sendScript(commands.length);
    },
    /** The milliseconds from a save to the status that tells of it. The save must change the code, or none comes. */
    reloadAfter(save: () => unknown): Promise<number> {
      const { version } = status.session!.game!;
      return millisecondsUntil(() => (save(), until(() => status.session!.game!.version !== version)));
    },
    async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
      child.kill(signal);
      await Promise.all([exited, closed]);
    },
  };
}
