import { divergenceOfLine } from '../history/compare.ts';
import type { History } from '../history/history.ts';
import { inputOf, startOf } from '../sandbox/replay.ts';
import { compareHeaders } from '../trace/divergence.ts';
import { decodeHeader } from '../trace/read.ts';
import { playBatches } from './play-batches.ts';
import type { GameProcess } from './protocol.ts';

/**
 * Replays a history, and yields how many of its first steps the game has been seen to give, until one differs. Nothing
 * is stored or indexed.
 */
export async function* verifySteps(process: GameProcess, history: History): AsyncGenerator<number, void> {
  await process.call.start('play', startOf(history.header));
  if (compareHeaders(history.header, decodeHeader((await process.call.header()).bulk))) return;
  const inputAt = (index: number) => inputOf(history.step(index + 1));
  let same = 0;
  for await (const { bulk } of playBatches({ withEngine: (job) => job(process), count: history.stepCount, inputAt })) {
    for (const line of bulk.split('\n')) {
      if (divergenceOfLine(history, same + 1, line)) return void (yield same);
      same++;
    }
    yield same;
  }
}
