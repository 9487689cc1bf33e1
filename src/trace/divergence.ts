import { contrastValues, whereText } from '../values/contrast.ts';
import { diff } from '../values/diff.ts';
import { equal, identical } from '../values/equal.ts';
import { formatValue, printable, describeTagged } from '../values/format.ts';
import { formatPath } from '../values/path.ts';
import type { Roll } from '../values/tagged.ts';
import { describeCall, describeChange, describeEdit, describeOrigin, describeRoll } from './describe.ts';
import { isSameMessage } from './hidden-folders.ts';
import type { Call, Header, Step, StepError } from './step.ts';

/** The first thing that differs between two runs, in the order in which things happened. */
export interface Divergence {
  kind:
    | 'seed'
    | 'options'
    | 'origin'
    | 'state'
    | 'length'
    | 'extra'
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

/** What a summary calls the two runs. */
export type Names = readonly [string, string];

const FIRST_AND_SECOND: Names = ['the first', 'the second'];

type Describe<T> = (value: T) => string;

/** The names of the games may differ: a renamed game still plays the same. */
export function compareHeaders(a: Header, b: Header, names = FIRST_AND_SECOND): Divergence | undefined {
  const start =
    contrast(names, 'seed', 'The seed is', a.seed, b.seed, String) ??
    contrast(names, 'options', 'The options are', a.options, b.options, formatValue, equal) ??
    contrast(names, 'origin', 'The game starts from', describeOrigin(a), describeOrigin(b), String);
  if (start || identical(a.state, b.state))
    return start ?? contrast(names, 'rng', 'The random position is', a.rng, b.rng);
  const [first] = diff(a.state, b.state);
  const summary = `The starting states differ${first ? `: ${describeChange(first)}` : ''}.`;
  return { kind: 'state', summary, a: first?.before, b: first?.after };
}

/**
 * For runs of `a` and `b` steps, where the `rest` of one, from a step of that number, goes on after the other has ended.
 * Its `step` is named if it is the only one.
 */
export function describeEnds(
  a: number,
  b: number,
  rest: { only: 'a' | 'b'; number: number; step?: Step },
  names = FIRST_AND_SECOND,
): Divergence {
  const [ended, going, end, last] = rest.only === 'b' ? [names[0], names[1], a, b] : [names[1], names[0], b, a];
  const from = rest.number === end + 1 || rest.number === last ? '' : ` from step ${rest.number}`;
  const input = rest.step && rest.number === last ? `: ${describeInput(rest.step)}` : '';
  const summary = `${ended.replace(/^the/, 'The')} ends after step ${end}, and ${going} goes on${from} to step ${last}${input}.`;
  return { kind: 'length', summary, a, b };
}

/** For a step that only one run has. */
export function describeExtra(step: Step, number: number, only: 'a' | 'b', names = FIRST_AND_SECOND): Divergence {
  const summary = `Only ${names[only === 'a' ? 0 : 1]} has ${describeInput(step)}, as step ${number}.`;
  const input = step.command ?? step.edit?.label;
  return { kind: 'extra', summary, a: undefined, b: undefined, [only]: input };
}

function describeInput({ command, edit, calls }: Step): string {
  if (!edit) return command ? describeTagged(command) : calls[0] ? describeCall(calls[0]) : 'a step';
  const [change, ...others] = edit.changes;
  const isByPath = change && others.length === 0 && formatPath(change.path) === edit.label;
  return isByPath ? `the edit ${describeChange(change)}` : `the ${describeEdit(edit)}`;
}

/** An error that has a `fact` is the same as one that says that too, and then gives other advice. */
function isSameError(a: StepError, b: StepError): boolean {
  if (a.code !== b.code) return false;
  const fact = a.fact ?? b.fact;
  if (fact && fact === (b.fact ?? fact) && a.message.startsWith(fact) && b.message.startsWith(fact)) return true;
  return isSameMessage(a.message, b.message);
}

/** Where an error was thrown from does not count, since moving code changes no outcome. */
export function compareSteps(a: Step, b: Step, names = FIRST_AND_SECOND): Divergence | undefined {
  const failure = ({ error }: Step): unknown => error && { code: error.code, message: error.message };
  const failsAlike = a.error && b.error && isSameError(a.error, b.error);
  const failures = failsAlike ? undefined : contrast(names, 'error', 'The step failed with', failure(a), failure(b));
  const found =
    compareInputs(a, b, names) ??
    contrast(names, 'turn', 'The turn is', a.turn, b.turn) ??
    contrastLists(
      names,
      'change',
      `The ${isRestore(a) ? 'restore' : 'edit'} made`,
      a.edit?.changes,
      b.edit?.changes,
      describeChange,
    ) ??
    compareCalls(a, b, names);
  // What a step lacks because it was cut short is explained by its error.
  if (found && failures && ((a.error && found.a === undefined) || (b.error && found.b === undefined))) {
    return { ...found, ...failures };
  }
  return found ?? failures ?? contrast(names, 'rng', 'The random position is', a.rng, b.rng);
}

const isRestore = ({ edit }: Step): boolean => edit?.restore !== undefined;

/** Marks are not compared: taking one changes nothing, and a restore to another shows in its changes or its turn. */
function compareInputs(a: Step, b: Step, names: Names): Divergence | undefined {
  if (isRestore(a) === isRestore(b) && !a.edit === !b.edit) {
    const command = contrast(names, 'command', 'The command is', a.command, b.command, describeTagged, equal);
    return command ?? contrast(names, 'command', 'The edit is', a.edit?.label, b.edit?.label);
  }
  return contrast(names, 'command', 'The step is', describeInput(a), describeInput(b), String);
}

function compareCalls(a: Step, b: Step, names: Names): Divergence | undefined {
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
      contrast(names, 'call', 'What ran next is', x, y, describeCall, isSameCall) ??
      contrastLists(names, 'roll', `${name} rolled`, x?.rolls, y?.rolls, describeRoll, isSameRoll) ??
      contrast(names, 'rejected', `${name} rejected with`, rejection(a, x), rejection(b, y));
    if (opening) return { ...opening, ...place };

    for (; ; effect++) {
      const [p, q] = [a.effects[effect], b.effects[effect]].map((each) =>
        (each?.call ?? 0) > call ? undefined : each,
      );
      if (!p && !q) break;
      const found =
        contrast(names, 'effect', `${name} returned`, p?.effect, q?.effect, describeTagged, equal) ??
        contrastLists(names, 'change', `${printable(p!.effect.type)} made`, p!.changes, q!.changes, describeChange);
      if (found) return { ...found, ...place, effect };
    }
    const shown = contrastLists(
      names,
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
  names: Names,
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
  const hidden = first === second && contrastValues(a, b);
  const detail = hidden ? `: ${hidden.first} against ${hidden.second}${whereText(hidden)}` : '';
  return { kind, summary: `${lead} ${first} in ${names[0]}, and ${second} in ${names[1]}${detail}.`, a, b };
}

function contrastLists<T>(
  names: Names,
  kind: Divergence['kind'],
  lead: string,
  a: readonly T[] = [],
  b: readonly T[] = [],
  describe: Describe<T>,
  same?: (a: T, b: T) => boolean,
): Divergence | undefined {
  for (let i = 0; i < Math.max(a.length, b.length); i++) {
    const found = contrast(names, kind, lead, a[i], b[i], describe, same);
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
