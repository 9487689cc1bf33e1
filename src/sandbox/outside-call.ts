import { placeOfStack, type SourceLocation, type StackFrame } from '../values/user-error.ts';
import type { ReplayMismatch } from './mismatch.ts';
import { record, type Sandbox, type Script } from './sandbox.ts';
import { findMismatches } from './verify.ts';

/** A place that asks for chance or the time. */
export interface OutsideCall {
  /** Such as `Math.random`. */
  name: string;
  /** Where the call is written, if that is inside a package. */
  library: SourceLocation | undefined;
  /** The game's own calls that led to it, innermost first. */
  stack: StackFrame[];
}

// Each call costs a stack trace, in each of the experiments.
const MOST_CALLS = 1000;
const MOST_PLACES = 8;

/**
 * The same mismatch, placed at the call of the clock or of chance that causes it. A game may make harmless ones too, so
 * it is played again with other answers for one place at a time.
 */
export async function withCallNamed(
  mismatch: ReplayMismatch,
  script: Script,
  sandbox: Sandbox,
): Promise<ReplayMismatch> {
  if (mismatch.probe !== 'world') return mismatch;
  const { environment } = sandbox;
  const places = new Map<string, OutsideCall>();
  let calls = 0;
  let blamed: OutsideCall | undefined;
  try {
    environment.varies = (name) => {
      const call = calls++ < MOST_CALLS && sandbox.outsideCall(name);
      if (call && !places.has(describe(call))) places.set(describe(call), call);
      return false;
    };
    sandbox.run(record(sandbox, (await sandbox.fresh()).game, script));
    // The places that were reached last are the nearest to the mismatch.
    for (const [text, call] of places.size > 1 && calls <= MOST_CALLS
      ? [...places].reverse().slice(0, MOST_PLACES)
      : []) {
      environment.varies = (name) => name === call.name && describe(sandbox.outsideCall(name)) === text;
      const found = await findMismatches('determinism', script, sandbox, mismatch);
      if (found.some(({ cause }) => cause === mismatch.cause)) blamed = call;
      if (blamed) break;
    }
  } finally {
    environment.varies = undefined;
  }
  if (places.size === 1 && calls <= MOST_CALLS) [blamed] = places.values();
  if (!blamed) {
    const all = [...places.keys()].slice(0, MOST_PLACES).join('; ');
    return all ? { ...mismatch, message: `${mismatch.message} Play calls ${all}.` } : mismatch;
  }
  const message = `${mismatch.message} The cause is the call of ${describe(blamed)}.`;
  return { ...mismatch, ...placeOfStack(blamed.stack), message };
}

function describe({ name, library, stack: [own] }: OutsideCall): string {
  const places = [library, own].flatMap((place) => (place ? `${place.file}:${place.line}` : []));
  return places.length > 0 ? `${name} at ${places.join(', reached from ')}` : name;
}
