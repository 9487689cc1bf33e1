import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createBirpc } from 'birpc';
import { expect, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import type { ConsoleLine, Problem, ServerApi, Status } from '../../src/server/api.ts';
import { parse, stringify } from '../../src/values/encode.ts';
import { receiveEach } from '../../src/values/messages.ts';
import { CLI, scratch } from '../cli/vera.ts';

/** Runs the built `vera open` and connects to it as a page would. It is stopped when the test ends. */
export async function launch(
  args: string[],
  { home = scratch(), env = {}, subcommand = 'open', cwd = '.', cli = CLI, uid = undefined } = {},
) {
  const child = spawn(process.execPath, [cli, subcommand, '--no-launch', '--json', ...args], {
    cwd,
    uid,
    env: { ...process.env, VERA_HOME: home, ...env },
  });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const exited = once(child, 'close');
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), exited);
  onTestFinished(async () => void (await stop()));
  const [line] = await Promise.race([
    once(createInterface({ input: child.stdout }), 'line'),
    exited.then(([code]) => [`vera open ended with ${code}: ${stderr}`]),
  ]);
  expect(line).toMatch(/"url":"http:/);
  return { ...(await connect(JSON.parse(line).url)), home, stop, stderr: () => stderr };
}

/** Connects to a debugger as a page would. */
export async function connect(url: string) {
  const socket = new WebSocket(new URL('rpc', url), { origin: new URL(url).origin }).on('error', () => {});
  await once(socket, 'open');
  const printed: ConsoleLine[] = [];
  let status: Status;
  const rpc = createBirpc<ServerApi>(
    { preferences() {}, status: (pushed) => void (status = pushed), printed: (lines) => void printed.push(...lines) },
    {
      post: (text) => socket.send(text),
      on: (listener) => socket.on('message', (data) => receiveEach(String(data), listener)),
      serialize: stringify,
      deserialize: (text) => parse(text),
      timeout: -1,
    },
  );
  status = await rpc.status();

  const branch = (id = status.session.branch) => status.session.branches.find((each) => each.id === id);
  return {
    ...{ url, rpc, socket, printed, branch },
    status: () => status,
    /** Sends commands, given whole or by type, and gives the last one's step. */
    async send(...commands) {
      let end;
      for (const each of commands) end = await rpc.send(typeof each === 'string' ? { type: each } : each);
      return rpc.step(end.branch, end.step);
    },
    async state(step = branch().steps, id = status.session.branch) {
      return await rpc.value(id, { state: { step } }, []);
    },
    exported: async (id?) => (await fetch(new URL(id === undefined ? 'export' : `export?branch=${id}`, url))).text(),
    async upload(body) {
      const response = await fetch(new URL('upload?name=pasted', url), { method: 'POST', body });
      await rpc.status();
      if (!response.ok) throw await response.json();
    },
  };
}

/** The problem that a call is refused with. */
export function refusal(call: Promise<unknown>): Promise<Problem> {
  return call.then(
    () => expect.unreachable('The call succeeded.'),
    (problem) => problem,
  );
}

export function eventually<T>(check: () => T) {
  return vi.waitFor(check, { timeout: 40_000, interval: 20 });
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
