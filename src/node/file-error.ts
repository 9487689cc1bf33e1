import { getSystemErrorMap } from 'node:util';
import { UserError } from '../values/user-error.ts';

const REASONS: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space, or choose another disk',
  EDQUOT: 'the disk quota is full. Free some space, or choose another disk',
  EISDIR: 'it is a folder, not a file',
};

/** Does something to a file or a folder that the user knows as `path`, and throws its failure as `fileError` words it. */
export function withFileErrors<T>(verb: 'read' | 'write', path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError(error, verb, path);
  }
}

/** The system's refusal to read or write `path`, as a `UserError`. Any other error is given back as it is. */
export function fileError(error: unknown, verb: 'read' | 'write', path: string): unknown {
  const { code, errno, syscall } = error as NodeJS.ErrnoException;
  if (!code || !errno || !syscall) return error;
  return new UserError(`Cannot ${verb} ${path}: ${REASONS[code] ?? getSystemErrorMap().get(errno)?.[1] ?? code}.`);
}
