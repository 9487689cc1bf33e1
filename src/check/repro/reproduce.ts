import { withCallNamed } from '../../sandbox/outside-call.ts';
import { TimedOut, type Instance, type Sandbox, type Work } from '../../sandbox/sandbox.ts';
import { findMismatches } from '../../sandbox/verify.ts';
import type { Hooks } from '../../stepping/hooks.ts';
import type { Header, Step, StepError } from '../../trace/step.ts';
import { withUnmet } from '../../trace/unmet.ts';
import { encodeHeader, encodeStep } from '../../trace/write.ts';
import { withStatementLimit } from '../block-counter.ts';
import { causeOf, scriptOf, type Fault } from '../fault.ts';
import { emptyPlay, prefixesOf } from '../play.ts';
import { Playthrough, sandboxFor, taskOf, type Call } from '../playthrough.ts';
import { attemptOf, type Attempt } from './shrink.ts';

export interface ReproOptions {
  /** These tasks are known to hang, and run under a limit of statements. That takes a stepping bundle. */
  stalling?: readonly string[];
  /** Give up at a command that a player could not send. */
  offeredOnly?: boolean;
  /** Give the trace too, and say all that can be said of the fault. */
  record?: boolean;
}

/** What came of playing a fault's case in a module of its own. */
export interface ReproResult extends Attempt {
  /** Present if the fault showed. */
  shown?: { error: StepError; cause: string; step: number } | undefined;
  /** Whether game code asked `Math.random` or the clock. */
  outside: boolean;
  trace?: string[];
  /** What a further step would record if it failed at once. */
  standing?: Pick<Step, 'turn' | 'rng'>;
}

type Ending = { error: StepError; step?: Step } | undefined;

/** `note` is told the place of each of the game's functions that a stalling task enters, in case the process dies there. */
export async function reproduce(
  given: Sandbox,
  hooks: Hooks | undefined,
  fault: Fault,
  { stalling = [], offeredOnly = false, record }: ReproOptions,
  note?: (place: StepError) => void,
): Promise<ReproResult> {
  const sandbox = sandboxFor(given, fault);
  const { asked } = sandbox.environment;
  const instance = await sandbox.fresh();
  const entered = note && (() => note(instance.explain(undefined, playthrough.chain())));
  const around = <T>(call: Call, run: () => T): T =>
    stalling.includes(taskOf(call)) ? (entered?.(), withStatementLimit(hooks!, run, entered)) : run();
  const playthrough: Playthrough = new Playthrough(sandbox, instance, emptyPlay(fault), { checked: true, around });
  let ending: Ending;
  let timedOut = false;
  try {
    ending = sandbox.run(play(playthrough, fault, offeredOnly));
  } catch (thrown) {
    if (!(thrown instanceof TimedOut)) throw thrown;
    hooks?.listen(hooks.nobody);
    ending = playthrough.cutShort(thrown.message);
    timedOut = thrown.message !== '';
  }

  const steps = prefixesOf(playthrough.at).map(({ step }) => step!);
  let shown: ReproResult['shown'];
  if (ending) {
    const { error } = ending;
    const cause = causeOf(error, ending.step);
    const step = steps.length + (typeof playthrough.call === 'string' ? 0 : 1);
    const isSame = fault.stalled
      ? error.code === 'TIMEOUT' && taskOf(playthrough.call) === fault.stalled
      : // Without its hooks, a game may overflow the stack at another line.
        cause === fault.cause || (record && error.code === fault.error.code && step === fault.commands.length);
    if (isSame) shown = { error, cause, step };
  } else if (fault.probe && steps.length === fault.commands.length)
    shown = await findMismatch(sandbox, instance, fault, record);

  if (ending?.step) steps.push(ending.step);
  const header = playthrough.replayer?.watch.header;
  const result: ReproResult = {
    ...attemptOf(header, steps),
    shown,
    ...(timedOut && { cost: Infinity }),
    outside: sandbox.environment.asked > asked,
  };
  if (!record || !header) return result;
  const trace = [encodeHeader(header), ...(shown ? withMessage(header, steps, shown) : steps).map(encodeStep)];
  return { ...result, trace, ...(!ending && { standing: playthrough.replayer.standing() }) };
}

/** The derive that has to have been read before the last command, or there is nothing to go stale. */
export function deriveToRead({ error, question }: Fault): string | undefined {
  return error.code === 'STALE_DERIVE' && !question ? error.chain.at(-1)!.name : undefined;
}

function* play(playthrough: Playthrough, fault: Fault, offeredOnly: boolean): Work<Ending> {
  const { commands, question } = fault;
  const derive = deriveToRead(fault);
  let error = playthrough.begin();
  if (fault.error.code === 'NOT_A_NUMBER' && commands.length === 0) error ??= playthrough.notANumberAtStart();
  for (const [index, command] of error ? [] : commands.entries()) {
    yield;
    if (offeredOnly && !playthrough.allows(command)) return undefined;
    if (derive && index === commands.length - 1) playthrough.prime(derive, command);
    const sent = playthrough.send(command);
    if (sent.error) return { error: sent.error, step: sent.step };
  }
  yield;
  error ??= question && playthrough.ask(question);
  return error && { error };
}

async function findMismatch(
  sandbox: Sandbox,
  instance: Instance,
  fault: Fault,
  inFull = false,
): Promise<ReproResult['shown']> {
  const script = scriptOf(fault);
  const only = { probe: fault.probe!, cause: fault.cause };
  try {
    const found = await findMismatches(only.probe === 'resume' ? 'resume' : 'determinism', script, sandbox, only);
    const mismatch = found.find(({ cause }) => cause === only.cause);
    if (!mismatch) return undefined;
    const error = inFull ? await withCallNamed(mismatch, script, sandbox) : mismatch;
    return { error: { ...instance.explain(undefined, error.chain), ...error }, cause: error.cause, step: error.step };
  } catch (thrown) {
    if (!(thrown instanceof TimedOut)) throw thrown;
  }
}

/** A fault that made no step fail is noted on its step, as a scenario's failed check is, so that its trace opens there. */
function withMessage(header: Header, steps: Step[], { error, step }: NonNullable<ReproResult['shown']>): Step[] {
  if (steps[step - 1]?.error) return steps;
  const unmet = [
    {
      message: `${error.code}: ${error.message}`,
      file: error.file ?? header.game,
      line: error.line ?? 1,
      fault: error.code,
    },
  ];
  return withUnmet(header, steps, step || undefined, unmet);
}
