import { entryAt } from '../node/file-kinds.ts';
import { describeProblem } from '../report/problem.ts';
import { serverApi, type ServerApi } from '../server/api.ts';
import type { Workspace } from '../server/workspace.ts';
import type { Operation } from '../session/activity.ts';
import type { Branch } from '../session/branch.ts';
import type { RunningGame, Session } from '../session/session.ts';
import { fail, throwIfCancelled, type Problem } from '../values/user-error.ts';

/** What a tool works with. Where something is missing, it says which tool gives it. */
export class Context {
  readonly workspace: Workspace;
  /** The calls that a window makes. */
  readonly api: ServerApi;
  /** The window's address, once it has been asked for. */
  url: Promise<string> | undefined;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.api = serverApi(workspace);
  }

  get session(): Session {
    const { session, activity } = this.workspace;
    if (session) return session;
    const { problem, game } = activity.failure ?? {};
    if (game && problem)
      fail('BAD_INPUT', `Nothing is open, as ${game.path} does not load.\n${describeProblem(problem, game.path)}`);
    return fail('BAD_INPUT', 'Nothing is open. Call "open" with the path of a game, a trace or a scenario.');
  }

  get branch(): Branch {
    return this.session.current;
  }

  /** The last version of the game that loaded. */
  get game(): RunningGame {
    const { session } = this;
    if (!session.game && !session.current.history.header.imported)
      fail('BAD_INPUT', 'This needs the game. Call "open" again, with "game" as well as "path".');
    return session.playing();
  }

  /** For work whose result would pass for that of the files as they are. */
  upToDateGame(): RunningGame {
    const { game } = this;
    if (game.problem) fail('BAD_INPUT', 'Nothing was done. Mend that first, or call "open" to start a new run.');
    return game;
  }

  /** Runs work of a tool's own so that it shows progress. Once it is cancelled, `report` throws. */
  withProgress<T>(label: string, work: (op: Operation) => Promise<T>): Promise<T> {
    return this.workspace.activity.run(label, ({ signal, report }) =>
      work({
        signal,
        report(fraction) {
          throwIfCancelled(signal);
          report(fraction);
        },
      }),
    );
  }

  describe(problem: Problem): string {
    const { session, activity } = this.workspace;
    const { failure } = activity;
    const failed = failure?.problem === problem ? (failure.game ?? session?.awaited?.host) : undefined;
    return describeProblem(problem, (failed ?? session?.game?.host)?.path ?? 'game');
  }
}

/** Reading a pipe or a device would hold up every later call, or take the protocol's own input. */
export function plainFile(path: string): string {
  if (entryAt(path)?.isFile() === false) fail('BAD_INPUT', `${path} is not a plain file. Give the path of one.`);
  return path;
}
