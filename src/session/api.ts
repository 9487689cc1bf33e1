import type { Operation } from './activity.ts';
import { codeApi } from './code-api.ts';
import { queryApi } from './query-api.ts';
import { restart, send, sendAll, sendScript } from './play.ts';
import { playRandom } from './random-play.ts';
import { reload, selectBranch } from './reload.ts';
import { removeBranch, restoreBranch } from './removal.ts';
import { revise } from './revise.ts';
import type { Session } from './session.ts';

/** Makes a call that changes the open session. The window shows `label` if it takes long. */
export function action<Args extends unknown[], T>(
  opened: () => Session,
  label: string,
  work: (session: Session, op: Operation, ...args: Args) => Promise<T>,
): (...args: Args) => Promise<T> {
  return async (...args) => {
    const session = opened();
    return session.act(label, (op) => work(session, op, ...args));
  };
}

/** The window's calls that need no file. Each function that is named here declares its call, and describes it. */
export function sessionApi(opened: () => Session) {
  return {
    ...queryApi(opened),
    ...codeApi(opened),
    send: action(opened, 'Running the command', async (...args: Parameters<typeof send>) => {
      const [session] = args;
      const end = await send(...args);
      session.game?.client.queries.prepareScene(session.current.history, end.step);
      return end;
    }),
    sendAll: action(opened, 'Running the commands', sendAll),
    sendScript: action(opened, 'Running the script', sendScript),
    playRandom: action(opened, 'Playing random moves', playRandom),
    restart: action(opened, 'Restarting', restart),
    revise: action(opened, 'Recomputing', revise),
    selectBranch: action(opened, 'Replaying', selectBranch),
    removeBranch: action(opened, 'Removing the branch', removeBranch),
    restoreBranch: action(opened, 'Restoring the branch', restoreBranch),
    reload: () => reload(opened()),
  };
}
