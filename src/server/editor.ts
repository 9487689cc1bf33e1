import { fail } from '../host/problem.ts';

// The launcher reports only failure, and an editor that is missing fails at once.
const FAILS_WITHIN_MS = 300;

/** Opens a line in the editor that `LAUNCH_EDITOR`, a running editor, `VISUAL` or `EDITOR` names. */
export async function openEditor(path: string, line: number): Promise<void> {
  const { default: launch } = await import('launch-editor');
  const failed = await new Promise<boolean>((resolve) => {
    launch(`${path}:${line}`, () => resolve(true));
    setTimeout(resolve, FAILS_WITHIN_MS, false);
  });
  if (failed) fail('BAD_INPUT', 'No editor could be opened. Set LAUNCH_EDITOR to its command, such as "code".');
}
