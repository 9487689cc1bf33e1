import { hitBuckets, hits, lineCounts } from '../game-client/hit-queries.ts';
import { codeFile, deriveReads, openCall, variableChildren, variables } from '../game-client/line-queries.ts';
import type { Stepper } from '../game-client/stepper.ts';
import type { History } from '../history/history.ts';
import type { CodeTarget } from '../stepping/answers.ts';
import type { BranchId } from './branch.ts';
import type { Session } from './session.ts';

/**
 * The window's questions about lines of code. src/stepping/answers.ts describes their arguments and answers. All need the
 * game, and the first one after each load takes a few hundred milliseconds more, to start the stepping process.
 */
export function codeApi(opened: () => Session) {
  const stepper = (): Promise<Stepper> => opened().playing().client.stepper();
  const onBranch =
    <Args extends unknown[], Answer>(query: (stepper: Stepper, history: History, ...args: Args) => Promise<Answer>) =>
    async (id: BranchId, ...args: Args): Promise<Answer> =>
      query(await stepper(), opened().branch(id).history, ...args);

  return {
    /** Starts that process ahead of the first question. */
    prepareLines: async () => void (await stepper()),
    /** Ask again when the game's version changes. */
    codeFile: async (file: string) => codeFile(await stepper(), file),
    /** Rejects with the code `DIFFERS` if today's code runs the step differently. */
    lines: onBranch((running, history, target: CodeTarget) => openCall(running, history, target)),
    /** `(branch, derive, cursor)`. */
    deriveReads: onBranch(deriveReads),
    /** `(branch, target, stop)`, with the same target as `lines` was given. It runs the step again, in a few milliseconds. */
    variables: onBranch((running, history, target: CodeTarget, stop: number) =>
      variables(running, history, target, stop),
    ),
    /** `(branch, target, stop, { level, path, start, count })`. `level` indexes what `variables` gave. */
    variableChildren: onBranch(variableChildren),
    /** `(branch, file)`. Ask again while the answer is `partial`, and when the branch has grown. */
    lineCounts: onBranch(lineCounts),
    /** `(branch, query, start, count, near?)`. Likewise. A bad expression rejects with the code `BAD_EXPRESSION`. */
    hits: onBranch(hits),
    /** `(branch, query, from, to, buckets)`. */
    hitBuckets: onBranch(hitBuckets),
  };
}
