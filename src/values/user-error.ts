/** A line of the game's own code. The file is relative to the game module's folder, with forward slashes. */
export interface SourceLocation {
  file: string;
  line: number;
}

/** A call of one of the game's functions, at the line that it had reached. */
export interface StackFrame extends SourceLocation {
  /** As in the source. An anonymous function has none. */
  name?: string;
}

/** Something that went wrong, as data that can be sent and shown in place. All of it is plain text. */
export interface Problem extends Partial<SourceLocation> {
  /**
   * A `VeraError` code; `SYNTAX`, `LOAD`, `TIMEOUT`, `EXIT`, `OUT_OF_MEMORY` or `CRASH` for the game's process;
   * `BAD_INPUT`; `CANCELLED`; or `INTERNAL` for a bug of ours.
   */
  code: string;
  /** What happened, and the remedy where one is known. */
  message: string;
  chain?: { kind: string; name: string }[];
  /** The game's own calls, innermost first, where they are known. The first is at `file` and `line`. */
  stack?: StackFrame[];
  /** As on a `VeraError`. */
  effectType?: string;
}

/** A mistake in what the user gave, asked for or wrote. Anything else that the tools throw is a bug in vera-kit. */
export class UserError extends Error {
  readonly problem: Problem;

  /** A message alone has the code `BAD_INPUT`. */
  constructor(problem: string | Problem) {
    const whole = typeof problem === 'string' ? { code: 'BAD_INPUT', message: problem } : problem;
    super(whole.message);
    this.problem = whole;
  }
}

/** Where an error is, given the calls that it was thrown from. */
export function placeOfStack(stack: StackFrame[]): Pick<Problem, 'file' | 'line' | 'stack'> | undefined {
  return stack[0] && { file: stack[0].file, line: stack[0].line, stack };
}

export function fail(code: string, message: string): never {
  throw new UserError({ code, message });
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) fail('CANCELLED', 'Cancelled.');
}

/** What was thrown, as data. Anything but a `UserError` has the code `INTERNAL`, and its stack in the message. */
export function problemOf(thrown: unknown): Problem {
  if (thrown instanceof UserError) return thrown.problem;
  const detail = thrown instanceof Error ? (thrown.stack ?? thrown.message) : String(thrown);
  return { code: 'INTERNAL', message: `This is a bug in vera-kit. Please report it, with these lines:\n${detail}` };
}
