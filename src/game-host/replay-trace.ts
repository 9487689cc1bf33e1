import { GameClient } from '../game-client/game-client.ts';
import { assertPlayable, replayOf } from '../game-client/input-source.ts';
import { History } from '../history/history.ts';
import { FileLines } from '../node/traces/file-lines.ts';
import { openTrace, type OpenTrace } from '../node/traces/open.ts';
import { startOf } from '../sandbox/replay.ts';
import { bundleGame } from './bundle.ts';
import { startProcess, type GameOptions } from './process.ts';

/** Opens a trace and starts its game side by side, for the length of `work`. */
export async function withTraceAndGame<T>(
  trace: string,
  game: string,
  options: GameOptions & { onProgress?: (fraction: number) => void },
  work: (opened: OpenTrace, client: GameClient) => Promise<T>,
): Promise<T> {
  const opened = await openTrace(trace, options);
  let client: GameClient | undefined;
  try {
    assertPlayable(opened.history);
    client = await GameClient.open(() => startProcess(options), bundleGame(game));
    await opened.loaded;
    return await work(opened, client);
  } finally {
    await client?.close();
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
export async function replayHistory(
  client: GameClient,
  old: History,
  { keepStart, stop }: ReplayOptions,
): Promise<History> {
  const start = keepStart ? old.header : startOf(old.header);
  const replayed = await client.begin(start, (header) => new History(header, FileLines.temporary(header)));
  const steps = replayOf(old, 0);
  if (stop(replayed)) return replayed;
  await client.appendSteps(replayed, { ...steps, stop: (done, error) => stop(replayed) || steps.stop(done, error) });
  return replayed;
}
