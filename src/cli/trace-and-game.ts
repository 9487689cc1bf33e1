import { GameClient } from '../game-client/game-client.ts';
import { assertPlayable } from '../game-client/input-source.ts';
import { bundleGame } from '../game-host/bundle.ts';
import { startProcess } from '../game-host/process.ts';
import type { History } from '../history/history.ts';
import { openTrace, type OpenTrace } from '../node/traces/open.ts';
import { gameOptions, reportingProblems, type GameFlags } from './games.ts';
import { printNote, progress } from './output.ts';

function openGame(flags: GameFlags & { game: string }): Promise<GameClient> {
  return GameClient.open(() => startProcess(gameOptions(flags.game, flags)), bundleGame(flags.game));
}

/** Opens a trace and starts its game side by side, for the length of `work`. */
export function withTraceAndGame<T>(
  trace: string,
  flags: GameFlags & { game: string },
  work: (history: History, client: GameClient, opened: OpenTrace) => Promise<T>,
  open = openGame,
): Promise<T> {
  return reportingProblems(flags.game, flags, async () => {
    const opened = await openTrace(trace, { onProgress: progress('Reading') });
    const { history, lines, notices, loaded } = opened;
    let client: GameClient | undefined;
    try {
      assertPlayable(history);
      client = await open(flags);
      await loaded;
      for (const notice of notices) printNote(notice);
      return await work(history, client, opened);
    } finally {
      await client?.close();
      lines.close();
    }
  });
}
