import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { contentOf } from '../node/content-of.ts';
import { isGameFile } from '../node/file-kinds.ts';
import { runGame } from '../game-host/run-game.ts';
import { assertReplaceable, TRACE } from '../node/outputs.ts';
import { readCommandsFile } from '../node/traces/commands-file.ts';
import { describeProblem } from '../report/problem.ts';
import { codeVersion } from '../server/code-version.ts';
import { LONG_RUN } from '../session/confirm.ts';
import { UserError } from '../values/user-error.ts';
import type { ScriptCommand } from '../trace/commands.ts';
import { formatValue, printable } from '../values/format.ts';
import { counted } from '../values/plural.ts';
import {
  gameOptions,
  inspectorFor,
  type InspectFlags,
  reportingProblems,
  readStartFlags,
  type GameFlags,
  type StartFlags,
} from './games.ts';
import { colors, print, printError, printJson, printNote, progress } from './output.ts';

interface RunFlags extends GameFlags, StartFlags, InspectFlags {
  seed: string;
  commands?: string;
  random?: number;
  out?: string;
}

export async function run(module: string, flags: RunFlags): Promise<number> {
  const { random, out, from } = flags;
  if ((flags.commands === undefined) === (random === undefined)) {
    throw new UserError('Say what to play: either --commands FILE or --random N.');
  }
  if (from === '-' && flags.commands === '-') throw new UserError('Only one of --from and --commands can be -.');
  const inputs = [module, flags.commands, from];
  if (out !== undefined && (isGameFile(out) || inputs.some((path) => path && resolve(path) === resolve(out)))) {
    throw new UserError(`--out would write a trace over ${out}. Give a name that ends in .vera.jsonl.`);
  }
  if (out !== undefined) assertReplaceable(out, TRACE);
  let script: ScriptCommand[] | undefined;
  const commands = random ?? (async () => (script = await readCommandsFile(flags.commands!)));
  const [sources, data] = [new Map<string, string>(), new Map<string, Buffer>()];
  const options = {
    ...gameOptions(module, flags),
    inspector: await inspectorFor(flags),
    commands,
    sources,
    fileRead: (file: string) => void (data.has(file) || data.set(file, contentOf(file))),
    out,
    onProgress: progress('Running'),
  };
  const result = await reportingProblems(module, flags, async () =>
    runGame(module, { ...options, start: { seed: flags.seed, ...(await readStartFlags(flags)) } }),
  );
  const { game, seed, steps, effects, rejected, outcome, error } = result;
  if (out !== undefined && steps >= LONG_RUN)
    await noteVersion(out, steps, codeVersion(realpathSync(module), [...sources, ...data]));

  if (script?.length === 0) printNote(`${flags.commands} holds no commands.`);
  if (flags.json) printJson(out === undefined ? result : { ...result, out });
  else {
    print(
      `${colors.bold(printable(game))}, seed ${seed}: ${counted(steps, 'step')}, ${counted(effects, 'effect')}, ${rejected} rejected`,
    );
    if (outcome !== undefined) print(`Outcome: ${formatValue(outcome, 2000)}`);
    if (out !== undefined) print(`Wrote ${printable(out)}`);
  }
  if (error) {
    const from = script ? ` (${flags.commands}, line ${script[steps - 1]!.line})` : '';
    printError(`Step ${steps} failed${from}.\n${describeProblem(error, module)}`);
  } else if (random !== undefined && steps < random) printNote(`The game offered no moves after step ${steps}.`);
  return error ? 1 : 0;
}

/** Lets the debugger play on from a long trace without first replaying it. */
async function noteVersion(path: string, steps: number, version: string): Promise<void> {
  const { defaultHome } = await import('../server/settings.ts');
  const { stampOf, traceVersionsIn } = await import('../server/trace-versions.ts');
  traceVersionsIn(defaultHome()).set({ path, stamp: stampOf(path), steps }, version);
}
