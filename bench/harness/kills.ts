import { deepStrictEqual, ok } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createRng } from '../../src/core/rng.ts';
import { decodeStep } from '../../src/trace/read.ts';
import { startDebugger, type Debugger } from './debugger.ts';
import { CLI, runNode } from './measure.ts';
import { writeIn } from './scratch.ts';
import { askProcess, SMALL, walks, writeWalkers } from './walkers.ts';

/** A page that can be killed. It gives the number of steps that it showed, and then that a new page shows. */
type KillPage = (vera: Debugger, moment: () => Promise<void>) => Promise<{ before: number; after: number }>;

const LATEST_MS = 400;

/**
 * Kills each process in turn, at a random moment of single commands or scripts, and the server in reloads too. It throws unless every step
 * that was ever reported is still there, and the whole is what an undisturbed `vera run` gives for its commands.
 */
export async function killAtRandom(folder: string, seed: number, rounds: number, killPage?: KillPage) {
  const rng = createRng(seed);
  const game = writeWalkers(folder, SMALL);
  const moment = (): Promise<void> => setTimeout(rng.int(0, LATEST_MS));
  let vera = await startDebugger(folder, ['open', game]);
  let known = '';

  async function busyUntil(kill: () => Promise<unknown>, mayReload = false): Promise<void> {
    const { rpc, play } = vera;
    const send = () => rpc.send(walks(SMALL.entities)[vera.branch().steps % SMALL.entities]!);
    const works: (() => Promise<unknown>)[] = [send, () => play(walks(500))];
    const work = rng.pick(mayReload ? [...works, () => send().then(() => rpc.reload())] : works);
    let killed = false;
    const killing = kill().finally(() => (killed = true));
    // What was in hand may fail with the process. The history must not.
    while (!killed) await work().catch(() => killing);
    await killing;
  }

  async function expectAtLeast(steps: number): Promise<void> {
    const text = await vera.exported();
    ok(vera.branch().steps >= steps, `${steps} steps were reported, and ${vera.branch().steps} are left.`);
    // A reload runs a command that was cut short again, so its step may change. Its place may not.
    ok(commandsIn(text).startsWith(commandsIn(known)), 'Earlier commands have changed.');
    known = text;
  }

  try {
    await vera.play(walks(10));
    for (let round = 0; round < rounds; round++) {
      const pid = await askProcess(vera, 'pid');
      await busyUntil(() => moment().then(() => process.kill(pid, 'SIGKILL')));
      await expectAtLeast(vera.branch().steps);

      await busyUntil(() => moment().then(() => vera.stop('SIGKILL')), true);
      const { steps } = vera.branch();
      vera = await startDebugger(folder);
      await vera.rpc.recover(vera.status().recoverable[0]!.id);
      await expectAtLeast(steps);

      if (!killPage) continue;
      const { before, after } = await killPage(vera, moment);
      ok(after >= before, `The page showed ${before} steps, and a new one shows ${after}.`);
      await expectAtLeast(after);
    }
  } finally {
    await vera.stop();
  }

  const [header, ...lines] = known.trimEnd().split('\n');
  const finished = lines.filter((line) => decodeStep(line).error?.code !== 'CRASH');
  const commands = writeIn(folder, 'sent.json', JSON.stringify(finished.map((line) => decodeStep(line).command)));
  const calm = join(folder, 'calm.vera.jsonl');
  runNode([CLI, 'run', game, '--commands', commands, '--out', calm]);
  deepStrictEqual([header, ...finished], readFileSync(calm, 'utf8').trimEnd().split('\n'));
  return { finished: finished.length, interrupted: lines.length - finished.length };
}

function commandsIn(trace: string): string {
  return trace.match(/"command":\{.*?\}/g)?.join() ?? '';
}
