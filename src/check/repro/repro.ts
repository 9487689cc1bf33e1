import { readSave } from '../../core/save.ts';
import { lostStep } from '../../sandbox/replay.ts';
import type { Property } from '../../sandbox/verify.ts';
import type { StepError } from '../../trace/step.ts';
import { encodeStep } from '../../trace/write.ts';
import { defined } from '../../values/kind.ts';
import type { Tagged } from '../../values/tagged.ts';
import { causeOf, type Case, type CheckStart, type Fault } from '../fault.ts';
import { deriveToRead, type ReproOptions, type ReproResult } from './reproduce.ts';
import { shrink } from './shrink.ts';

/** A fault, with the shortest game that was found to show it. */
export interface Finding extends StepError {
  seed: string;
  commands: Tagged[];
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

/** Runs a fault's case in a process of the game's. */
export interface ReproWorkers {
  /** With `record`, the game runs as it is written, without hooks. If the process dies, the answer is only how. */
  reproduce(fault: Fault, options: ReproOptions): Promise<ReproResult | { died: StepError }>;
  /** The last of the game's functions that a stall entered, whether or not the process survived it. */
  findCrashSite(fault: Fault): Promise<StepError | undefined>;
}

const NOT_SHOWN: ReproResult = { rejected: [], rolled: true, outside: false, cost: 1000 };

/**
 * Shrinks a fault and records it. Gives nothing for a stall that turns out to have been only slow, as code with hooks
 * can be. `stalling` has the tasks that are known to hang.
 */
export async function findRepro(
  workers: ReproWorkers,
  fault: Fault,
  stalling: readonly string[],
  schemaTypes: readonly string[],
): Promise<Repro | undefined> {
  // A rule may trust `moves`, so with a command left out, the next may be one that no player could send.
  let offeredOnly = true;

  async function attempt(candidate: Case): Promise<ReproResult> {
    const result = await workers.reproduce({ ...fault, ...candidate }, { stalling, offeredOnly });
    if (!('died' in result)) return result;
    const shown = fault.stalled
      ? { error: result.died, cause: fault.cause, step: candidate.commands.length }
      : undefined;
    return { ...NOT_SHOWN, shown };
  }

  async function record(candidate: Case): Promise<Case & ReproResult> {
    const whole = { ...fault, ...candidate };
    const result = await workers.reproduce(whole, { record: true });
    if (!('died' in result)) return { ...candidate, ...result };
    return { ...candidate, ...(fault.stalled ? await recordDeath(workers, whole, result.died) : NOT_SHOWN) };
  }

  let first = await attempt(fault);
  // What `moves` offers can itself depend on something outside the state.
  if (!first.shown) {
    offeredOnly = false;
    first = await attempt(fault);
  }
  const shortest = first.shown ? await shrink(fault, first, attempt, schemaTypes) : fault;
  let last = await record(shortest);
  // The limit of statements may have stopped a shorter case that would have finished.
  if (!last.shown && shortest !== fault) last = await record(fault);
  if (!last.shown && fault.stalled) return undefined;

  const { origin, question, probe } = fault;
  const { commands, trace, outside } = last;
  const { error, cause, step } = last.shown ?? {
    ...fault,
    step: (fault.error as Partial<Finding>).step ?? commands.length,
  };
  const { code, message, chain, file, line, stack, effect, call } = error;
  const verify: Property[] = question ? [question] : code === 'NOT_A_NUMBER' ? ['numbers'] : [];
  if (probe === 'resume') verify.push('resume');
  // A fault that takes a lucky `Math.random` may not show in any one run, but the use of it always does.
  else if (probe || outside) verify.push('determinism');
  const finding = {
    ...{ code, message, chain, ...defined({ file, line, stack, effect, call }) },
    ...{ seed: seedOf(last), commands, step, reproduced: last.shown !== undefined },
  } as Finding;
  return { cause, finding, origin, verify, read: deriveToRead(fault), trace };
}

/** A save has a seed of its own. */
function seedOf({ seed, origin }: Case): string {
  return origin && 'save' in origin ? String(readSave(origin.save).seed) : seed;
}

/** The result that a process would have given, had it lived. */
async function recordDeath(workers: ReproWorkers, fault: Fault, { code, message }: StepError): Promise<ReproResult> {
  const { commands, question } = fault;
  const error = { chain: [], ...(await workers.findCrashSite(fault)), code, message };
  const result = { ...NOT_SHOWN, shown: { error, cause: causeOf(error), step: commands.length } };
  const survivable = { ...fault, commands: question ? commands : commands.slice(0, -1), question: undefined };
  const before = await workers.reproduce(survivable, { record: true });
  if ('died' in before || !before.standing) return result;
  const lost = question ? [] : [encodeStep(lostStep(before.standing, { command: commands.at(-1)! }, error))];
  return { ...result, trace: [...before.trace!, ...lost] };
}
