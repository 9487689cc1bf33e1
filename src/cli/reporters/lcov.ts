import type { Coverage } from '../../game-host/scenario-coverage.ts';
import { fromHere } from '../../game-host/suite.ts';
import { printable } from '../../values/format.ts';
import type { Summary } from './index.ts';

/** The first line of each record, which tells our file from another tool's. */
export const LCOV_TEST_NAME = 'TN:vera';

/** The tracefile that coverage services and editors read. They add up the records of a file that two games share. */
export function lcovReport({ coverage = [] }: Summary): string[] {
  return coverage.flatMap(({ game, code }) => code.files.flatMap((file) => recordOf(game, file)));
}

function recordOf(game: string, { file, lines, functions }: Coverage['code']['files'][number]): string[] {
  // A function is known by its name alone, so no two may share one.
  const uses = new Map<string, number>();
  const names = functions.map((fn) => {
    const name = printable(fn.name).replaceAll(',', ' ') || '(anonymous)';
    const use = uses.set(name, (uses.get(name) ?? 0) + 1).get(name)!;
    return use > 1 ? `${name} (${use})` : name;
  });
  const ran = (all: { count: number }[]): number => all.filter(({ count }) => count > 0).length;
  return [
    LCOV_TEST_NAME,
    `SF:${printable(fromHere(game, { file, line: 1 }).file)}`,
    ...functions.map(({ line }, i) => `FN:${line},${names[i]}`),
    ...functions.map(({ count }, i) => `FNDA:${count},${names[i]}`),
    `FNF:${functions.length}`,
    `FNH:${ran(functions)}`,
    ...lines.map(({ line, count }) => `DA:${line},${count}`),
    `LF:${lines.length}`,
    `LH:${ran(lines)}`,
    'end_of_record',
  ];
}
