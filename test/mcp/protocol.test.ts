import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { excerpt, PAGE } from '../../src/mcp/pages.ts';
import { CLI, ROOT, scratch } from '../cli/vera.ts';
import { eventually, isRunning } from '../server/debugger.ts';
import { connect } from './client.ts';
import { add, agentIn, project } from './project.ts';

const LARGEST_ANSWER = 6000;

test('pages hold every line once, and none is too long', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '→', '😀'), maxLength: 60, size: 'max' }));
  await fc.assert(
    fc.asyncProperty(lines, fc.integer({ min: 20, max: 200 }), async (given, room) => {
      const read: string[] = [];
      for (let page = 1, more = true; more; page++) {
        const kept = await excerpt(given, room, 'Go on.', page);
        more = kept.at(-1)?.endsWith('Go on.') === true;
        if (more) kept.pop();
        expect(Buffer.byteLength(kept.join('\n'))).toBeLessThanOrEqual(room);
        expect(kept.every((line) => line.isWellFormed())).toBe(true);
        read.push(...kept);
      }
      expect(read.join('\n').replaceAll('\\\n', '')).toBe(given.join('\n'));
    }),
    { seed: 1 },
  );
});

test('every answer is a few kB, and says how to get the rest', async () => {
  const { ask, call } = await agentIn();
  const note = 'ü\u001b'.repeat(3000);
  const rows = Array.from({ length: 2000 }, (_, id) => ({ id, name: note.slice(0, 40) }));
  const calls = [
    ['open', { path: 'game.ts', options: { rows } }],
    ['send', { commands: [...Array(900).fill(add(-1)), ...Array(900).fill(add(1)), { type: 'Note', text: note }] }],
    ['send', { command: { type: 'Print', times: 400 } }],
    ['send', { command: { type: note } }],
    ['state', {}],
    ['state', { path: 'rows' }],
    ['state', { path: note }],
    ['state', { [note]: 1 }],
    ['state', { path: 'total', watch: true }],
    ['state', { search: 'id' }],
    ['why', { path: 'total', all: true }],
    ['show', { from: 1 }],
    ['show', { filter: 'type:Sum.Add' }],
    ['lines', { hits: 'worth.ts:1' }],
  ];
  for (const [name, input] of calls) {
    const { text } = await call(name, input);
    expect(Buffer.byteLength(text), text.slice(0, 80)).toBeLessThan(LARGEST_ANSWER);
    expect(text).not.toContain('\u001b');
  }
  expect(await ask('state')).toMatch(/^It is large[^]*\ntotal {2}900\n/);
  let whole = '';
  for (let page = 1; ; page++) {
    const [text, next] = (await ask('state', { path: 'note', page })).split(
      /\n… .* more lines?\. Ask again with "page": /,
    );
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(PAGE);
    whole += `${text}\n`;
    if (!next) break;
    expect(next).toBe(`${page + 1}.`);
  }
  expect(JSON.parse(whole.replaceAll('\\\n', ''))).toBe(note);
});

test('what the game prints is part of an answer, and not of the stream', async () => {
  const { ask } = await agentIn();
  await ask('open', { path: 'game.ts' });
  let answers = await ask('send', { command: { type: 'Print', times: 9 } });
  expect(answers).toContain('game, step 1: line 8');
  // What it writes to its own stream comes by another way, and may be later.
  await eventually(async () => expect((answers += await ask('moves'))).toContain('game: {"jsonrpc"'));
  expect((await ask('show', { step: 1 })).match(/line \d/g)).toHaveLength(9);
});

test('calls that are made at once are answered in their order', async () => {
  const { ask } = await agentIn();
  const calls = [ask('open', { path: 'game.ts' })];
  for (let i = 0; i < 20; i++) calls.push(ask('send', { command: add(1) }), ask('state', { path: 'total' }));
  const totals = (await Promise.all(calls)).filter((_, index) => index > 0 && index % 2 === 0);
  expect(totals).toEqual(Array.from({ length: 20 }, (_, index) => String(index + 1)));
});

test('long work reports progress and can be cancelled, and the session goes on', async () => {
  const { ask, write, edit } = await agentIn(undefined, ['--timeout', '3600']);
  write('hang.scenario.yaml', 'game: game.ts\nsteps:\n  - do: { type: Hang }\n    expect: { ok: true }\n');
  await ask('open', { path: 'game.ts' });
  await ask('send', { command: add(1) });
  async function cancelled(name, input, label) {
    const stop = new AbortController();
    const reports = [];
    const onprogress = (report) => reports.push(report) >= 2 && report.message.startsWith(label) && stop.abort();
    const running = ask(name, input, { signal: stop.signal, onprogress });
    // One that is cancelled while it waits its turn is never run.
    const waiting = ask('send', { command: add(50) }, { signal: stop.signal });
    await Promise.all([expect(running).rejects.toThrow(), expect(waiting).rejects.toThrow()]);
    expect(reports[1].progress).toBeGreaterThan(reports[0].progress);
  }
  await cancelled('send', { command: { type: 'Hang' } }, 'Running the commands');
  await cancelled('test', {}, 'Running scenarios');
  expect(await ask('send', { command: add(1) })).toContain('total 1 → 2');
  edit('worth.ts', 'by * 1', '{ for (;;); }');
  await cancelled('state', {}, 'Reloading');
  edit('worth.ts', '{ for (;;); }', 'by * 2');
  expect(await ask('state', { path: 'total' })).toMatch(/^Reloaded[^]*\n4$/);
});

function descendantsOf(pid: number): number[] {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const under = (parent: number) => pairs.flatMap(([id, of]) => (of === parent ? [id, ...under(id)] : []));
  return under(pid);
}

test.skipIf(process.platform === 'win32').each(['the end of its input', 'SIGTERM', 'SIGKILL'])(
  'no process outlives %s, even in an endless loop',
  async (ending) => {
    const env = { ...process.env, VERA_HOME: scratch() };
    const server = spawn(process.execPath, [CLI, 'mcp', '--timeout', '3600'], { cwd: project().folder, env });
    onTestFinished(() => void server.kill('SIGKILL'));
    let output = '';
    server.stdout.on('data', (text) => (output += text));
    const send = (id, method, params) =>
      server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    send(0, 'initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'test', version: '1' },
    });
    const calls = [
      ['open', { path: 'game.ts' }],
      ['send', { command: add(1) }],
      ['lines', {}],
      ['window', {}],
      ['send', { command: { type: 'Hang' } }],
    ];
    calls.forEach(([name, input], index) =>
      send(index + 1, 'tools/call', { name, arguments: input, _meta: { progressToken: index } }),
    );
    await eventually(() => expect(output).toMatch(/127\.0\.0\.1[^]*Running the commands/));
    const started = descendantsOf(server.pid);
    expect(started.length).toBeGreaterThanOrEqual(2);

    if (ending.startsWith('SIG')) server.kill(ending);
    else server.stdin.end();
    expect((await once(server, 'exit'))[0]).toBe(ending === 'SIGKILL' ? null : 0);
    await eventually(() => expect(started.filter(isRunning)).toEqual([]));
  },
);

test.each([
  ['the newest revision of the protocol', [CLI], { versionNegotiation: { mode: { pin: '2026-07-28' } } }],
  ['the desktop app’s executable', [join(ROOT, 'test/electron/as-electron.js'), join(ROOT, 'dist/electron.js')], {}],
])('works with %s', async (_, program, options) => {
  const { ask, client, noise } = await connect(
    [process.execPath, ...program, 'mcp'],
    project().folder,
    scratch(),
    options,
  );
  onTestFinished(() => client.close());
  await ask('open', { path: 'game.ts' });
  expect(await ask('send', { command: add(3) })).toContain('total 0 → 3');
  expect(noise).toEqual([]);
});

test('no other subcommand loads the SDK', () => {
  const seen = new Set<string>();
  const importsOf = (file: string, isFollowed: (path: string) => boolean): string[] => {
    if (seen.has(file)) return [];
    seen.add(file);
    return [...readFileSync(file, 'utf8').matchAll(/(?:from |import ?\(?)"([^"]+)"/g)].flatMap(([, path]) =>
      !path.startsWith('.') ? [path] : isFollowed(path) ? importsOf(join(file, '..', path), isFollowed) : [],
    );
  };
  expect(importsOf(CLI, (path) => !path.includes('/mcp-')).join()).not.toContain('modelcontextprotocol');
  seen.clear();
  expect(importsOf(CLI, () => true).join()).toContain('modelcontextprotocol');
});
