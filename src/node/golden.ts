import { existsSync } from 'node:fs';
import { firstDivergence } from '../history/compare.ts';
import { History } from '../history/history.ts';
import { finish } from '../history/task.ts';
import type { ScenarioFailure, Placed } from '../scenario/model.ts';
import type { Header, Step } from '../trace/step.ts';
import { encodeHeader, encodeStep } from '../trace/write.ts';
import { contrastValues } from '../values/contrast.ts';
import { openTrace } from './traces/open.ts';
import { exportTrace } from './traces/writer.ts';
import { shown } from './find-scenarios.ts';

/** `create` writes a golden that is missing, `update` also one that differs, and `compare` writes none. */
export type GoldenMode = 'compare' | 'create' | 'update';

export function traceLines(header: Header, steps: readonly Step[]): string[] {
  return [encodeHeader(header), ...steps.map(encodeStep)];
}

export async function checkGolden(
  golden: Placed<string>,
  header: Header,
  steps: Step[],
  mode: GoldenMode,
): Promise<ScenarioFailure | 'same' | 'written'> {
  const stored = existsSync(golden.value);
  const failure = stored
    ? await compare(golden, header, steps).catch((error: Error) => refusal(golden, error.message))
    : refusal(golden, `The golden trace ${shown(golden.value)} is missing. Write it with --update, and commit it.`);
  if (!failure) return 'same';
  if (mode === 'compare' || (stored && mode === 'create')) return failure;
  return exportTrace(golden.value, traceLines(header, steps)).then(
    () => 'written',
    (error: Error) => refusal(golden, error.message),
  );
}

function refusal({ at }: Placed<string>, message: string): ScenarioFailure {
  return { kind: 'golden', message, ...at };
}

async function compare(golden: Placed<string>, header: Header, steps: Step[]): Promise<ScenarioFailure | undefined> {
  const stored = await openTrace(golden.value);
  try {
    await stored.loaded;
    stored.reader.assertWhole('Write it again with --update.');
    const now = new History(header);
    for (const step of steps) now.append(step);
    const found = finish(firstDivergence(stored.history, now));
    if (!found) return undefined;
    const { step, summary, a, b } = found;
    const where = `The golden trace ${shown(golden.value)} (first) and this run (second) part at ${step > 0 ? `step ${step}` : 'the start'}.`;
    const message = `${where}\n${summary}\nIf the change is meant, run with --update.`;
    const { first, second } = contrastValues(a, b, 200);
    return {
      ...refusal(golden, message),
      expected: first,
      actual: second,
      ...(step > 0 && { step }),
    };
  } finally {
    stored.lines.close();
  }
}
