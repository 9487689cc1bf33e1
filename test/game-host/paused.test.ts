import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generatedPositionFor, LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { CLI, scratch, vera } from '../cli/vera.ts';
import { eventually, launch } from '../server/debugger.ts';
import { writeFiles } from './faulty-game.ts';

// Wait tells the test its process, and runs until it is told to go on.
const GAME = `import { existsSync, writeFileSync } from 'node:fs';
export default {
  name: 'mill',
  setup: () => ({ sacks: 0 }),
  rules: {
    Grind: (_: unknown, { state }: any) => {
      const next: number = state.sacks + 1;
      return { effects: [{ type: 'Sack.Set', next }] };
    },
    Wait() {
      writeFileSync('pid', String(process.pid));
      while (!existsSync('go'));
      return { effects: [] };
    },
  },
  apply: { 'Sack.Set': (state: any, { next }: any) => void (state.sacks = next) },
};`;

function mill() {
  // A source map and Node write some of these characters differently in a URL.
  const cwd = join(scratch(), 'C# & [co]');
  writeFiles(cwd, {
    'game.ts': GAME,
    'grind.json': '[{"type":"Grind"}]',
    'wait.json': '[{"type":"Wait"}]',
    'both.json': '[{"type":"Grind"},{"type":"Wait"},{"type":"Grind"}]',
    'grind.scenario.yaml': 'game: game.ts\nsteps: [{ do: Grind, expect: { state: { sacks: 1 } } }]',
    'wait.scenario.yaml': 'game: game.ts\nsteps: [{ do: Wait, expect: { ok: true } }]',
  });
  return cwd;
}

function start(cwd, ...args) {
  const child = spawn(process.execPath, [CLI, ...args, '--json'], { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  let [stdout, stderr] = ['', ''];
  child.stdout.on('data', (text) => (stdout += text));
  child.stderr.on('data', (text) => (stderr += text));
  return { stderr: () => stderr, result: once(child, 'close').then(() => JSON.parse(stdout)) };
}

/** Attaches as an editor does: by asking the port that was announced for its target. */
async function attach(stderr, nth = 0) {
  const announced = await eventually(() => [...stderr().matchAll(/Debugger listening on (\S+)/g)][nth][1]);
  await eventually(async () => {
    const targets = await (await fetch(`http://${new URL(announced).host}/json/list`)).json();
    expect(targets[0].webSocketDebuggerUrl).toBe(announced);
  });
  const socket = new WebSocket(announced).on('error', () => {});
  const messages = [];
  socket.on('message', (text) => messages.push(JSON.parse(text)));
  await once(socket, 'open');
  const next = (wanted) =>
    eventually(() => (expect(messages.some(wanted)).toBe(true), messages.splice(messages.findIndex(wanted), 1)[0]));
  let id = 0;
  const post = async (method, params) => {
    const mine = ++id;
    socket.send(JSON.stringify({ id: mine, method, params }));
    return (await next((message) => message.id === mine)).result;
  };
  await post('Debugger.enable');
  await post('Runtime.runIfWaitingForDebugger');
  const { params: script } = await next(({ params }) => params?.url?.startsWith('vera-game'));
  const map = new TraceMap(await (await fetch(script.sourceMapURL)).json());
  const source = map.sources.find((each) => each.endsWith('/game.ts'));
  return {
    announced,
    text: map.sourcesContent[map.sources.indexOf(source)],
    resume: () => socket.send(JSON.stringify({ id: 0, method: 'Debugger.resume' })),
    breakAt(line) {
      const at = generatedPositionFor(map, { source, line, column: 0, bias: LEAST_UPPER_BOUND });
      return post('Debugger.setBreakpointByUrl', { url: script.url, lineNumber: at.line - 1, columnNumber: at.column });
    },
    /** The line of game.ts that it stops at next, and the value of an expression there. */
    async stop(expression = '0') {
      const [{ location, callFrameId }] = (await next(({ method }) => method === 'Debugger.paused')).params.callFrames;
      const at = originalPositionFor(map, { line: location.lineNumber + 1, column: location.columnNumber });
      expect(at.source).toBe(source);
      return [at.line, (await post('Debugger.evaluateOnCallFrame', { callFrameId, expression })).result.value];
    },
  };
}

test.for([
  [['run', 'game.ts', '--commands', 'grind.json'], { steps: 1, effects: 1 }],
  [['test', 'grind.scenario.yaml'], { passed: 1 }],
])('--inspect-brk waits, stops in the source, and outlasts the time limit: %j', async ([args, expected]) => {
  const { stderr, result } = start(mill(), ...args, '--inspect-brk=0', '--timeout', '1');
  const editor = await attach(stderr);
  expect(editor.announced).toMatch(/^ws:\/\/127\.0\.0\.1:/);
  expect(editor.text).toBe(GAME);
  expect(await editor.stop()).toEqual([1, 0]);
  await editor.breakAt(8);
  editor.resume();
  expect(await editor.stop('next')).toEqual([8, 1]);
  await sleep(1500);
  editor.resume();
  expect(await result).toMatchObject(expected);
  expect(await result).not.toHaveProperty('error');
});

test('under --inspect the port stays over a reload, and an endless loop is still stopped', async () => {
  const cwd = mill();
  const window = await launch(['game.ts', '--inspect=0', '--timeout', '2'], { cwd });
  const first = await attach(window.stderr);
  writeFileSync(join(cwd, 'game.ts'), GAME.replace('sacks + 1', 'sacks + 5'));
  const second = await attach(window.stderr, 1);
  expect(new URL(second.announced).port).toBe(new URL(first.announced).port);
  await second.breakAt(8);
  const sent = window.send('Grind');
  expect(await second.stop('next')).toEqual([8, 5]);
  second.resume();
  expect((await sent).error).toBeUndefined();
  expect((await window.send('Wait')).error).toMatchObject({ code: 'TIMEOUT' });
  expect(await window.state()).toEqual({ sacks: 5 });
});

test('a port that is taken or is none is refused, with the remedy', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const run = (flag) => vera(['run', flag, 'game.ts', '--commands', 'grind.json'], { cwd: mill() });
  const taken = await run(`--inspect=${server.address().port}`);
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringContaining('Give another') });
  expect(await run('--inspect=70000')).toMatchObject({ code: 2, stderr: expect.stringContaining('Give a port') });
});

test.skipIf(process.platform === 'win32').for([
  [['run', 'game.ts', '--commands', 'both.json'], { steps: 3, effects: 2 }],
  [['run', 'game.ts', '--commands', 'wait.json'], { steps: 1 }],
  [['test', 'wait.scenario.yaml'], { passed: 1 }],
])('a process that is suspended past the time limit has not hung: %j', async ([args, expected]) => {
  const cwd = mill();
  const { result } = start(cwd, ...args, '--timeout', '2');
  const pid = await eventually(() => {
    const text = existsSync(join(cwd, 'pid')) && readFileSync(join(cwd, 'pid'), 'utf8');
    expect(text).toMatch(/^\d+$/);
    return Number(text);
  });
  process.kill(pid, 'SIGSTOP');
  await sleep(2500);
  process.kill(pid, 'SIGCONT');
  await sleep(300);
  writeFileSync(join(cwd, 'go'), '');
  expect(await result).toMatchObject(expected);
  expect(await result).not.toHaveProperty('error');
});
