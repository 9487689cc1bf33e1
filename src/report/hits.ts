// The times that a line ran, in a whole history.
import type { Stepper } from '../game-client/stepper.ts';
import { gameFile } from '../game-host/stepping-bundle.ts';
import type { Hit, HitQuery, ScanProgress } from '../stepping/answers.ts';
import type { Colors } from '../text/step.ts';
import { formatValue } from '../values/format.ts';
import { fail } from '../values/user-error.ts';
import { cursorText } from './state.ts';

const ROOM = 200;

/** Reads `FILE:LINE`, with `:COLUMN` or without. A file alone has no `query`. */
export function readPlace(stepper: Stepper, where: string, expression?: string): { file: string; query?: HitQuery } {
  const [, path, line, column] = /^(.*?)(?::(\d+))?(?::(\d+))?$/s.exec(where)!;
  const file = gameFile(stepper.client.bundle.entry, stepper.map, path!);
  if (line !== undefined)
    return { file, query: { file, line: +line, column: Math.max(0, +(column ?? 1) - 1), expression } };
  if (expression !== undefined) fail('BAD_INPUT', `An expression needs a line, as in ${path}:12.`);
  return { file };
}

/** Asks again and again, until the answer is about the whole history, or its steps up to `last`. */
export async function untilWhole<T extends ScanProgress>(
  ask: () => Promise<T>,
  report: (fraction: number) => void,
  last = Infinity,
): Promise<T> {
  let answer = await ask();
  for (; answer.partial && answer.scanned < last; answer = await ask())
    report(answer.scanned / Math.min(last, answer.steps));
  return answer;
}

export function hitText({ step, turn, target, value, error }: Hit, colors: Colors): string {
  const call =
    'call' in target
      ? `call ${target.call}`
      : 'derive' in target
        ? `derive ${target.derive} after ${cursorText(target.at)}`
        : `apply #${(target as { effect: number }).effect}`;
  const result = error ? colors.red(error) : value && ('value' in value ? formatValue(value.value, ROOM) : value.text);
  return [`step ${step}`, colors.dim(`turn ${turn}`), colors.dim(call), result].filter(Boolean).join('  ');
}

export function neverRanText(where: string, { skipped }: ScanProgress): string {
  if (skipped.length > 0) return `${where} did not run in any other step.`;
  return `${where} never ran in a rule, a reaction, an apply handler or a derive.`;
}

export function skippedText(steps: number[]): string {
  return `These steps are left out, as each hung, crashed or has too many hits: ${formatValue(steps).slice(1, -1)}.`;
}
