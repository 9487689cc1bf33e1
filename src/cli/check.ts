import { join } from 'node:path';
import { checkGame } from '../game-host/check-game.ts';
import { bundleWithSources } from '../game-host/check-workers.ts';
import { assertFolder } from '../node/outputs.ts';
import { writeRepros, type ReproFiles } from '../node/repro-files.ts';
import { describeProblem } from '../report/problem.ts';
import { quoted } from '../report/quoted.ts';
import { UserError } from '../values/user-error.ts';
import type { Report } from '../check/check.ts';
import type { CheckStart } from '../check/fault.ts';
import type { Finding } from '../check/repro/repro.ts';
import { MOST_STEPS, type CheckOptions } from '../check/plan.ts';
import { printable, formatValue } from '../values/format.ts';
import { gameOptions, reportingProblems, readStartFlags, type GameFlags, type StartFlags } from './games.ts';
import { explainingCommand } from './explain-fault.ts';
import { commandLines } from './command-lines.ts';
import { colors, print, printJson, progress } from './output.ts';
import { rangesFromHere, unreachedLines } from './unreached-text.ts';
import { tallied, wiringJson, wiringLines } from './wiring-text.ts';

interface CheckFlags extends GameFlags, StartFlags, CheckOptions {
  out?: string;
  workers?: number;
}

const SCRATCH = join('.vera', 'check');
const MOST_LINKS = 14;
const MOST_COMMAND_LINES = 12;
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
  const { bold, dim, green, red, yellow } = colors;
  const { game, seed, runs, commands, searched, scenarios, unwired, wiring, ok } = report;
  const search = searched > 0 ? `, and ${searched.toLocaleString('en')} in a search` : '';
  print(
    `${bold(printable(game))}, seed ${seed}${given}: ${tallied(commands, 'command')} in ${tallied(runs, 'game')}${search}\n`,
  );
  const sources = ['random play', searched > 0 && 'search', scenarios > 0 && tallied(scenarios, 'scenario')];
  const basis = new Intl.ListFormat('en-GB').format(sources.filter((source) => source !== false));
  for (const line of wiringLines(wiring, basis, colors)) print(line);
  if (unwired.length > 0)
    print(dim('Wire each in, play more with --runs, --steps or --search, or add it to the list named in brackets.'));
  for (const line of unreachedLines(rangesFromHere(report.unreached, module), colors)) print(line);
  for (const line of outcomeLines(report.outcomes)) print(line);
  faults.forEach((fault, i) => {
    const [headline, ...place] = describeProblem({ ...fault, chain: shortened(fault.chain) }, module)
      .split('\n')
      .map(printable);
    print(`\n${red(bold(`Fault ${i + 1}.`))} ${[headline, ...place].join('\n')}`);
    const shrunk = fault.reproduced ? '' : ', which did not show it again when played alone';
    print(`  with seed ${fault.seed}${given} and ${tallied(fault.commands.length, 'command')}${shrunk}`);
    for (const line of commandLines(fault.commands, MOST_COMMAND_LINES)) print(`    ${line}`);
    print(`  ${dim('why: ')} ${printable(fault.explain)}`);
    if (fault.scenario) print(`  ${dim('test:')} vera test ${quoted(fault.scenario)}`);
    if (fault.trace) print(`  ${dim('open:')} vera open ${quoted(fault.trace)} --game ${quoted(module)}`);
  });
  for (const note of new Set(report.cutShort)) print(`\n${yellow(printable(note))}`);
  const verdict = `${tallied(faults.length, 'fault')}, ${tallied(unwired.length, 'unwired part')}.`;
  print(`\n${ok ? green('No faults, and nothing unwired.') : red(verdict)}`);
}

/** A runaway's chain repeats itself for lines on end. */
function shortened(chain: Finding['chain']): Finding['chain'] {
  return chain.length > MOST_LINKS ? chain.toSpliced(6, chain.length - 10, { kind: 'and', name: 'so on' }) : chain;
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
