// The debugger's server over its socket: the time a command takes, `vera run`, and reloads. Build `node` first.
// node scripts/bench.js server [RELOADS]
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createBirpc } from 'birpc';
import { WebSocket } from 'ws';
import { Replayer } from '../src/runner/replay.ts';
import type { Outcome, ServerApi, Status, WindowApi } from '../src/server/api.ts';
import { encodeStep } from '../src/tracefile/write.ts';
import { parse, stringify } from '../src/values/encode.ts';

const folder = mkdtempSync(join(tmpdir(), 'vera-bench-'));
const reportMemory = `process.on('message', () => (gc(), process.send(process.memoryUsage()))); process.channel.unref()`;
const server = fork('dist/cli.js', ['open', '--no-launch'], {
  execArgv: ['--expose-gc', '--import', `data:text/javascript,${reportMemory}`],
  env: { ...process.env, VERA_HOME: join(folder, 'home') },
  stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
});
const socket = new WebSocket(new URL('rpc', String(await once(server.stdout!, 'data')).trim()));
await once(socket, 'open');
let onStatus = (_: Status): void => {};
const rpc = createBirpc<ServerApi, WindowApi>(
  { status: (status) => onStatus(status), printed() {} },
  {
    post: (text: string) => socket.send(text),
    on: (listener) => void socket.on('message', (data) => listener(String(data))),
    serialize: stringify,
    deserialize: (text: string) => parse(text),
  },
);

function valueOf<T>(outcome: Outcome<T>): T {
  if (!outcome.ok) throw new Error(outcome.problem.message);
  return outcome.value;
}

function write(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const writeWalkers = (size: number, entities: number, damage = 1): string =>
  write(
    `walkers-${size}.mjs`,
    `export default {
      name: 'walkers',
      setup: (rng) => ({
        map: Array.from({ length: ${size} }, () => Array.from({ length: ${size} }, () => rng.int(0, 1))),
        entities: Array.from({ length: ${entities} }, (_, id) => ({ id, x: id % ${size}, y: 0, hp: 1e6 })),
      }),
      rules: { Walk: ({ id }, { state }, rng) => ({ effects: [{ type: 'Entity.Move', id, y: rng.int(0, ${size - 1}) }] }) },
      reactions: { 'Entity.Move': { burn: ({ id, y }, { state }) => (state.map[y][state.entities[id].x] ? [{ type: 'Entity.Hurt', id, by: ${damage} }] : []) } },
      apply: {
        'Entity.Move': (state, { id, y }) => void (state.entities[id].y = y),
        'Entity.Hurt': (state, { id, by }) => void (state.entities[id].hp -= by),
      },
      moves: () => [{ type: 'Walk', id: 0 }],
      view: ({ state }) => ({ kind: 'grid', rows: state.map.slice(0, 20).map((row) => row.slice(0, 30).join('')) }),
    };`,
  );
const walks = (count: number) => Array.from({ length: count }, (_, i) => ({ type: 'Walk', id: i % 20 }));

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function playScript(commands: unknown[]): Promise<void> {
  valueOf(await rpc.loadScript(write('script.json', JSON.stringify(commands))));
  valueOf(await rpc.sendScript(commands.length));
}

/** A command, and what a window then asks for. */
async function commandTimes(label: string): Promise<void> {
  const times: number[] = [];
  for (const command of walks(300)) {
    const work = async (): Promise<unknown> => {
      const { branch, step } = valueOf(await rpc.send(command));
      return Promise.all([
        rpc.step(branch, step),
        rpc.steps(branch, step - 30, 30),
        rpc.changes(branch, { step }, 0, 100),
        rpc.children(branch, { state: { step } }, [], 0, 100),
        rpc.scene(branch, { step }),
      ]);
    };
    times.push(await timed(work));
  }
  times.sort((a, b) => a - b);
  console.log(`command, ${label}: median ${times[150]!.toFixed(1)} ms, 95th ${times[285]!.toFixed(1)} ms`);
}

/** From the save to the status that tells of it. */
async function reloadTime(save: () => unknown): Promise<number> {
  const { version } = (await rpc.status()).session!.game!;
  return timed(() => {
    save();
    return new Promise<void>((done) => (onStatus = ({ session }) => void (session!.game!.version > version && done())));
  });
}

for (const [size, entities] of [
  [32, 20],
  [256, 2000],
] as const) {
  const [name, game] = [`${size}×${size}`, writeWalkers(size, entities)];
  valueOf(await rpc.open(game));
  await commandTimes(`${name}, new game`);
  await playScript(walks(9700));
  console.log(
    `reload, ${name}, 10,000 commands: ${(await reloadTime(() => writeWalkers(size, entities, 2))).toFixed(0)} ms`,
  );
  await playScript(walks(90_000));
  await commandTimes(`${name}, after 100,000`);

  const commands = walks(200_000);
  const args = [
    'dist/cli.js',
    'run',
    game,
    '--commands',
    write('run.json', JSON.stringify(commands)),
    '--out',
    join(folder, 'out.jsonl'),
  ];
  const run = await timed(() => execFileSync(process.execPath, args));
  const replayer = new Replayer((await import(pathToFileURL(game).href)).default, { seed: '0' });
  const bare = await timed(() => commands.forEach((command) => encodeStep(replayer.play({ command }))));
  console.log(
    `run --out, ${name}, 200,000 commands: ${run.toFixed(0)} ms, ${(run / bare).toFixed(2)}× the engine and encoder alone`,
  );
}

cpSync('fixtures/games/dungeon', join(folder, 'dungeon'), { recursive: true });
const dungeon = join(folder, 'dungeon', 'game.ts');
const trace = join(folder, 'dungeon.jsonl');
execFileSync(process.execPath, ['dist/cli.js', 'run', dungeon, '--random', '10000', '--out', trace]);
valueOf(await rpc.open(trace));
valueOf(await rpc.attachGame(dungeon));
while ((await rpc.status()).progress || (await rpc.status()).session!.branches[0]!.loading);
const { steps } = (await rpc.status()).session!.branches[0]!;
for (let i = 0; i < 3; i++) {
  console.log(
    `reload, dungeon, ${steps} commands: ${(await reloadTime(() => writeFileSync(dungeon, readFileSync(dungeon)))).toFixed(0)} ms`,
  );
}

const reloads = Number(process.argv[2] ?? 50);
valueOf(await rpc.open(writeWalkers(32, 20)));
await playScript(walks(200));
for (let i = 1; i <= reloads; i++) {
  await reloadTime(() => writeWalkers(32, 20, i + 1));
  if (i % Math.ceil(reloads / 5) !== 0) continue;
  server.send('');
  const [{ heapUsed, rss }] = await once(server, 'message');
  console.log(
    `heap after ${i} reloads: ${(heapUsed / 2 ** 20).toFixed(1)} MB, of ${(rss / 2 ** 20).toFixed(0)} MB in all`,
  );
}

server.kill();
await once(server, 'exit');
rmSync(folder, { recursive: true });
