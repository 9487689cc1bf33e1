import { readSave } from '../core/save.ts';
import type { StepError } from '../trace/step.ts';
import { encodeStep } from '../trace/write.ts';
import { lostStep } from '../sandbox/replay.ts';
import type { Property } from '../sandbox/verify.ts';
import { causeOf, type Case, type Fault, type CheckStart } from './fault.ts';
import { shrink } from './shrink.ts';
import { deriveToRead, type TrialOptions, type Verdict } from './trial.ts';

/** A fault, with the shortest game that was found to show it. */
export interface Finding extends StepError, Omit<Case, 'origin'> {
  /** The step that shows it, counted from 1; 0 is `setup`. */
  step: number;
  /** False if it was seen in play but did not show again in a module of its own. It is then not shrunk. */
  reproduced: boolean;
}

/** A finding, with what it takes to write its scenario and its trace. */
export interface Repro {
  cause: string;
  finding: Finding;
  origin: CheckStart | undefined;
  verify: Property[];
  /** A derive to read before the last command. */
  read: string | undefined;
  /** Its lines. A game whose `setup` failed has none. */
  trace: string[] | undefined;
}

/** Trials, each in a process of the game's. */
export interface ReproWorkers {
  /** If the process dies, the verdict is only how. */
  reproduce(fault: Fault, options: TrialOptions): Promise<Verdict | { died: StepError }>;
  /** The last of the game's functions that a case entered, whether or not the process survived it. */
  findCrashSite(fault: Fault): Promise<StepError>;
}

interface Circumstances {
  /** What `confirm` made of a stall. */
  truth: StepError | undefined;
  /** The game is known to have an endless loop, which any trial may run into. */
  hurry: boolean;
  schemaTypes: readonly string[];
}

const MOST_BLOCKS = 20;
const UNSEEN: Verdict = { rejected: [], rolled: true, outside: false };

/** What a stall turns out to be, given the whole time limit: `undefined` if it finishes. */
export async function confirm(workers: ReproWorkers, stall: Fault): Promise<StepError | undefined> {
  const verdict = await workers.reproduce(stall, { hurry: false });
  return 'died' in verdict ? verdict.died : verdict.shown?.error;
}

export async function prove(
  workers: ReproWorkers,
  fault: Fault,
  { truth, hurry, schemaTypes }: Circumstances,
): Promise<Repro> {
  const fatal = truth?.code === 'OUT_OF_MEMORY' || truth?.code === 'CRASH';

  async function test(candidate: Case, options: TrialOptions = { hurry, anyStall: fatal }): Promise<Verdict> {
    const verdict = await workers.reproduce({ ...fault, ...candidate }, options);
    if (!('died' in verdict) && !(fatal && verdict.shown)) return verdict;
    // Whether the timer or the end of memory comes first is chance, so both have to give the same verdict.
    return fatal ? { ...UNSEEN, shown: { error: truth, cause: fault.cause, step: candidate.commands.length } } : UNSEEN;
  }

  // On a busy machine a hurried trial can be cut short in sound code, so a miss that decides the report is tried again.
  async function retest(candidate: Case, options: TrialOptions = { hurry, anyStall: fatal }): Promise<Verdict> {
    const verdict = await test(candidate, options);
    return verdict.shown || !options.hurry ? verdict : test(candidate, { ...options, hurry: false });
  }

  // The case lacks the steps that failed in play. Those reset the derives, so without them another may now go stale.
  let whole: Case = fault;
  let first = await retest(whole);
  for (let left = MOST_BLOCKS; first.blocked !== undefined && left > 0; left--)
    first = await test((whole = { seed: fault.seed, commands: whole.commands.toSpliced(first.blocked, 1) }));
  const { seed, commands } = first.shown ? await shrink(whole, first, test, schemaTypes) : fault;

  // Only a work limit is both a stall and certain to end by itself.
  const last = fatal
    ? await recordDeath(workers, { ...fault, seed, commands }, truth)
    : await retest({ seed, commands }, { hurry: hurry && truth?.code !== 'WORK_LIMIT', record: true });
  const { error, cause, step } = last.shown ?? {
    ...fault,
    step: (fault.error as Partial<Finding>).step ?? commands.length,
  };
  const { code, message, chain, file, line, stack, effect, call } = error;
  const where = Object.fromEntries(
    Object.entries({ file, line, stack, effect, call }).filter(([, value]) => value !== undefined),
  );

  const verify: Property[] = fault.question ? [fault.question] : [];
  if (fault.probe === 'resume') verify.push('resume');
  // A fault that takes a lucky `Math.random` may not show in any one run, but the use of it always does.
  else if (fault.probe || last.outside) verify.push('determinism');
  const { origin } = fault;
  const trueSeed = origin && 'save' in origin ? String(readSave(origin.save).seed) : seed;
  const finding = {
    code,
    message,
    chain,
    ...where,
    seed: trueSeed,
    commands,
    step,
    reproduced: last.shown !== undefined,
  };
  return { cause, finding, origin, verify, read: deriveToRead(fault), trace: last.trace };
}

/** The verdict that a process would have given, had it lived. */
async function recordDeath(workers: ReproWorkers, fault: Fault, { code, message }: StepError): Promise<Verdict> {
  const { commands, question } = fault;
  const error = { ...(await workers.findCrashSite(fault)), code, message };
  const verdict = { ...UNSEEN, shown: { error, cause: causeOf(error), step: commands.length } };
  const survivable = { ...fault, commands: question ? commands : commands.slice(0, -1), question: undefined };
  const before = await workers.reproduce(survivable, { hurry: true, record: true });
  if ('died' in before || !before.standing) return verdict;
  const lost = question ? [] : [encodeStep(lostStep(before.standing, { command: commands.at(-1)! }, error))];
  return { ...verdict, trace: [...before.trace!, ...lost] };
}
