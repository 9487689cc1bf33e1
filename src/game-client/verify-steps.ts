import { compareStepsFrom } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { inputOf, startOf } from '../sandbox/replay.ts';
import { compareHeaders } from '../trace/divergence.ts';
import { decodeHeader, decodeStep } from '../trace/read.ts';
import { playBatches } from './play-batches.ts';
import type { GameProcess } from './protocol.ts';

/**
 * Replays a history, and yields how many of its first steps the game has been seen to give, until one differs. Nothing
 * is stored or indexed, and a line that is the same as the recorded one is not even decoded.
 */
export async function* verifySteps(process: GameProcess, history: History): AsyncGenerator<number, void> {
  await process.call.start('play', startOf(history.header));
  if (compareHeaders(history.header, decodeHeader((await process.call.header()).bulk))) return;
  const inputAt = (index: number) => inputOf(history.step(index + 1));
  let same = 0;
  const differs = (line: string, step: number): boolean =>
    line !== history.line(step) &&
    compareStepsFrom(() => history.stateAt({ step: step - 1 }), history.step(step), decodeStep(line)) !== undefined;
  for await (const { bulk } of playBatches({ withEngine: (job) => job(process), count: history.stepCount, inputAt })) {
    for (const line of bulk.split('\n')) {
      if (differs(line, same + 1)) return void (yield same);
      same++;
    }
    yield same;
  }
}
