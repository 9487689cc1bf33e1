import { join } from 'node:path';
import { MOST_STEPS } from '../check/plan.ts';
import { findInGame } from '../game-host/check-game.ts';
import { bundleWithSources } from '../game-host/check-workers.ts';
import { assertReplaceable, TRACE } from '../node/outputs.ts';
import { exportTrace } from '../node/traces/writer.ts';
import { hideFromGit } from '../node/write-text.ts';
import { foundText } from '../report/check.ts';
import { commandLines } from '../report/command-lines.ts';
import { quoted } from '../report/quoted.ts';
import { printable } from '../values/format.ts';
import { UserError } from '../values/user-error.ts';
import { gameOptions, readStartFlags, reportingProblems, type GameFlags, type StartFlags } from './games.ts';
import { colors, print, printJson, progress } from './output.ts';

interface FindFlags extends GameFlags, StartFlags {
  seed?: string;
  steps?: number;
  search?: number;
  out?: string;
}

const SCRATCH = join('.vera', 'find');

export async function find(module: string, condition: string, flags: FindFlags): Promise<number> {
  const { seed, steps, search, out = join(SCRATCH, 'found.vera.jsonl') } = flags;
  if (steps !== undefined && (steps < 1 || steps > MOST_STEPS))
    throw new UserError(`--steps must be from 1 to ${MOST_STEPS}.`);
  const options = { ...gameOptions(module, flags), condition, seed, steps, search, onProgress: progress('Searching') };
  const { trace, ...result } = await reportingProblems(module, flags, async () => {
    assertReplaceable(out, TRACE);
    return findInGame(bundleWithSources(module), { ...options, origin: await readStartFlags(flags) });
  });
  if (trace && flags.out === undefined) hideFromGit(SCRATCH);
  if (trace) await exportTrace(out, trace);

  const { found, commands, notes } = result;
  if (flags.json) printJson({ ...result, trace: trace ? out : null });
  else {
    print(foundText(result, condition, result.seed, colors));
    for (const line of commandLines(commands, colors)) print(`  ${line}`);
    for (const note of notes) print(colors.yellow(printable(note)));
    if (found) print(`${colors.dim('open:')} vera open ${quoted(out)} --game ${quoted(module)}`);
  }
  return found ? 0 : 1;
}
