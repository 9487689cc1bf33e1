// What it takes an agent to find and fix the bugs of harness/planted-bugs.ts: calls and bytes read, by each front end.
// `npm run bench -- agent answers` also prints each answer.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../test/mcp/client.ts';
import { CLI, rounded, runNode } from './harness/measure.ts';
import { CHECK, CHECK_COMMAND, LEFT_OUT, PLANTED_BUGS, type CommandLine, type Tools } from './harness/planted-bugs.ts';
import { scratchFolder, writeIn } from './harness/scratch.ts';

const BY_HAND = 10;
const rows: Record<string, Record<string, number>> = {};
let task = '';

function count(route: 'CLI' | 'MCP', output: string, evidence: RegExp): RegExpExecArray {
  const row = (rows[task] ??= { 'CLI calls': 0, 'MCP calls': 0, 'CLI bytes': 0, 'MCP bytes': 0 });
  row[`${route} calls`]!++;
  row[`${route} bytes`]! += Buffer.byteLength(output);
  if (process.argv[2] === 'answers')
    console.log(`--- ${task}, ${route}, ${Buffer.byteLength(output)} bytes\n${output}`);
  const match = evidence.exec(output);
  if (!match) throw new Error(`${task}: the answer does not show ${evidence}.\n${output}`);
  return match;
}

function replaceIn(folder: string, file: string, from: string, to: string): void {
  const text = readFileSync(join(folder, file), 'utf8');
  if (!text.includes(from)) throw new Error(`${file} no longer has: ${from}`);
  writeFileSync(join(folder, file), text.replace(from, to));
}

const linesOf = (trace: string) =>
  readFileSync(trace, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const [forCli, forTools] = [scratchFolder(), scratchFolder()];
cpSync('fixtures/games/cards', forCli, { recursive: true });
for (const name of LEFT_OUT) rmSync(join(forCli, 'tests', `${name}.scenario.yaml`));
cpSync(forCli, forTools, { recursive: true });

/** Writes a player's trace, which ends with an effect that matches. Gives the card that the player complains of. */
function recordPlayer(filter: string): string {
  runNode([CLI, 'find', 'game.ts', filter, '--out', 'player.vera.jsonl'], forCli);
  cpSync(join(forCli, 'player.vera.jsonl'), join(forTools, 'player.vera.jsonl'));
  return /#\d+ \S+ id (\d+)/.exec(runNode([CLI, 'show', 'player.vera.jsonl', '--filter', filter], forCli).output)![1]!;
}

const cli: CommandLine = {
  vera(args, evidence, input) {
    const env = { ...process.env, CI: '', VERA_HOME: forCli };
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, ...(Array.isArray(args) ? args : args.split(' '))], {
      cwd: forCli,
      encoding: 'utf8',
      input,
      env,
    });
    // Progress depends on the machine, and a client does not show it to the model either.
    return count('CLI', stdout + stderr.replace(/^.* \d+%\n/gm, ''), evidence);
  },
  writeScenario(name, trace) {
    const [{ seed }, ...played] = linesOf(join(forCli, trace));
    const steps = played.map(({ command }) => ({ do: command }));
    writeIn(forCli, `tests/${name}.scenario.json`, JSON.stringify({ game: '../game.ts', seed, golden: true, steps }));
    count('CLI', '', /^/);
  },
};
const agent = await connect([process.execPath, CLI, 'mcp'], forTools, scratchFolder());
const call: Tools = async (name, input, evidence) =>
  count('MCP', await agent.ask(name, input, { timeout: 6e5 }), evidence);

for (const { report, file, right, wrong, recorded, byCommandLine, byTools } of PLANTED_BUGS) {
  task = report;
  for (const folder of [forCli, forTools]) replaceIn(folder, file, right, wrong);
  const card = recorded && recordPlayer(recorded);
  byCommandLine(cli, () => replaceIn(forCli, file, wrong, right), card);
  await byTools(call, () => replaceIn(forTools, file, wrong, right), card);
}
task = 'all is well';
cli.vera('test', /^8 passed/m);
cli.vera(CHECK_COMMAND, /No faults, and nothing unwired/);
await call('check', CHECK, /8 scenarios passed.\nNo faults, and nothing unwired/);

const columns = Object.keys(rows[task]!);
const total = Object.fromEntries(
  columns.map((name) => [name, Object.values(rows).reduce((sum, row) => sum + row[name]!, 0)]),
);
rows.total = total;

// Apart from the bugs: playing by hand, where each move is chosen from those on offer.
task = `${BY_HAND} moves by hand`;
const played: string[] = [];
for (let move = 0; move <= BY_HAND; move++) {
  cli.vera('run game.ts --commands - --out b.vera.jsonl', /step/, played.join('\n'));
  played.push(JSON.stringify(JSON.parse(cli.vera('ask b.vera.jsonl moves --game game.ts --json', /.+/)[0])[0]));
}
const FIRST_MOVE = /\d+ moves?:\n(.*)/;
let [, first] = await call('open', { path: 'game.ts' }, FIRST_MOVE);
for (let move = 0; move < BY_HAND; move++) [, first] = await call('send', { move: first, quiet: true }, FIRST_MOVE);

const listing = Buffer.byteLength(JSON.stringify(await agent.client.listTools()));
await agent.client.close();
console.table(rows);
const share = (what: string): number => rounded(total[`MCP ${what}`]! / total[`CLI ${what}`]!);
console.log(`For the bugs, the tools take ${share('calls')} of the calls and ${share('bytes')} of the output.`);
console.log(`Not counted: the listing of the tools, ${listing} bytes, and the manual of the command line.`);
