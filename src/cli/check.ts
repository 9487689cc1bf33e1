import { join } from 'node:path';
import { bundleToCheck, checkGame } from '../game-host/check-game.ts';
import { assertFolder } from '../node/outputs.ts';
import { writeRepros, type ReproFiles } from '../node/repro-files.ts';
import { describeProblem } from '../report/problem.ts';
import { quoted } from '../report/quoted.ts';
import { UserError } from '../values/user-error.ts';
import type { Report } from '../check/check.ts';
import type { CheckStart } from '../check/fault.ts';
import type { Finding } from '../check/findings.ts';
import { MOST_STEPS, type CheckOptions } from '../check/plan.ts';
import { printable, describeTagged } from '../values/format.ts';
import { gameOptions, reportingProblems, readStartFlags, type GameFlags, type StartFlags } from './games.ts';
import { colors, print, printJson, progress } from './output.ts';
import { rangesFromHere, unreachedLines } from './unreached-text.ts';
import { tallied, wiringJson, wiringLines } from './wiring-text.ts';

interface CheckFlags extends GameFlags, StartFlags, CheckOptions {
  out?: string;
  workers?: number;
}

const SCRATCH = join('.vera', 'check');
const MOST_LINKS = 14;
const MOST_LINES = 12;

export async function check(module: string, flags: CheckFlags): Promise<number> {
  const { seed, runs, steps, shard, workers, out = SCRATCH } = flags;
  for (const [name, value] of Object.entries({ runs, steps, workers }))
    if (value === 0) throw new UserError(`--${name} must be at least 1.`);
  if (steps && steps > MOST_STEPS)
    throw new UserError(`--steps can be at most ${MOST_STEPS}. For more play, raise --runs.`);
  assertFolder(out);
  const meters = new Map<string, (fraction: number) => void>();
  const onProgress = (phase: string, fraction: number): void => {
    if (!meters.has(phase)) meters.set(phase, progress(phase));
    meters.get(phase)!(fraction);
  };
  const options = { ...gameOptions(module, flags), seed, runs, steps, shard, workers, onProgress, ignore: out };
  let origin: CheckStart = {};
  const { report, repros } = await reportingProblems(module, flags, async () => {
    origin = await readStartFlags(flags);
    return checkGame(module, bundleToCheck(module), { ...options, origin });
  });
  const start = 'save' in origin ? { from: flags.from } : origin;

  let files: ReproFiles[] = [];
  try {
    files = await writeRepros(repros, module, out, flags.out === undefined);
  } finally {
    // What was found is worth having even if it cannot be written.
    const faults = report.faults.map((finding, i) => ({ ...finding, ...files[i] }));
    if (flags.json)
      printJson({
        ...report,
        ...start,
        faults,
        ...wiringJson(report.wiring),
        unreached: rangesFromHere(report.unreached, module),
      });
    else printReport(report, faults, module, flags);
  }
  return report.ok ? 0 : 1;
}

function printReport(
  report: Report,
  faults: (Finding & ReproFiles)[],
  module: string,
  { options, from }: StartFlags,
): void {
  const given =
    from !== undefined ? `, --from ${quoted(from)}` : options !== undefined ? `, --options ${quoted(options)}` : '';
  const { bold, dim, green, red } = colors;
  const { game, seed, runs, commands, scenarios, unwired, wiring, ok } = report;
  print(
    `${bold(printable(game))}, seed ${seed}${given}: ${tallied(commands, 'command')} in ${tallied(runs, 'game')}\n`,
  );
  const basis = scenarios > 0 ? `random play and ${tallied(scenarios, 'scenario')}` : 'random play';
  for (const line of wiringLines(wiring, basis, colors)) print(line);
  if (unwired.length > 0)
    print(dim('Wire each in, play more with --runs and --steps, or add it to the list named in brackets.'));
  for (const line of unreachedLines(rangesFromHere(report.unreached, module), colors)) print(line);
  faults.forEach((fault, i) => {
    const [headline, ...place] = describeProblem({ ...fault, chain: shortened(fault.chain) }, module)
      .split('\n')
      .map(printable);
    print(`\n${red(bold(`Fault ${i + 1}.`))} ${[headline, ...place].join('\n')}`);
    const shrunk = fault.reproduced ? '' : ', which did not show it again when played alone';
    print(`  with seed ${fault.seed}${given} and ${tallied(fault.commands.length, 'command')}${shrunk}`);
    for (const line of commandLines(fault)) print(`    ${line}`);
    if (fault.scenario) print(`  ${dim('test:')} vera test ${quoted(fault.scenario)}`);
    if (fault.trace) print(`  ${dim('open:')} vera open ${quoted(fault.trace)} --game ${quoted(module)}`);
  });
  const verdict = `${tallied(faults.length, 'fault')}, ${tallied(unwired.length, 'unwired part')}.`;
  print(`\n${ok ? green('No faults, and nothing unwired.') : red(verdict)}`);
}

/** A runaway's chain repeats itself for lines on end. */
function shortened(chain: Finding['chain']): Finding['chain'] {
  return chain.length > MOST_LINKS ? chain.toSpliced(6, chain.length - 10, { kind: 'and', name: 'so on' }) : chain;
}

/** A run of equal commands takes one line. A long list is told by its end. */
function commandLines({ commands }: Finding): string[] {
  const runs: { text: string; times: number }[] = [];
  for (const text of commands.map((command) => describeTagged(command))) {
    if (runs.at(-1)?.text === text) runs.at(-1)!.times++;
    else runs.push({ text, times: 1 });
  }
  const lines = runs.map(({ text, times }) => (times > 1 ? `${text} ${colors.dim(`× ${times}`)}` : text));
  return lines.length > MOST_LINES ? ['…', ...lines.slice(1 - MOST_LINES)] : lines;
}
