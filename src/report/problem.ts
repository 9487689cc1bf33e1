import { gameFilePath } from '../node/paths.ts';
import { errorLines } from '../text/step.ts';
import type { Problem } from '../values/user-error.ts';

/** The message, the chain, and the place as a path from the working folder, which terminals make a link of. */
export function describeProblem({ chain = [], file, stack, ...problem }: Problem, module: string): string {
  if (problem.code === 'BAD_INPUT' || problem.code === 'INTERNAL') return problem.message;
  const fromHere = (path: string): string => gameFilePath(module, path);
  const frames = stack && { stack: stack.map((frame) => ({ ...frame, file: fromHere(frame.file) })) };
  return errorLines({ ...problem, chain, ...(file && { file: fromHere(file) }), ...frames }).join('\n');
}
