import type { MissedMutant, MutationReport } from '../../mutate/mutate.ts';
import type { Colors } from '../../text/step.ts';
import { printable } from '../../values/format.ts';
import { counted } from '../../values/plural.ts';

/** The missed mutants under the lines that they are on, and then the counts. */
export function mutantLines({ caught, missed, harmless }: MutationReport, colors: Colors): string[] {
  const { bold, cyan, dim, green, red } = colors;
  const lines: string[] = [];
  let last: string | undefined;
  for (const mutant of missed) {
    const { file, line, part, name, change } = mutant;
    const heading = `${red('MISSED')} ${cyan(`${printable(file)}:${line}`)} ${part} ${bold(printable(name))}`;
    if (heading !== last) lines.push('', (last = heading));
    lines.push(`  ${printable(change)}${dim(`: ${evidenceOf(mutant)}`)}`);
  }
  lines.push('');
  const verdict = missed.length > 0 ? red(`${missed.length} missed`) : green('none missed');
  const left = harmless > 0 ? dim(` (and ${harmless} left out for altering nothing)`) : '';
  return [...lines, `${counted(caught, 'mutant')} caught, ${verdict}${left}`];
}

/** What a scenario could check in order to notice it. */
export function evidenceOf({ evidence, scenario }: MissedMutant): string {
  return printable(scenario ? `after ${scenario.file}:${scenario.line}, ${evidence}` : evidence);
}
