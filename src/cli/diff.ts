import { outcomeOf } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { finish } from '../history/task.ts';
import { compareTraces } from '../node/traces/tail.ts';
import { readTrace, type TraceReader } from '../node/traces/reader.ts';
import { UserError } from '../values/user-error.ts';
import { changeLines, stepLines } from '../text/step.ts';
import type { Outcome } from '../trace/divergence.ts';
import type { Change } from '../values/change.ts';
import { printable } from '../values/format.ts';
import { counted } from '../values/plural.ts';
import { changeJson } from '../queries/json.ts';
import { colors, print, printJson, printNote, progress } from './output.ts';

export async function diff(first: string, second: string, { json = false }: { json?: boolean }): Promise<number> {
  if (first === '-' && second === '-') throw new UserError('Only one of the two traces can be standard input.');
  const readers: TraceReader[] = [];
  try {
    for (const path of [first, second])
      readers.push(await readTrace(path, { onProgress: progress(`Reading ${path}`) }));
    const outcome = await compareTraces(readers[0]!, readers[1]!, progress('Comparing'));
    for (const notice of new Set(readers.flatMap(({ notices }) => notices))) printNote(notice);
    return printOutcome(outcome, [first, second], json);
  } finally {
    for (const { bytes } of readers) bytes.close();
  }
}

export function printComparison(a: History, b: History, names: [string, string], json: boolean): number {
  return printOutcome(finish(outcomeOf(a, b)), names, json);
}

/** Prints the first divergence, both source trees and the difference in state. Gives the exit code. */
function printOutcome(outcome: Outcome, names: [string, string], json: boolean): number {
  if (outcome.kind === 'same') {
    if (json) printJson({ same: true, steps: outcome.steps });
    else print(`The traces are the same: ${counted(outcome.steps, 'step')}, ${counted(outcome.effects, 'effect')}.`);
    return 0;
  }
  const { sides, state: changes, ...found } = outcome;
  const { step, summary } = found;
  if (json) {
    const side = (value: unknown): unknown =>
      value && found.kind === 'change' ? changeJson(value as Change) : (value ?? null);
    printJson({ same: false, ...found, a: side(found.a), b: side(found.b), state: changes.map(changeJson) });
    return 1;
  }
  print(colors.bold(step === 0 ? 'The traces differ from the start.' : `The traces first differ at step ${step}.`));
  print(summary);
  sides.forEach((placed, side) => {
    if (!placed) return;
    print(`\n${colors.bold(side === 0 ? 'First' : 'Second')}: ${printable(names[side]!)}`);
    for (const line of stepLines(placed, { colors })) print(line);
  });
  print(changes.length > 0 ? '\nState, from the first to the second:' : '\nThe states are the same at that point.');
  for (const line of changeLines(changes, { colors })) print(`  ${line}`);
  return 1;
}
