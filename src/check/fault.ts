import type { Probe } from '../sandbox/mismatch.ts';
import type { Question, Script } from '../sandbox/sandbox.ts';
import type { Step, StepError } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Problem } from '../values/user-error.ts';

/** What every game of a check begins from: a save, which has its own seed, or else `setup` with these options. */
export type CheckStart = { save: string } | { options?: unknown };

/** How one game begins. */
export interface GameStart {
  seed: string;
  origin?: CheckStart | undefined;
  /** Invariants that `setup` breaks. They are switched off, or no command could get past them. */
  ignoring: readonly string[];
}

/** A game from its start. */
export interface Case extends GameStart {
  commands: Tagged[];
}

/** Something wrong, with a game that shows it and the way to look for it again. */
export interface Fault extends Case {
  /** The same for all that has one cause, whatever the numbers and names in the message. */
  cause: string;
  error: StepError;
  /** It shows in this experiment of `verify`. */
  probe?: Probe | undefined;
  /** It shows when this is asked, after the last command. */
  question?: Question | undefined;
  /** The task, as `taskOf` names it, that hung or took the process down. */
  stalled?: string | undefined;
}

// A step with more calls than this is running away, and which call was the last means nothing.
const BUSY = 1000;

export function scriptOf({ seed, origin, commands }: Case): Script {
  return { start: { seed, ...origin }, inputs: commands.map((command) => ({ command })) };
}

/** The cause of an error that has its place filled in. */
export function causeOf({ code, chain, file, line, effectType, effect }: StepError & Problem, step?: Step): string {
  const last = chain.at(-1);
  const culprit = last ? `${last.kind} ${last.name}` : '';
  if (code === 'CASCADE_LIMIT') return `${code} ${leader(chain.filter(({ kind }) => kind === 'reaction'))}`;
  if (code === 'WORK_LIMIT') return `${code} ${step && step.calls.length > BUSY ? leader(step.calls) : culprit}`;
  // One invariant can be broken, and one derive left stale, by two effects that have nothing to do with each other.
  if (code === 'INVARIANT') return `${code} ${culprit} ${step?.effects[effect ?? -1]?.effect.type ?? ''}`;
  if (code === 'STALE_DERIVE') return `${code} ${culprit} ${effectType}`;
  // A loop is stopped at whichever of its lines it had got to.
  if (['TIMEOUT', 'OUT_OF_MEMORY', 'CRASH'].includes(code)) return `${code} ${culprit}`;
  return `${code} ${culprit} ${file}:${line}`;
}

/** A loop is entered and stopped at any of its members, so it is named by the first, in the alphabet, of the busiest. */
function leader(members: readonly { name: string }[]): string {
  const counts = new Map<string, number>();
  for (const { name } of members) counts.set(name, (counts.get(name) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return [...counts.keys()].filter((name) => counts.get(name)! > most / 2).sort()[0] ?? '';
}

/** Keeps the best case of each cause. What differs when played twice is bound to differ when resumed too. */
export function keep(faults: Map<string, Fault>, fault: Fault): void {
  const rank = ({ probe, ignoring }: Fault): number => (probe === 'resume' ? 1 : 0) + 2 * ignoring.length;
  const known = faults.get(fault.cause);
  const better = !known || (rank(fault) - rank(known) || fault.commands.length - known.commands.length) < 0;
  if (better) faults.set(fault.cause, fault);
}
