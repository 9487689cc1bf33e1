import type { Step, StepError } from '../trace/step.ts';
import { formatValue } from '../values/format.ts';
import { matches } from '../match/match.ts';
import { contrastMismatch } from '../match/match-effects.ts';
import { invalid, type Place, type ScenarioFailure, type ScenarioStep } from './model.ts';

/** An error that nothing expected, at the scenario's line that led to it. */
export function errorFailure(error: Omit<StepError, 'chain'> & Partial<StepError>, at: Place): ScenarioFailure {
  const { code, message, chain = [], file, line, stack } = error;
  const via = chain.length > 0 ? `\nin ${chain.map(({ kind, name }) => `${kind} ${name}`).join(' → ')}` : '';
  const source = file === undefined ? {} : { source: { file, line: line ?? 1 } };
  return { kind: 'error', code, message: `${code}: ${message}${via}`, ...at, ...source, ...(stack && { stack }) };
}

/** Whether the command was accepted, rejected or failed as the step says. Unless it says otherwise, it is accepted. */
export function acceptanceFailure({ command, rolls, expect }: ScenarioStep, step: Step): ScenarioFailure | undefined {
  const { error, rejected } = step;
  if (error?.code === 'BAD_ROLL') return { ...invalid(error.message, rolls!.at), code: error.code };
  const actual = error
    ? `${error.code}: ${error.message}`
    : rejected === undefined
      ? 'accepted'
      : `rejected: ${formatValue(rejected, 200)}`;
  const unlike = (message: string, expected: string, at: Place): ScenarioFailure => ({
    kind: 'expectation',
    message,
    expected,
    actual,
    ...at,
  });

  if (expect.error?.value.code === 'none') return error && errorFailure(error, command!.at);
  if (expect.error) {
    const { code = error?.code, message = error?.message } = expect.error.value;
    if (error && error.code === code && matches(message, error.message)) return undrawn(rolls, step);
    const why = error ? 'The command failed in another way.' : 'The command did not fail.';
    return unlike(why, `error ${formatValue(expect.error.value, 200)}`, expect.error.at);
  }
  const wanted = expect.rejected?.value ?? false;
  const expected =
    wanted === false ? 'accepted' : wanted === true ? 'rejected' : `rejected: ${formatValue(wanted, 200)}`;
  if (error) return { ...errorFailure(error, command!.at), expected, actual: error.code };
  if (wanted === false) {
    if (rejected === undefined) return undefined;
    const at = (expect.ok ?? expect.rejected ?? command!).at;
    const message = `${command!.value.type} was rejected, which the step does not expect.`;
    return { ...unlike(message, expected, at), kind: 'error' };
  }
  if (rejected === undefined) return unlike('The command was not rejected.', expected, expect.rejected!.at);
  if (wanted === true || matches(wanted, rejected)) return undefined;
  const { first, second } = contrastMismatch({ expected: wanted, actual: rejected }, 200);
  const failure = unlike('The command was rejected for another reason.', `rejected: ${first}`, expect.rejected!.at);
  return { ...failure, actual: `rejected: ${second}` };
}

/** The engine looks for rolls that are left over only when a dispatch gets to its end. */
function undrawn(rolls: ScenarioStep['rolls'], { calls }: Step): ScenarioFailure | undefined {
  const drawn = calls.reduce((sum, call) => sum + (call.rolls?.length ?? 0), 0);
  const left = rolls?.value.slice(drawn).filter((roll) => roll !== null) ?? [];
  if (left.length === 0) return undefined;
  return { ...invalid(`The forced rolls ${formatValue(left)} were never drawn.`, rolls!.at), code: 'BAD_ROLL' };
}
