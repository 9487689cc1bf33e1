import { fail } from '../values/user-error.ts';
import type { BranchId, GameApi } from './api.ts';
import { openEditor } from './editor.ts';
import type { GameLink } from './game-link.ts';
import { attemptAsync } from './outcome.ts';
import type { Workspace } from './workspace.ts';

export function gameApi(workspace: Workspace): GameApi {
  const playing = () => workspace.opened().playing();
  const history = (id: BranchId) => workspace.opened().branch(id).history;
  const codeAt = (file: string): GameLink => {
    const { failure, session } = workspace;
    const game = failure?.problem.file === file ? (failure.game ?? session?.awaited ?? session?.game) : session?.game;
    return game ?? fail('BAD_INPUT', 'Source is shown only once the game is attached.');
  };
  return {
    scene: (id, at) => attemptAsync(async () => playing().oracle.scene(history(id), at)),
    reads: (id, step, call, start, count) =>
      attemptAsync(
        async () => (await playing().oracle.reads(history(id), step, start, count))[call] ?? { total: 0, reads: [] },
      ),
    locations: () =>
      attemptAsync(async () => {
        const { stage } = playing();
        return stage.queue.run(async () => (await stage.worker()).call.locations());
      }),
    source: (at) => attemptAsync(async () => codeAt(at.file).excerpt(at)),
    openInEditor: (at) =>
      attemptAsync(async () => void (await openEditor(codeAt(at.file).fileOf(at), Number(at.line)))),
  };
}
