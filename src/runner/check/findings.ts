import type { StepError } from '../../tracefile/step.ts';
import { encodeStep } from '../../tracefile/write.ts';
import { lostStep } from '../replay.ts';
import type { Property } from '../verify/index.ts';
import type { Case, Fault } from './fault.ts';
import { shrink } from './shrink.ts';
import { deriveToRead, type TrialOptions, type Verdict } from './trial.ts';

/** A fault, with the shortest game that was found to show it. */
export interface Finding extends StepError, Case {
  /** The step that shows it, counted from 1; 0 is `setup`. */
  step: number;
  /** False if it was seen in play but did not show again in a module of its own. It is then not shrunk. */
  reproduced: boolean;
}

/** A finding, with what it takes to write its scenario and its trace. */
export interface Proof {
  cause: string;
  finding: Finding;
  rejected: number[];
  verify: Property[];
  /** A derive to read before the last command. */
  read: string | undefined;
  /** Its lines. A game whose `setup` failed has none. */
  trace: string[] | undefined;
}

/** A trial in a process of the game's. If that dies, the verdict is only how. */
export type Judge = (fault: Fault, options: TrialOptions) => Promise<Verdict | { died: StepError }>;

const MOST_BLOCKS = 20;

/** What a stall turned out to be, given the whole time limit: `undefined` if it finished. */
export async function confirm(judge: Judge, stall: Fault): Promise<StepError | undefined> {
  const verdict = await judge(stall, { hurry: false });
  return 'died' in verdict ? verdict.died : verdict.shown?.error;
}

/** `truth` is what `confirm` made of a stall. `hurry` is for a game that is known to have an endless loop. */
export async function prove(
  judge: Judge,
  fault: Fault,
  { truth, hurry, schemaTypes }: { truth: StepError | undefined; hurry: boolean; schemaTypes: readonly string[] },
): Promise<Proof> {
  async function test(candidate: Case, options: TrialOptions = { hurry }): Promise<Verdict> {
    const verdict = await judge({ ...fault, ...candidate }, options);
    if (!('died' in verdict)) return verdict;
    const lost: Verdict = { rejected: [], rolled: true, outside: false };
    if (!truth || !['OUT_OF_MEMORY', 'CRASH'].includes(truth.code)) return lost;
    const { commands } = candidate;
    const error = { ...fault.error, code: truth.code };
    lost.shown = { error, cause: `${truth.code} ${fault.cause}`, step: commands.length };
    if (!options.record || commands.length === 0) return lost;
    const before = {
      ...fault,
      ...candidate,
      commands: fault.question ? commands : commands.slice(0, -1),
      question: undefined,
    };
    const survived = await judge(before, options);
    if ('died' in survived || !survived.standing) return lost;
    const last = lostStep(survived.standing, { command: commands.at(-1)! }, { ...error, message: truth.message });
    return {
      ...survived,
      shown: lost.shown,
      trace: [...survived.trace!, ...(fault.question ? [] : [encodeStep(last)])],
    };
  }

  // The case lacks the steps that failed in play. Those reset the derives, so without them another may now go stale.
  let whole: Case = fault;
  let first = await test(whole);
  for (let left = MOST_BLOCKS; first.blocked !== undefined && left > 0; left--)
    first = await test((whole = { seed: fault.seed, commands: whole.commands.toSpliced(first.blocked, 1) }));
  const { seed, commands } = first.shown ? await shrink(whole, first, test, schemaTypes) : fault;
  // Only a work limit is both a stall and certain to end by itself.
  const last = await test({ seed, commands }, { hurry: hurry && truth?.code !== 'WORK_LIMIT', record: true });
  const { error, cause, step } = last.shown ?? {
    ...fault,
    step: (fault.error as Partial<Finding>).step ?? commands.length,
  };
  const { code, message } = truth && truth.code !== 'WORK_LIMIT' ? truth : error;
  const { chain, file, line, effect, call } = error;
  const where = {
    ...(file && { file }),
    ...(line && { line }),
    ...(effect !== undefined && { effect }),
    ...(call !== undefined && { call }),
  };

  const verify: Proof['verify'] = fault.question ? [fault.question] : [];
  if (fault.probe === 'resume') verify.push('resume');
  // A fault that takes a lucky `Math.random` may not show in any one run, but the use of it always does.
  else if (fault.probe || last.outside) verify.push('determinism');
  return {
    cause,
    finding: { code, message, chain, ...where, seed, commands, step, reproduced: last.shown !== undefined },
    rejected: last.rejected,
    verify,
    read: deriveToRead(fault),
    trace: last.trace,
  };
}
