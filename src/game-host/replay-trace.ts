import { History } from '../history/history.ts';
import { startOf } from '../sandbox/replay.ts';
import { bundleGame } from './bundle.ts';
import { assertPlayable, beginHistory, extendHistory, replayOf } from './extend.ts';
import { startGame, type GameOptions } from './game-process.ts';
import { Stage } from './stage.ts';
import { FileLines } from '../node/traces/file-lines.ts';
import { openTrace, type OpenTrace } from '../node/traces/open.ts';

/** Opens a trace and starts its game side by side, for the length of `work`. */
export async function withTraceAndGame<T>(
  trace: string,
  game: string,
  options: GameOptions & { onProgress?: (fraction: number) => void },
  work: (opened: OpenTrace, stage: Stage) => Promise<T>,
): Promise<T> {
  const opened = await openTrace(trace, options);
  let stage: Stage | undefined;
  try {
    assertPlayable(opened.history);
    stage = new Stage(await startGame(bundleGame(game), options), options);
    await opened.loaded;
    return await work(opened, stage);
  } finally {
    await stage?.close();
    opened.lines.close();
  }
}

interface ReplayOptions {
  /** Start from the recorded state, and not from today's `setup`. */
  keepStart?: boolean | undefined;
  /** Asked after each batch of steps. */
  stop(replayed: History): boolean;
}

/** Runs a history's commands and edits on today's code. The new steps go to a temporary file, gone with the process. */
export async function replayHistory(stage: Stage, old: History, { keepStart, stop }: ReplayOptions): Promise<History> {
  const start = keepStart ? old.header : startOf(old.header);
  const replayed = await beginHistory(stage, start, (header) => new History(header, FileLines.temporary(header)));
  const steps = replayOf(old, 0);
  if (stop(replayed)) return replayed;
  await extendHistory(stage, replayed, { ...steps, stop: (done, error) => stop(replayed) || steps.stop(done, error) });
  return replayed;
}
