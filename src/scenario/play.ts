import { machineOf } from '../core/engine.ts';
import type { AnyTypes, Game } from '../core/game.ts';
import { holds, invariantError } from '../core/invariants.ts';
import type { Step } from '../trace/step.ts';
import { ValueError } from '../values/kind.ts';
import { Replayer, type StepInput } from '../sandbox/replay.ts';
import { playStep, type Instance, type Sandbox } from '../sandbox/sandbox.ts';
import { editOf, unfitWrite, mistypedWords } from './edits.ts';
import { invalid, type Run, type ScenarioFailure, type ScenarioStep } from './model.ts';
import { absenceChecker, occurrenceFailures } from './effects-and-cues.ts';
import { errorFailure, acceptanceFailure } from './acceptance.ts';
import { PayloadWatch } from './payload.ts';
import type { WholeScenario } from './run.ts';
import { AbsentPaths, NegatedValues, valueFailures } from './values.ts';

/** Plays the steps up to the first that fails. Unlike `verify`, this has the real clock and `Math.random`. */
export function play({ steps: script, start }: WholeScenario, sandbox: Sandbox, instance: Instance): Run {
  const run: Run = { steps: [], failures: [] };
  const payloads = new PayloadWatch(instance.game);
  const checks = script.flatMap(({ expect }) => expect.values);
  const absentPaths = new AbsentPaths(checks);
  const negated = new NegatedValues(checks);
  /** How many steps the run had at the end of each of the scenario's. */
  const ends: number[] = [];
  let replayer: Replayer | undefined;
  let { at } = start;

  const roots = () => ({
    state: machineOf(replayer!.engine).store.raw,
    derived: replayer!.engine.derived,
    // A getter, so that the game's function runs only for a step that checks it.
    get outcome() {
      return { outcome: replayer!.engine.outcome ?? null };
    },
  });
  const look = (): void => {
    absentPaths.look(roots());
    negated.look(roots());
  };
  const take = (input: StepInput): Step => {
    const step = playStep(instance, replayer!, input);
    run.steps.push(step);
    look();
    return step;
  };

  function failuresOf(scripted: ScenarioStep): ScenarioFailure[] {
    const { writes, command, rolls, expect } = scripted;
    at = scripted.at;
    if (writes.length > 0) {
      const mistyped = writes.flatMap((write) => mistypedWords(write, roots().state));
      if (mistyped.length > 0) return mistyped;
      const edit = editOf(writes, roots().state);
      const { error } = take({ edit });
      if (error) return [unfitWrite(writes, edit, roots().state) ?? errorFailure(error, at)];
    }
    let step: Step | undefined;
    if (command) {
      at = command.at;
      payloads.begin(command.value);
      step = take({ command: command.value, forced: rolls?.value });
      const message = payloads.misspelling(command.value);
      const failure = message ? invalid(message, at) : acceptanceFailure(scripted, step);
      if (failure) return [failure];
    } else if (expect.ok) assertInvariants(instance.game, replayer!);
    if (expect.values.some(({ of }) => of !== 'state')) negated.look(roots(), expect.values);
    return [
      ...(step ? occurrenceFailures(expect, step) : []),
      ...expect.values.flatMap((check) => valueFailures(check, roots())),
    ];
  }

  function* work(): Generator<void, ScenarioFailure[]> {
    replayer = new Replayer(payloads.game, start.value);
    run.header = replayer.watch.header;
    look();
    for (const scripted of script) {
      yield;
      const failures = failuresOf(scripted);
      if (failures.length > 0) return failures;
      ends.push(run.steps.length);
    }
    return [];
  }

  let failures: ScenarioFailure[];
  try {
    failures = sandbox.run(work(), { real: true, running: () => replayer?.watch.interrupted('', '')?.error?.chain });
  } catch (thrown) {
    const cut = replayer?.watch.interrupted('', '');
    const error = instance.explain(thrown, cut?.error!.chain ?? []);
    if (cut) run.steps.push({ ...cut, error: { ...cut.error!, ...error } });
    failures = [thrown instanceof ValueError ? invalid(thrown.message, at) : errorFailure(error, at)];
  }
  run.failures = atStep(failures, run.steps.length);
  if (failures.length > 0) return run;

  const checkAbsences = absenceChecker(run.steps);
  run.failures = script.flatMap(({ expect }, i) => {
    const absences = [
      ...checkAbsences(expect),
      ...expect.values.flatMap((check) => [...absentPaths.failures(check), ...negated.failures(check)]),
    ];
    return atStep(absences, ends[i]!);
  });
  return run;
}

function atStep(failures: ScenarioFailure[], step: number): ScenarioFailure[] {
  return step > 0 ? failures.map((failure) => ({ ...failure, step })) : failures;
}

/** The engine tests them after a command. This is for a step that has none. */
function assertInvariants({ invariants = {} }: Game<AnyTypes>, { engine }: Replayer): void {
  for (const [name, test] of Object.entries(invariants))
    if (!holds(name, test, engine.state)) throw invariantError(name, 'does not hold.');
}
