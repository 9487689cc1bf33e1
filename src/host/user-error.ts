import { getSystemErrorMap } from 'node:util';

/** A fault in what the user gave or asked for. It is shown as its message alone, which names the place and the remedy. */
export class UserError extends Error {
  /** 2 for bad usage or unreadable input; 1 where the game or a check failed. */
  readonly exitCode: 1 | 2;

  constructor(message: string, exitCode: 1 | 2 = 2) {
    super(message);
    this.exitCode = exitCode;
  }
}

const REASONS: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space, or choose another disk',
  EDQUOT: 'the disk quota is full. Free some space, or choose another disk',
  EISDIR: 'it is a folder, not a file',
};

/** The system's refusal to read or write `path`, as a `UserError`. Any other error is given back as it is. */
export function fileError(error: unknown, verb: 'read' | 'write', path: string): unknown {
  const { code, errno, syscall } = error as NodeJS.ErrnoException;
  if (!code || !errno || !syscall) return error;
  return new UserError(`Cannot ${verb} ${path}: ${REASONS[code] ?? getSystemErrorMap().get(errno)?.[1] ?? code}.`);
}
