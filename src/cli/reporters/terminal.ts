import type { ScenarioResult } from '../../game-host/suite.ts';
import { PLAIN, stepLines, type Colors } from '../../text/step.ts';
import { printable } from '../../values/format.ts';
import { quoted } from '../../report/quoted.ts';
import { rangesFromHere, unreachedLines } from '../../report/unreached-text.ts';
import { scenarioFailureLines } from '../../report/step.ts';
import { tallied, wiringLines } from '../../report/wiring-text.ts';
import type { Summary } from './index.ts';
import { mutantLines } from './mutants.ts';

const MOST_TREE_LINES = 80;

export function resultLine(
  { name, file, failures, wrote }: ScenarioResult,
  { red, green, dim, yellow }: Colors,
): string {
  const mark = failures.length > 0 ? red('✕') : green('✓');
  return `${mark} ${printable(name)} ${dim(printable(file))}${wrote ? yellow(` wrote ${printable(wrote)}`) : ''}`;
}

export function terminalReport(summary: Summary, results: readonly ScenarioResult[], colors = PLAIN): string[] {
  const { bold, red, green, dim } = colors;
  const { passed, failed, skipped, ms, error, mutants, notMutated } = summary;
  if (error) return [];
  const reports = results
    .filter(({ failures }) => failures.length > 0)
    .flatMap((result) => [
      '',
      `${red('FAIL')} ${bold(printable(result.name))}`,
      ...failureLines(result, colors).map((line) => line && `  ${line}`),
    ]);
  const counts = [
    failed > 0 && red(`${failed} failed`),
    green(`${passed} passed`),
    skipped > 0 && `${skipped} not run`,
  ];
  const tables = (summary.coverage ?? []).flatMap(({ game, scenarios, wiring, code }) => {
    const lines = code.files.flatMap((file) => file.lines);
    const reached = lines.filter(({ count }) => count > 0).length;
    return [
      '',
      bold(printable(game)),
      ...wiringLines(wiring, tallied(scenarios, 'scenario'), colors),
      ...unreachedLines(rangesFromHere(code.unreached, game), colors),
      `Reached ${reached.toLocaleString('en')} of ${tallied(lines.length, 'line')}.`,
    ];
  });
  if (summary.lcov) tables.push(dim(`Wrote ${printable(summary.lcov)}`));
  const mutation = mutants ? mutantLines(mutants, colors) : notMutated ? ['', colors.yellow(notMutated)] : [''];
  return [
    ...tables,
    ...reports,
    ...mutation,
    `${counts.filter(Boolean).join(', ')} ${dim(`in ${(ms / 1000).toFixed(2)} s`)}`,
  ];
}

/** All that there is to say of a scenario that failed. */
export function failureLines(result: ScenarioResult, colors = PLAIN): string[] {
  const { dim } = colors;
  const tree = treeLines(result, colors);
  const { rerun, open } = commandsFor(result);
  return [
    ...result.failures.flatMap((failure) => scenarioFailureLines(failure, colors)),
    ...(tree.length > 0 ? ['', ...tree] : []),
    '',
    `${dim('rerun:')} ${rerun}`,
    ...(open ? [`${dim('debug:')} ${open}`] : []),
  ];
}

/** The source tree and changes of the step that failed. */
export function treeLines({ run, failures }: ScenarioResult, colors = PLAIN): string[] {
  const number = failures[0]?.step ?? 0;
  const step = run?.steps[number - 1];
  if (!step) return [];
  const firstEffect = run.steps.slice(0, number - 1).reduce((sum, { effects }) => sum + effects.length, 0);
  const lines: string[] = [];
  for (const line of stepLines({ step, number, firstEffect }, { colors, mostChanges: 10 })) {
    if (lines.push(line) >= MOST_TREE_LINES) return [...lines, colors.dim('… the rest is in the trace')];
  }
  return lines;
}

export function commandsFor({ file, trace, game }: ScenarioResult): { rerun: string; open?: string } {
  return {
    rerun: `vera test ${quoted(file)}`,
    ...(trace && { open: `vera open ${quoted(trace)} --game ${quoted(game!)}` }),
  };
}
