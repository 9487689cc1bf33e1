import type { StepError } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import { bundleGame } from './bundle.ts';
import { startGame, type GameOptions } from './game-process.ts';
import { perform, type Performance } from './perform.ts';
import { fail } from '../values/user-error.ts';
import { TraceWriter } from '../node/traces/writer.ts';

interface RunOptions extends GameOptions {
  seed: string;
  /** Reads the commands to send, while the game's process starts; or how many random moves to play. */
  commands: (() => Promise<{ command: Tagged }[]>) | number;
  out?: string | undefined;
  onProgress?: (fraction: number) => void;
}

interface RunResult {
  game: string;
  seed: string;
  steps: number;
  effects: number;
  rejected: number;
  /** The last step failed, which ended the run. */
  error?: StepError;
}

/** Plays a game in a child process up to its first failure. However the run ends, the trace has every step so far. */
export async function runGame(path: string, options: RunOptions): Promise<RunResult> {
  const { seed, out, onProgress } = options;
  const starting = startGame(bundleGame(path), options);
  const [started, read] = await Promise.allSettled([
    starting,
    typeof options.commands === 'number' ? options.commands : options.commands(),
  ]);
  if (read.status === 'rejected' && started.status === 'fulfilled') await started.value.worker.finish();
  if (read.status === 'rejected') throw read.reason;
  const commands = read.value;
  let game = await starting;
  const result: RunResult = { game: game.outline.name, seed, steps: 0, effects: 0, rejected: 0 };
  const random = typeof commands === 'number';
  const whole: Performance = {
    count: random ? commands : commands.length,
    inputAt: random ? undefined : (index) => ({ command: commands[index]!.command }),
    record: out !== undefined,
    // No state is kept on this side, so a new process gets to where the last one died by playing again, in silence.
    async ready() {
      if (!game.worker.death) return game.worker;
      game = await startGame(game.bundle, { ...options, onOutput: undefined });
      await game.worker.call.start('play', { seed });
      const again = perform({ ...whole, count: result.steps, record: false, ready: async () => game.worker });
      for await (const { error } of again) if (error) fail(error.code, error.message);
      return game.worker;
    },
  };

  let writer: TraceWriter | undefined;
  try {
    if (random && commands > 0 && !game.outline.hasMoves) {
      fail('BAD_INPUT', '--random picks from the game\'s "moves", and it has none. Add "moves", or give --commands.');
    }
    await game.worker.call.start('play', { seed });
    writer = out === undefined ? undefined : new TraceWriter(out);
    writer?.write((await game.worker.call.header()).bulk);
    writer?.flush();
    for await (const { bulk, steps, effects, rejected, error } of perform(whole)) {
      writer?.write(bulk);
      writer?.flush();
      result.steps += steps;
      result.effects += effects;
      result.rejected += rejected;
      if (error) return { ...result, error };
      onProgress?.(result.steps / whole.count);
    }
    return result;
  } finally {
    await game.worker.finish();
    writer?.close();
  }
}
