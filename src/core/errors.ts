import { formatValue } from '../values/format.ts';

/** Stable names for what went wrong. */
export type ErrorCode =
  | 'UNKNOWN_COMMAND'
  | 'INVALID_COMMAND'
  | 'UNKNOWN_EFFECT'
  | 'GAME_THREW'
  | 'CASCADE_LIMIT'
  | 'WORK_LIMIT'
  | 'IMPURE'
  | 'INVARIANT'
  | 'BAD_VALUE'
  | 'STALE_DERIVE'
  | 'BAD_ROLL'
  | 'INVALID_GAME'
  | 'INVALID_OPTIONS'
  | 'INVALID_SAVE'
  | 'INVALID_MARK'
  | 'NO_TRACE';

/** One stop on the way to an error. An effect is named by its type. */
export interface ChainLink {
  kind:
    | 'command'
    | 'rule'
    | 'effect'
    | 'reaction'
    | 'derive'
    | 'invariant'
    | 'edit'
    | 'setup'
    | 'turn'
    | 'moves'
    | 'outcome'
    | 'migrate';
  name: string;
}

/** Every error that the engine throws. The dispatch or edit that it came from has been undone. */
export class VeraError extends Error {
  override readonly name = 'VeraError';
  readonly code: ErrorCode;
  /** The message without the chain. */
  readonly detail: string;
  /** What led here, outermost first: command, rule, effect, reaction, and so on. */
  chain: ChainLink[] = [];
  /** For `STALE_DERIVE`, the effect type that the derive's `on` list leaves out. */
  declare effectType?: string;
  /** The start of `detail`, where the rest is advice that an earlier release worded differently. */
  declare fact?: string;

  constructor(code: ErrorCode, detail: string, options?: ErrorOptions) {
    super(detail, options);
    this.code = code;
    this.detail = detail;
  }
}

/** Whatever was thrown as a `VeraError`, with `outer` put at the front of its chain. */
export function within(outer: ChainLink[], thrown: unknown): VeraError {
  const error = thrown instanceof VeraError ? thrown : new VeraError('GAME_THREW', describe(thrown), { cause: thrown });
  const message = error.message;
  error.chain = [...outer, ...error.chain];
  if (error.chain.length > 0) {
    error.message = `${error.detail}\n  in ${error.chain.map(({ kind, name }) => `${kind} ${name}`).join(' → ')}`;
    error.stack = error.stack?.replace(message, () => error.message);
  }
  return error;
}

function describe(thrown: unknown): string {
  try {
    if (!(thrown instanceof Error)) return `The game threw ${formatValue(thrown, 200)}`;
    if (thrown.name !== 'DataCloneError') return `${thrown.name}: ${thrown.message}`;
    return `structuredClone cannot copy a function, or state that is behind a proxy. Use clone from 'vera-kit' instead.`;
  } catch {
    return 'The game threw a value that cannot be read.';
  }
}

/** Refuses what an async function returned. */
export function refusePromise(result: unknown, who: string): void {
  if (!(result instanceof Promise)) return;
  // It may yet reject, and must not take the process down after the real fault has been reported.
  result.catch(() => {});
  throw new VeraError('BAD_VALUE', `${who} is async, but must be synchronous. Await first, then dispatch the result.`);
}
