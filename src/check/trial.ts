import type { Step, StepError } from '../trace/step.ts';
import { encodeHeader, encodeStep } from '../trace/write.ts';
import { findMismatches } from '../sandbox/verify.ts';
import { TimedOut, type Sandbox, type Work } from '../sandbox/sandbox.ts';
import { causeOf, HURRIED_MS, scriptOf, stallCause, type Fault } from './fault.ts';
import { ignoring } from './ignoring.ts';
import { Sitting } from './sitting.ts';
import { Tally } from './wiring.ts';

export interface TrialOptions {
  /** Take game code that has not finished at once to be stuck. */
  hurry: boolean;
  /** Take any stall for the fault's own. */
  anyStall?: boolean;
  /** Give the trace too. */
  record?: boolean;
}

/** What came of playing a fault's case in a module of its own. */
export interface Verdict {
  /** Present if the fault showed. For a stall that was not hurried, this is what it turned out to be. */
  shown?: { error: StepError; cause: string; step: number } | undefined;
  /** The index of a command that failed for some other cause, which ended the trial. */
  blocked?: number | undefined;
  /** The indexes of the commands that were rejected. */
  rejected: number[];
  /** Whether anything was drawn from the generator, so that another seed would play differently. */
  rolled: boolean;
  /** Whether game code asked `Math.random` or the clock. */
  outside: boolean;
  trace?: string[];
  /** What a further step would record if it failed at once. */
  standing?: Pick<Step, 'turn' | 'rng'>;
}

interface Attempt {
  verdict: Verdict;
  /** Where the time ran out, if that did not show the fault. `runaway` is the cause that one would have there. */
  strayCut: { step: number; running: boolean; runaway: string } | undefined;
}

type Ending = { error: StepError; step?: Step } | undefined;

/** A busy machine can make any step miss a hurried limit, so a timeout that is not the fault's own must come twice. */
export async function reproduce(sandbox: Sandbox, fault: Fault, options: TrialOptions): Promise<Verdict> {
  const first = await attempt(sandbox, fault, options);
  if (!options.hurry || !first.strayCut) return first.verdict;
  const { verdict, strayCut } = await attempt(sandbox, fault, options);
  // The fault's own runaway, stopped early, is not yet known for one.
  const isOwn = fault.stall && strayCut?.runaway === fault.cause;
  if (!strayCut || (strayCut.step === first.strayCut.step && strayCut.running && !isOwn)) return verdict;
  return (await attempt(sandbox, fault, { ...options, hurry: false })).verdict;
}

async function attempt(given: Sandbox, fault: Fault, { hurry, anyStall, record }: TrialOptions): Promise<Attempt> {
  const sandbox = ignoring(given, fault.ignoring);
  const { asked } = sandbox.environment;
  const instance = await sandbox.fresh();
  const sitting = new Sitting(sandbox, instance, new Tally());
  const { steps } = sitting;
  let ending: Ending;
  let cut: Attempt['strayCut'];
  let shown: Verdict['shown'];
  try {
    ending = sandbox.run(play(sitting, fault), { limitMs: hurry ? HURRIED_MS : undefined });
  } catch (thrown) {
    if (!(thrown instanceof TimedOut)) throw thrown;
    ending = sitting.cutShort(thrown.message);
    cut = { step: steps.length, running: sitting.running, runaway: stallCause(sitting.task(), undefined) };
  }

  if (ending) {
    const { error, step } = ending;
    const cause = causeOf(error, step);
    const stalled = error.code === 'TIMEOUT' || error.code === 'WORK_LIMIT';
    const same = fault.stall
      ? stalled && (anyStall || stallCause(sitting.task(), step) === fault.cause)
      : cause === fault.cause;
    if (same && cut?.running !== false) shown = { error, cause, step: steps.length + (step ? 1 : 0) };
  } else if (fault.probe) {
    const property = fault.probe === 'resume' ? 'resume' : 'determinism';
    const found = await findMismatches(property, scriptOf(fault), sandbox, {
      probe: fault.probe,
      cause: fault.cause,
    }).catch((thrown: unknown) => {
      if (!(thrown instanceof TimedOut)) throw thrown;
    });
    const mismatch = found?.find(({ cause }) => cause === fault.cause);
    if (mismatch) {
      const { probe, cause, step, ...error } = mismatch;
      shown = { error: { ...instance.explain(undefined, error.chain), ...error }, cause, step };
    }
  }

  const header = sitting.replayer?.watch.header;
  const drew =
    header && ((ending?.step ?? steps.at(-1) ?? header).rng > 0 || !!ending?.step?.calls.some(({ rolls }) => rolls));
  const verdict: Verdict = {
    shown,
    blocked: ending?.step && !shown ? steps.length : undefined,
    rejected: steps.flatMap(({ rejected }, index) => (rejected === undefined ? [] : [index])),
    rolled: !header || (header.from !== 'save' && drew),
    outside: sandbox.environment.asked > asked,
  };
  const strayCut = shown ? undefined : cut;
  if (!record || !header) return { verdict, strayCut };
  const trace = [encodeHeader(header), ...[...steps, ...(ending?.step ? [ending.step] : [])].map(encodeStep)];
  return { verdict: { ...verdict, trace, ...(!ending && { standing: sitting.replayer.standing() }) }, strayCut };
}

/** Plays a case in a hurry, and tells `note` of each of the game's functions before it runs. Gives the last. */
export async function findCrashSite(
  given: Sandbox,
  fault: Fault,
  note: (place: StepError) => void,
): Promise<StepError> {
  const sandbox = ignoring(given, fault.ignoring);
  const instance = await sandbox.fresh();
  let last!: StepError;
  const sitting = new Sitting(sandbox, instance, new Tally(), (chain) =>
    note((last = instance.explain(undefined, chain))),
  );
  try {
    sandbox.run(play(sitting, fault), { limitMs: HURRIED_MS });
  } catch (thrown) {
    if (!(thrown instanceof TimedOut)) throw thrown;
  }
  return last;
}

/** The derive that has to have been read before the last command, or there is nothing to go stale. */
export function deriveToRead({ error, question }: Fault): string | undefined {
  return error.code === 'STALE_DERIVE' && !question ? error.chain.at(-1)!.name : undefined;
}

function* play(sitting: Sitting, fault: Fault): Work<Ending> {
  const { seed, origin, commands, question } = fault;
  const derive = deriveToRead(fault);
  let error = sitting.begin({ seed, ...origin });
  for (let i = 0; i < commands.length && !error; i++) {
    yield;
    if (derive && i === commands.length - 1) error = sitting.prime(derive);
    const step = error ? undefined : sitting.play({ command: commands[i]! });
    if (step?.error) return { error: step.error, step };
  }
  yield;
  error ??= question && sitting.ask(question);
  return error && { error };
}
