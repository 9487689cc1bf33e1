import { playBatches } from '../game-client/play-batches.ts';
import type { GameProcess } from '../game-client/protocol.ts';
import { Supervisor } from '../game-client/supervisor.ts';
import { TraceWriter } from '../node/traces/writer.ts';
import type { Start } from '../sandbox/replay.ts';
import { decodeHeader } from '../trace/read.ts';
import type { StepError } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import { fail } from '../values/user-error.ts';
import { bundleGame } from './bundle.ts';
import { startProcess, type GameOptions } from './process.ts';

interface RunGameOptions extends GameOptions {
  start: Start;
  /** Reads the commands to send, while the game's process starts; or how many random moves to play. */
  commands: (() => Promise<{ command: Tagged }[]>) | number;
  out?: string | undefined;
  /** Is filled with the text of each of the game's files. */
  sources?: Map<string, string>;
  onProgress?: (fraction: number) => void;
}

interface RunResult {
  game: string;
  seed: string;
  steps: number;
  effects: number;
  rejected: number;
  /** What the game's `outcome` gave after the last step, unless play goes on. */
  outcome?: unknown;
  /** The last step failed, which ended the run. */
  error?: StepError;
}

/** Plays a game in a child process up to its first failure. However the run ends, the trace has every step so far. */
export async function runGame(path: string, options: RunGameOptions): Promise<RunResult> {
  const { start, out, onProgress } = options;
  let player: GameProcess | undefined;
  let writer: TraceWriter | undefined;
  // A process that takes over from a dead one plays the same steps again, whose output has been shown already.
  const supervisor = new Supervisor(() => startProcess(player ? { ...options, onOutput: undefined } : options));
  try {
    const bundling = bundleGame(path, options.sources);
    const loading = supervisor.run(bundling, ({ call }) => call.outline());
    // A mistake in the commands is reported first.
    loading.catch(() => {});
    const commands = typeof options.commands === 'number' ? undefined : await options.commands();
    const { name, hasMoves, hasOutcome } = await loading;
    const count = commands?.length ?? (options.commands as number);
    const inputAt = commands && ((index: number) => ({ command: commands[index]!.command }));
    if (!commands && count > 0 && !hasMoves)
      fail('BAD_INPUT', '--random picks from the game\'s "moves", and it has none. Add "moves", or give --commands.');
    const totals = { steps: 0, effects: 0, rejected: 0 };

    // No state is kept on this side, so a new process gets to where the last one died by playing from the start.
    const withEngine = <T>(job: (process: GameProcess) => Promise<T>): Promise<T> =>
      supervisor.run(bundling, async (process) => {
        if (process === player) return job(process);
        await (player = process).call.start('play', start);
        const again = playBatches({ withEngine: (each) => each(process), count: totals.steps, inputAt, record: false });
        for await (const { error } of again) if (error) fail(error.code, error.message);
        return job(process);
      });

    const header = await withEngine(({ call }) => call.header());
    const { seed } = decodeHeader(header.bulk);
    writer = out === undefined ? undefined : new TraceWriter(out);
    writer?.write(header.bulk);
    writer?.flush();
    for await (const played of playBatches({ withEngine, count, inputAt, record: out !== undefined })) {
      writer?.write(played.bulk);
      writer?.flush();
      for (const total of ['steps', 'effects', 'rejected'] as const) totals[total] += played[total];
      if (played.error) return { game: name, seed, ...totals, error: played.error };
      onProgress?.(totals.steps / count);
    }
    const outcome = hasOutcome ? await withEngine(({ call }) => call.ask('play', 'outcome', [])) : null;
    return { game: name, seed, ...totals, ...(outcome !== null && { outcome }) };
  } finally {
    await supervisor.close();
    writer?.close();
  }
}
