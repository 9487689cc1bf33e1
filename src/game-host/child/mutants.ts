import type { MutantCalls } from '../../game-client/protocol.ts';
import type { Mutant } from '../../mutate/mutant.ts';
import { mutantsOfTables, survey } from '../../mutate/survey.ts';
import { placeMutants, playMutant, unnoticedIn, type Unnoticed } from '../../mutate/play-mutant.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Run } from '../../scenario/model.ts';
import type { WholeScenario } from '../../scenario/run.ts';
import { fail } from '../../values/user-error.ts';
import { isolated } from './isolated.ts';
import { settings } from './parent.ts';
import { silenceConsole } from './printing.ts';

// A dispatch has hung once it has had this much processor time, and this many times what its whole scenario needed.
const HANG_MS = 100;
const HANG_FACTOR = 10;

/** The calls of `vera test --mutate`. What mutants print would be noise, so they end this process's `console` for good. */
export function mutantCalls(current: () => Sandbox): MutantCalls {
  const scripts = new Map<string, WholeScenario>();
  const wholeRuns = new Map<string, { run: Run; hangMs: number }>();

  async function timed(script: WholeScenario, mutant?: Mutant, limitMs?: number): Promise<{ run: Run; ms: number }> {
    const before = process.cpuUsage();
    const run = await isolated(() => playMutant(current(), script, mutant, limitMs));
    const { user, system } = process.cpuUsage(before);
    return { run, ms: (user + system) / 1000 };
  }

  async function onWholeGame(file: string): Promise<{ run: Run; hangMs: number }> {
    if (wholeRuns.has(file)) return wholeRuns.get(file)!;
    const { run, ms } = await timed({ ...scripts.get(file)!, verify: [] });
    if (run.failures.length > 0) {
      const remedy = 'Add "verify: [determinism]" to it to find what it depends on.';
      fail('BAD_INPUT', `${file} passes only some of the time, so it cannot tell a mutant from the game. ${remedy}`);
    }
    return wholeRuns.set(file, { run, hangMs: Math.ceil(HANG_MS + HANG_FACTOR * ms) }).get(file)!;
  }

  /** The limit goes by the clock. On a busy machine it is raised until the mutant has had its share of the processor. */
  async function onMutant(script: WholeScenario, mutant: Mutant, hangMs: number): Promise<Run> {
    for (let limitMs = hangMs; ; limitMs *= 3) {
      const { run, ms } = await timed(script, mutant, limitMs);
      const stopped = run.failures.some(({ code }) => code === 'TIMEOUT');
      if (!stopped || ms >= hangMs || limitMs >= settings.limits.timeoutMs) return run;
    }
  }

  return {
    async keepScenarios(given) {
      silenceConsole();
      for (const [file, script] of given) scripts.set(file, script);
    },

    mutantsOfTables: async () => mutantsOfTables((await current().fresh()).game),

    async survey(files) {
      const { game } = await current().fresh();
      const surveys = [];
      for (const file of files) surveys.push(survey(game, (await onWholeGame(file)).run.steps));
      return surveys;
    },

    async tryMutant(mutant, files) {
      const unnoticed: Unnoticed[] = [];
      const toVerify: [WholeScenario, number][] = [];
      for (const file of files) {
        const script = scripts.get(file)!;
        const whole = await onWholeGame(file);
        const run = await onMutant({ ...script, verify: [] }, mutant, whole.hangMs);
        if (run.failures.length > 0) return 'caught';
        const found = unnoticedIn(script, whole.run, run);
        if (found) unnoticed.push(found);
        if (found && script.verify.length > 0) toVerify.push([script, whole.hangMs]);
      }
      // This plays a scenario many times over, and seldom catches what its checks did not.
      for (const [script, hangMs] of toVerify)
        if ((await onMutant(script, mutant, hangMs)).failures.length > 0) return 'caught';
      return unnoticed[0];
    },

    placeMutants: (mutants) => placeMutants(current(), mutants),
  };
}
