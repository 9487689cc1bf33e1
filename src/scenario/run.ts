// How a scenario runs. Its text is read into a `Scenario` (read.ts), and joined to those that it extends
// (node/plan-scenarios.ts). Then each of its steps is played and checked (play.ts): how the command ended
// (acceptance.ts), its effects and presentation (effects-and-cues.ts), and the values after it (values.ts). A check that
// passes because something is absent is tested against the whole run at the end, so that a misspelling cannot pass.
import type { Header, Step } from '../trace/step.ts';
import { withUnmet } from '../trace/unmet.ts';
import { inputOf, type Start } from '../sandbox/replay.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { verify } from '../sandbox/verify.ts';
import type { Place, Placed, Run, Scenario, ScenarioStep } from './model.ts';
import { unknownNames } from './names.ts';
import { errorFailure } from './acceptance.ts';
import { play } from './play.ts';

/** A scenario with the steps of those that it extends put before its own. */
export interface WholeScenario extends Pick<Scenario, 'verify'> {
  /** With the line to blame if the game cannot begin so. */
  start: Placed<Start>;
  steps: ScenarioStep[];
  /** The line that names the game. */
  at: Place;
}

/** Plays a scenario and tests all that it asks for, but for its golden trace. Every fault is in the result. */
export async function runScenario(script: WholeScenario, sandbox: Sandbox): Promise<Run> {
  const instance = await sandbox.fresh();
  const unknown = unknownNames(script.steps, instance.game);
  if (unknown.length > 0) return { steps: [], failures: unknown };
  const run = play(script, sandbox, instance);
  // Where chance decides a step, its checks fail at random. Naming the cause is then of more use than they are.
  if (!run.header || run.failures.some(({ kind, code }) => kind === 'invalid' || code === 'TIMEOUT')) return run;

  for (const { value: kind, at } of script.verify) {
    try {
      const found = await verify(kind, script.start.value, run.steps.map(inputOf), sandbox);
      if (!found) continue;
      const failure = { ...errorFailure(found, at), kind, ...(found.step > 0 && { step: found.step }) };
      return { ...run, failures: [failure, ...run.failures] };
    } catch (thrown) {
      return { ...run, failures: [...run.failures, errorFailure(instance.explain(thrown, []), at)] };
    }
  }
  return run;
}

/** The run's steps, with its first failure, and any others at that step, noted on the step that they are about. */
export function withFailures(header: Header, { steps, failures }: Run): Step[] {
  const number = failures[0]?.step;
  const unmet = failures.filter(({ step }) => step === number);
  return unmet.length === 0 ? steps : withUnmet(header, steps, number, unmet);
}
