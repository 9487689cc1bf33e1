import { bundleGame } from '../host/bundle.ts';
import { checkGame } from '../host/check/check-game.ts';
import type { GameFlags } from './game-options.ts';
import { gameOptions, reportingProblems } from './game-problems.ts';
import { print, progress } from './output.ts';
export async function check(module: string, flags: any): Promise<number> {
  const { report } = await reportingProblems(module, flags, () => checkGame(bundleGame(module), { ...flags, ...gameOptions(module, flags), onProgress() {} }));
  for (const f of report.faults) print(`${f.code} ${f.file}:${f.line} ${f.reproduced} ${f.message}\n    ${f.seed} ${JSON.stringify(f.commands).slice(0,300)}`);
  print(JSON.stringify([report.runs, report.commands, report.unwired.map(p => p.id + p.note)]));
  return 0;
}
