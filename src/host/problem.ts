import type { StepError } from '../tracefile/step.ts';

/** A line of the game's own code. The file is relative to the game module's folder, with forward slashes. */
export interface SourceLocation {
  file: string;
  line: number;
}

/** Something that went wrong, ready to show in place. All of it is plain text. */
export interface Problem extends Partial<SourceLocation> {
  /** A `VeraError` code, or `SYNTAX`, `LOAD`, `TIMEOUT`, `EXIT`, `OUT_OF_MEMORY`, `CRASH`, `BAD_INPUT`, `CANCELLED`. */
  code: string;
  /** What happened, and the remedy where one is known. */
  message: string;
  chain?: StepError['chain'];
}

/** Carries a problem to whoever will show it. Unlike other errors, it is no fault of ours. */
export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/** The same error at another place, or at none. */
export function placedAt({ file, line, ...error }: StepError, place: SourceLocation | undefined): StepError {
  return { ...error, ...place };
}

export function fail(code: string, message: string): never {
  throw new ProblemError({ code, message });
}

/** Any other error is taken to be about the input, as those of files and paths are. */
export function problemOf(thrown: unknown): Problem {
  if (thrown instanceof ProblemError) return thrown.problem;
  return { code: 'BAD_INPUT', message: thrown instanceof Error ? thrown.message : String(thrown) };
}
