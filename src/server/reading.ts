import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { readCommandsFile } from '../node/traces/commands-file.ts';
import type { TraceInput } from '../node/traces/reader.ts';
import type { Branch } from '../session/branch.ts';
import { readBranch, type TraceSource } from '../session/reading.ts';
import type { Session } from '../session/session.ts';
import { folderOf } from './session-folder.ts';
import { stampOf } from './trace-versions.ts';
import type { Workspace } from './workspace.ts';

/** A file or an upload, to be read into the session's folder. */
export function traceSource(workspace: Workspace, session: Session, input: TraceInput): TraceSource {
  const isFile = typeof input === 'string' && existsSync(input);
  return {
    fileName: typeof input === 'string' ? basename(input) : input.name,
    origin: isFile ? { kind: 'file', path: input, stamp: stampOf(input) } : { kind: 'text' },
    read: (options) => folderOf(session).read(input, options),
    giveWay: () => (workspace.session === session ? workspace.windows.started : undefined),
  };
}

/** Adds a trace or a save as a branch, and goes on reading it. */
export function addTrace(workspace: Workspace, session: Session, name: string, input: TraceInput): Promise<Branch> {
  return readBranch(session, name, traceSource(workspace, session, input));
}

export async function readScript(path: string): Promise<Session['script']> {
  return { commands: (await readCommandsFile(resolve(path))).map(({ command }) => command) };
}
