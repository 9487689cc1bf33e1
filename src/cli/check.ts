import { join } from 'node:path';
import { checkGame } from '../game-host/check-game.ts';
import { bundleWithSources } from '../game-host/check-workers.ts';
import { assertFolder } from '../node/outputs.ts';
import { writeRepros, type ReproFiles } from '../node/repro-files.ts';
import { basisOf, faultText, playedText, reproLines, verdictText } from '../report/check.ts';
import { quoted } from '../report/quoted.ts';
import { rangesFromHere, unreachedLines } from '../report/unreached-text.ts';
import { tallied, wiringJson, wiringLines } from '../report/wiring-text.ts';
import { UserError } from '../values/user-error.ts';
import type { Report } from '../check/check.ts';
import type { CheckStart } from '../check/fault.ts';
import type { Finding } from '../check/repro/repro.ts';
import { MOST_STEPS, type CheckOptions } from '../check/plan.ts';
import { printable, formatValue } from '../values/format.ts';
import { gameOptions, reportingProblems, readStartFlags, type GameFlags, type StartFlags } from './games.ts';
import { explainingCommand } from './explain-fault.ts';
import { colors, print, printJson, progress } from './output.ts';

interface CheckFlags extends GameFlags, StartFlags, CheckOptions {
  out?: string;
  workers?: number;
}

const SCRATCH = join('.vera', 'check');
const MOST_OUTCOMES = 8;

export async function check(module: string, flags: CheckFlags): Promise<number> {
  const { seed, runs, steps, search, shard, workers, out = SCRATCH } = flags;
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
  const options = { ...gameOptions(module, flags), seed, runs, steps, search, shard, workers, onProgress, ignore: out };
  let origin: CheckStart = {};
  const { report, repros } = await reportingProblems(module, flags, async () => {
    origin = await readStartFlags(flags);
    return checkGame(module, bundleWithSources(module), { ...options, origin });
  });
  const start = 'save' in origin ? { from: flags.from } : origin;

  let files: ReproFiles[] = [];
  try {
    files = await writeRepros(repros, module, out, flags.out === undefined);
  } finally {
    // What was found is worth having even if it cannot be written.
    const faults = report.faults.map((finding, i) => ({
      ...finding,
      ...files[i],
      explain: explainingCommand(repros[i]!, files[i]?.trace, module, flags),
    }));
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
  faults: (Finding & ReproFiles & { explain: string })[],
  module: string,
  { options, from }: StartFlags,
): void {
  const given =
    from !== undefined ? `, --from ${quoted(from)}` : options !== undefined ? `, --options ${quoted(options)}` : '';
  const { dim, yellow } = colors;
  print(`${playedText(report, given, colors)}\n`);
  for (const line of wiringLines(report.wiring, basisOf(report), colors)) print(line);
  if (report.unwired.length > 0)
    print(dim('Wire each in, play more with --runs, --steps or --search, or add it to the list named in brackets.'));
  for (const line of unreachedLines(rangesFromHere(report.unreached, module), colors)) print(line);
  for (const line of outcomeLines(report.outcomes)) print(line);
  faults.forEach((fault, i) => {
    print(`\n${faultText(fault, i + 1, module, colors)}`);
    for (const line of reproLines(fault, given, colors)) print(line);
    print(`  ${dim('why: ')} ${printable(fault.explain)}`);
    if (fault.scenario) print(`  ${dim('test:')} vera test ${quoted(fault.scenario)}`);
    if (fault.trace) print(`  ${dim('open:')} vera open ${quoted(fault.trace)} --game ${quoted(module)}`);
  });
  for (const note of new Set(report.cutShort)) print(`\n${yellow(printable(note))}`);
  print(`\n${verdictText(report, colors)}`);
}

function* outcomeLines(outcomes: Report['outcomes']): Generator<string> {
  if (outcomes.length === 0) return;
  const total = outcomes.reduce((sum, { games }) => sum + games, 0);
  yield `\n${colors.bold(`Outcomes of ${tallied(total, 'random game')}:`)}`;
  for (const { outcome, games } of outcomes.slice(0, MOST_OUTCOMES)) {
    const name = outcome === null ? colors.dim('still open') : printable(formatValue(outcome));
    yield `${games.toLocaleString('en').padStart(8)}  ${name}${games === 0 ? colors.dim(', which only the search reached') : ''}`;
  }
  if (outcomes.length > MOST_OUTCOMES)
    yield colors.dim(`  and ${outcomes.length - MOST_OUTCOMES} more, which --json lists`);
}
