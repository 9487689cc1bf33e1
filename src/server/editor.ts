import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { existsSync } from 'node:fs';
import { fail } from '../values/user-error.ts';

// The launcher reports only failure, and an editor that is missing fails at once.
const FAILS_WITHIN_MS = 300;

/** Opens a line in the editor that `LAUNCH_EDITOR`, a running editor, `VISUAL` or `EDITOR` names. */
export async function openEditor(path: string, line: number): Promise<void> {
  if (!existsSync(path)) fail('BAD_INPUT', `${path} is no longer there.`);
  const { default: launch } = await import('launch-editor');
  // The launcher takes these for one program's name, and splits only what it is given, such as `code --wait`.
  const named = process.env.LAUNCH_EDITOR || process.env.VISUAL || process.env.EDITOR || '';
  const withOptions = /\s-/.test(named) && !existsSync(named) ? named : undefined;
  const failed = await new Promise<boolean>((resolve) => {
    // It does not give the process that it starts, which would keep ours from ending until the editor is closed.
    const release = (started: unknown): void =>
      queueMicrotask(() => (started as { process: ChildProcess }).process.unref());
    subscribe('child_process', release);
    try {
      launch(`${path}:${line}`, withOptions, () => resolve(true));
    } finally {
      unsubscribe('child_process', release);
    }
    setTimeout(resolve, FAILS_WITHIN_MS, false);
  });
  if (failed) fail('BAD_INPUT', 'No editor could be opened. Set LAUNCH_EDITOR to its command, such as "code".');
}
