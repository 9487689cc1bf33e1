import { diff } from '../values/diff.ts';
import { equal, identical } from '../values/equal.ts';
import { formatValue, printable, describeTagged } from '../values/format.ts';
import type { Roll } from '../values/tagged.ts';
import { describeCall, describeChange, describeEdit, describeOrigin, describeRoll } from './describe.ts';
import type { Call, Header, Step } from './step.ts';

/** The first thing that differs between two runs, in the order in which things happened. */
export interface Divergence {
  kind:
    | 'seed'
    | 'options'
    | 'origin'
    | 'state'
    | 'length'
    | 'command'
    | 'turn'
    | 'call'
    | 'roll'
    | 'rejected'
    | 'effect'
    | 'change'
    | 'presentation'
    | 'error'
    | 'rng';
  /** One printable sentence. */
  summary: string;
  /** The two things that differ; `undefined` on a side that has none. */
  a: unknown;
  b: unknown;
  /** The rule or reaction in which they do, and its index in `calls`. */
  source?: Pick<Call, 'kind' | 'name'>;
  call?: number;
  /** The index in `effects` at which they do. */
  effect?: number;
}

type Describe<T> = (value: T) => string;

/** The names of the games may differ: a renamed game still plays the same. */
export function compareHeaders(a: Header, b: Header): Divergence | undefined {
  const start =
    contrast('seed', 'The seed is', a.seed, b.seed, String) ??
    contrast('options', 'The options are', a.options, b.options, formatValue, equal) ??
    contrast('origin', 'The game starts from', describeOrigin(a), describeOrigin(b), String);
  if (start || identical(a.state, b.state)) return start ?? contrast('rng', 'The random position is', a.rng, b.rng);
  const [first] = diff(a.state, b.state);
  const summary = `The starting states differ${first ? `: ${describeChange(first)}` : ''}.`;
  return { kind: 'state', summary, a: first?.before, b: first?.after };
}

/** For two runs of `a` and `b` steps that agree as far as the shorter goes. */
export function compareLengths(a: number, b: number): Divergence | undefined {
  if (a === b) return undefined;
  const [shorter, longer] = a < b ? ['first', 'second'] : ['second', 'first'];
  const summary = `The ${shorter} ends after step ${Math.min(a, b)}, and the ${longer} goes on to step ${Math.max(a, b)}.`;
  return { kind: 'length', summary, a, b };
}

/** Where an error was thrown from does not count, since moving code changes no outcome. */
export function compareSteps(a: Step, b: Step): Divergence | undefined {
  const failure = ({ error }: Step): unknown => error && { code: error.code, message: error.message };
  const failures = contrast('error', 'The step failed with', failure(a), failure(b));
  const found =
    compareInputs(a, b) ??
    contrast('turn', 'The turn is', a.turn, b.turn) ??
    contrastLists(
      'change',
      `The ${isRestore(a) ? 'restore' : 'edit'} made`,
      a.edit?.changes,
      b.edit?.changes,
      describeChange,
    ) ??
    compareCalls(a, b);
  // What a step lacks because it was cut short is explained by its error.
  if (found && failures && ((a.error && found.a === undefined) || (b.error && found.b === undefined))) {
    return { ...found, ...failures };
  }
  return found ?? failures ?? contrast('rng', 'The random position is', a.rng, b.rng);
}

const isRestore = ({ edit }: Step): boolean => edit?.restore !== undefined;

/** Marks are not compared: taking one changes nothing, and a restore to another shows in its changes or its turn. */
function compareInputs(a: Step, b: Step): Divergence | undefined {
  if (isRestore(a) === isRestore(b)) {
    const command = contrast('command', 'The command is', a.command, b.command, describeTagged, equal);
    return command ?? contrast('command', 'The edit is', a.edit?.label, b.edit?.label);
  }
  const inputOf = ({ command, edit }: Step): string | undefined =>
    command ? describeTagged(command) : edit && describeEdit(edit);
  return contrast('command', 'The step is', inputOf(a), inputOf(b), String);
}

function compareCalls(a: Step, b: Step): Divergence | undefined {
  let effect = 0;
  // Effects with no call, which only an imported trace has, are compared with the call after them.
  for (let call = 0; call <= Math.max(a.calls.length, b.calls.length); call++) {
    const [x, y] = [a.calls[call], b.calls[call]];
    const named = x ?? y;
    const name = named ? `The ${describeCall(named)}` : 'The step';
    const place = named && { source: { kind: named.kind, name: named.name }, call };
    const rejection = (step: Step, each?: Call): unknown =>
      each?.kind === 'rule' ? (each.parent === undefined ? step.rejected : each.rejected) : undefined;
    const opening =
      contrast('call', 'What ran next is', x, y, describeCall, isSameCall) ??
      contrastLists('roll', `${name} rolled`, x?.rolls, y?.rolls, describeRoll, isSameRoll) ??
      contrast('rejected', `${name} rejected with`, rejection(a, x), rejection(b, y));
    if (opening) return { ...opening, ...place };

    for (; ; effect++) {
      const [p, q] = [a.effects[effect], b.effects[effect]].map((each) =>
        (each?.call ?? 0) > call ? undefined : each,
      );
      if (!p && !q) break;
      const found =
        contrast('effect', `${name} returned`, p?.effect, q?.effect, describeTagged, equal) ??
        contrastLists('change', `${printable(p!.effect.type)} made`, p!.changes, q!.changes, describeChange);
      if (found) return { ...found, ...place, effect };
    }
    const shown = contrastLists(
      'presentation',
      `${name} presented`,
      x?.presentation,
      y?.presentation,
      formatValue,
      equal,
    );
    if (shown) return { ...shown, ...place };
  }
  return undefined;
}

function contrast<T>(
  kind: Divergence['kind'],
  lead: string,
  a: T | undefined,
  b: T | undefined,
  describe: Describe<T> = formatValue,
  same: (a: T, b: T) => boolean = identical,
): Divergence | undefined {
  if (a === undefined || b === undefined ? a === b : same(a, b)) return undefined;
  const [first, second] = [a, b].map((side) => (side === undefined ? 'nothing' : describe(side)));
  // Two long values can be cut short before the place where they differ.
  const [hidden] = first === second ? diff(a, b) : [];
  const detail = hidden ? ` (${describeChange(hidden)})` : '';
  return { kind, summary: `${lead} ${first} in the first, and ${second} in the second${detail}.`, a, b };
}

function contrastLists<T>(
  kind: Divergence['kind'],
  lead: string,
  a: readonly T[] = [],
  b: readonly T[] = [],
  describe: Describe<T>,
  same?: (a: T, b: T) => boolean,
): Divergence | undefined {
  for (let i = 0; i < Math.max(a.length, b.length); i++) {
    const found = contrast(kind, lead, a[i], b[i], describe, same);
    if (found) return found;
  }
  return undefined;
}

function isSameCall(a: Call, b: Call): boolean {
  const cause = (call: Call): unknown => (call.kind === 'rule' ? [call.parent, call.command] : call.trigger);
  return a.name === b.name && equal(cause(a), cause(b));
}

/** Forcing a roll to what it would have been changes nothing. */
function isSameRoll(a: Roll, b: Roll): boolean {
  return a.method === b.method && equal(a.args, b.args) && equal(a.result, b.result);
}
