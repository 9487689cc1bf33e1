// The views of a whole run are kept as a second history, with a step for each of the run's. Its state is the `Picture`
// after that step, and its steps are edits. So it is written, read and indexed as any trace is, and holds only changes.
import { divergenceFrom } from '../history/compare.ts';
import { History } from '../history/history.ts';
import { finish, type TaskControl } from '../history/task.ts';
import { diff } from '../values/diff.ts';
import { defined } from '../values/kind.ts';
import { throwIfCancelled } from '../values/user-error.ts';
import type { GameClient } from './game-client.ts';
import { replayOf } from './input-source.ts';
import type { Scene } from './protocol.ts';

/** A scene without its moves, since those cannot be played where there is no game. */
export type Picture = Pick<Scene, 'view' | 'viewProblem' | 'outcome' | 'outcomeProblem'>;

/** The view at the start and after each of the first `steps`. `grown` is shown the views so far, and may throw. */
export async function recordViews(
  client: GameClient,
  history: History,
  steps: number,
  { signal, report }: TaskControl,
  grown: (views: History) => void,
): Promise<History> {
  async function pictureAfter(step: number): Promise<Picture> {
    throwIfCancelled(signal);
    const { view, viewProblem, outcome, outcomeProblem } = await client.queries.scene(history, { step }, true, false);
    return defined({ view, viewProblem, outcome, outcomeProblem });
  }

  let last = await pictureAfter(0);
  const views = new History({ game: history.header.game, seed: '0', generator: 'chacha8', rng: 0, state: last });
  for (let step = 1; step <= steps; step++) {
    const next = await pictureAfter(step);
    views.append({ turn: 0, rng: 0, edit: { label: 'view', changes: diff(last, next) }, calls: [], effects: [] });
    last = next;
    grown(views);
    report(step / steps);
  }
  return views;
}

/** How the game plays the first `steps` differently, from the trace's own start. Its views would then mislead. */
export async function howReplayDiffers(
  client: GameClient,
  history: History,
  steps: number,
  { signal, report }: TaskControl,
): Promise<string | undefined> {
  const replayed = await client.begin(history.header, (header) => new History(header));
  const inputs = replayOf(history, 0);
  let from = 1;
  let difference: string | undefined;
  const stop: typeof inputs.stop = (done, error) => {
    const found = finish(divergenceFrom(history, replayed, from));
    from = replayed.stepCount + 1;
    report(done / steps);
    difference = found && `plays step ${found.step} differently. ${found.summary}`;
    return found !== undefined || inputs.stop(done, error);
  };
  await client.appendSteps(replayed, { ...inputs, count: steps, stop, signal });
  return difference;
}
