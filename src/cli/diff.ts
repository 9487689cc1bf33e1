import { compareStates, firstDivergence } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { finish } from '../history/task.ts';
import { changeLines, stepLines } from '../text/step.ts';
import { printable } from '../values/format.ts';
import { colors, print, printJson } from './output.ts';
import { changeJson } from './show.ts';
import { loadHistory } from './traces.ts';

export async function diff(first: string, second: string, { json = false }: { json?: boolean }): Promise<number> {
  return printComparison(await loadHistory(first), await loadHistory(second), [first, second], json);
}

/** Prints the first divergence, both source trees and the difference in state. Gives the exit code. */
export function printComparison(a: History, b: History, names: [string, string], json: boolean): number {
  const found = finish(firstDivergence(a, b));
  if (!found) {
    if (json) printJson({ same: true, steps: a.stepCount });
    else print(`The traces are the same: ${a.stepCount} steps, ${a.effectCount} effects.`);
    return 0;
  }
  const { step, summary } = found;
  const changes = compareStates(a, b, step);
  if (json) {
    const sides = { a: found.a === undefined ? null : found.a, b: found.b === undefined ? null : found.b };
    printJson({ same: false, ...found, ...sides, state: changes.map(changeJson) });
    return 1;
  }
  print(colors.bold(step === 0 ? 'The traces differ from the start.' : `The traces first differ at step ${step}.`));
  print(summary);
  [a, b].forEach((history, side) => {
    if (step === 0 || step > history.stepCount) return;
    print(`\n${colors.bold(side === 0 ? 'First' : 'Second')}: ${printable(names[side]!)}`);
    for (const line of stepLines(history.placed(step), { colors })) print(line);
  });
  print(changes.length > 0 ? '\nState, from the first to the second:' : '\nThe states are the same at that point.');
  for (const line of changeLines(changes, { colors })) print(`  ${line}`);
  return 1;
}
