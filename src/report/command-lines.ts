import type { Colors } from '../text/step.ts';
import { describeTagged } from '../values/format.ts';
import type { Tagged } from '../values/tagged.ts';

/** A run of equal commands takes one line. A list of more than `most` lines is told by its end. */
export function commandLines(commands: readonly Tagged[], colors: Colors, most = Infinity): string[] {
  const runs: { text: string; times: number }[] = [];
  for (const text of commands.map((command) => describeTagged(command))) {
    if (runs.at(-1)?.text === text) runs.at(-1)!.times++;
    else runs.push({ text, times: 1 });
  }
  const lines = runs.map(({ text, times }) => (times > 1 ? `${text} ${colors.dim(`× ${times}`)}` : text));
  return lines.length > most ? ['…', ...lines.slice(1 - most)] : lines;
}
