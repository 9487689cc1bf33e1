import { untrack } from 'svelte';
import { stringify } from '../../src/values/encode.ts';
import { problemOf, type Problem } from '../../src/values/user-error.ts';

/** The latest answer to a question that changes with the selection. */
export interface Query<Args, Value> {
  readonly value: Value | undefined;
  /** Why there is no value. Show it where the value would be. */
  readonly problem: Problem | undefined;
  /** What `value` answers, which lags behind the question while a reply is on its way. */
  readonly args: Args | undefined;
  /** The answer to the question as it now stands, for this version, has not arrived. */
  readonly behind: boolean;
}

/**
 * Asks again whenever the arguments or the version change. Invariants:
 * - One request is in flight at most, so replies cannot cross, and a scrub costs no more than the server can answer.
 * - The last answer stays until the next arrives, so panes do not flash empty.
 * - A failure takes the answer's place, unless the question has changed meanwhile or the connection is lost.
 * - An answer that is marked `partial` is asked for again until it is whole.
 */
export function query<Args, Value>(
  question: () => Args | undefined,
  version: () => unknown,
  fetch: (args: Args) => Promise<Value>,
): Query<Args, Value> {
  let answer = $state.raw<{ args: Args; asked: string; value?: Value; problem?: Problem }>();
  let wanted: Args | undefined;
  let wantedKey = '';
  let waiting = false;
  let busy = false;
  const key = $derived(stringify([question(), version()]));

  async function drain(): Promise<void> {
    busy = true;
    // The question may change again before the effects have all run, as when the timeline pans to a new step.
    await undefined;
    while (waiting && wanted !== undefined) {
      const [args, asked] = [wanted, wantedKey];
      waiting = false;
      try {
        const value = await fetch(args);
        if (wanted !== undefined) answer = { args, asked, value };
        waiting ||= isPartial(value);
      } catch (error) {
        const problem = problemOf(error);
        if (!waiting && wanted !== undefined && problem.code !== 'DISCONNECTED') answer = { args, asked, problem };
      }
    }
    busy = false;
  }

  $effect.pre(() => {
    wantedKey = key;
    untrack(() => {
      wanted = question();
      waiting = true;
      if (wanted === undefined) answer = undefined;
      else if (!busy) void drain();
    });
  });
  $effect.pre(() => () => (wanted = undefined));

  return {
    get value() {
      return answer?.value;
    },
    get problem() {
      return answer?.problem;
    },
    get args() {
      return answer?.args;
    },
    get behind() {
      return answer?.asked !== key && question() !== undefined;
    },
  };
}

function isPartial(answer: unknown): boolean {
  return (answer as { partial?: unknown } | undefined)?.partial === true;
}
