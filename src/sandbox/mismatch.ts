import { causesOf } from '../trace/causes.ts';
import { compareSteps, type Divergence } from '../trace/divergence.ts';
import type { Step, StepError } from '../trace/step.ts';
import { identical } from '../values/equal.ts';

/** The experiments. Each plays the game a second time. */
export type Probe = 'world' | 'repeat' | 'unchecked' | 'resume';

/** Evidence that a game depends on more than its seed and its inputs. */
export interface ReplayMismatch extends StepError {
  code: 'NONDETERMINISM' | 'IMPURE_APPLY' | 'RESUME';
  probe: Probe;
  /** The same for every mismatch with one cause. */
  cause: string;
  /** Counted from 1; 0 is `setup`. */
  step: number;
}

const EXPLANATIONS = {
  world: [
    'gave another result when Math.random and the clock did',
    'Draw from the rng that rules and reactions are given, and send the time in a command.',
  ],
  repeat: [
    'gave another result when the same game was played again',
    'It depends on something outside the state, such as a module-level variable. Keep that in the state.',
  ],
  unchecked: [
    'gave another result in an engine without checks',
    'Look for objects that are compared with ===, and compare ids instead.',
  ],
  resume: [
    'gave another result after a save was resumed',
    'It depends on something that a save does not hold. Keep that in the state.',
  ],
};

/** How two plays of the step numbered `step` differ, if they do. */
export function mismatchBetween(probe: Probe, step: number, first: Step, second: Step): ReplayMismatch | undefined {
  // Whether a derive can go stale depends on whether it has been computed, which a resumed engine has not done yet.
  const stale = first.error?.code === 'STALE_DERIVE' || second.error?.code === 'STALE_DERIVE';
  const divergence = stale || identical(first, second) ? undefined : compareSteps(first, second);
  return divergence && mismatchAt(probe, step, chainTo(divergence, first), divergence.summary, divergence);
}

/** The last link of `chain` is to blame. */
export function mismatchAt(
  probe: Probe,
  step: number,
  chain: StepError['chain'],
  detail: string,
  { effect, call }: Pick<StepError, 'effect' | 'call'> = {},
): ReplayMismatch {
  const { kind, name } = chain.at(-1)!;
  const [what, remedy] = EXPLANATIONS[probe];
  const who =
    kind === 'effect' ? `The apply handler of ${name}` : `The ${kind} ${kind === 'setup' ? 'of ' : ''}${name}`;
  return {
    code: probe === 'resume' ? 'RESUME' : kind === 'effect' ? 'IMPURE_APPLY' : 'NONDETERMINISM',
    message: `${who} ${what}. ${detail} ${kind === 'effect' ? 'Apply may use only the state and the effect.' : remedy}`,
    chain,
    ...(kind === 'effect' ? effect !== undefined && { effect } : call !== undefined && { call }),
    probe,
    cause: probe === 'unchecked' ? probe : `${kind} ${name}`,
    step,
  };
}

/** The command, rules, effects and reactions that led to a call or an effect of a step. */
export function errorChain(step: Step, { call, effect }: Pick<StepError, 'effect' | 'call'>): StepError['chain'] {
  const links = causesOf(step, { call, effect }).flatMap((link): StepError['chain'] => {
    const [record, source] = [step.effects[link.effect ?? -1], step.calls[link.call ?? -1]];
    return [
      ...(record ? [{ kind: 'effect', name: record.effect.type }] : []),
      ...(source ? [{ kind: source.kind, name: source.name }] : []),
      ...(source?.kind === 'rule' ? [{ kind: 'command', name: source.name }] : []),
    ];
  });
  if (links.length > 0) return links.reverse();
  return [step.command ? { kind: 'rule', name: step.command.type } : { kind: 'edit', name: step.edit!.label }];
}

function chainTo({ kind, call, effect }: Divergence, step: Step): StepError['chain'] {
  if (kind === 'turn') return [{ kind: 'turn', name: 'function' }];
  if (kind === 'change' && effect !== undefined) return errorChain(step, { effect });
  if (kind !== 'call' || call === undefined) return errorChain(step, { call: call ?? step.calls.length - 1 });
  // What runs next is up to the rule that returned the follow-up.
  const next = step.calls[call];
  return errorChain(step, { call: (next?.kind === 'rule' ? next.parent : undefined) ?? 0 });
}
