import { COLLECTION_STYLE, dump, type Node } from 'js-yaml';
import schema from '../../schemas/scenario.schema.json' with { type: 'json' };
import { usedRolls } from '../trace/forced-rolls.ts';
import type { Step } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { encode } from '../values/encode.ts';
import { identical } from '../values/equal.ts';
import { isAtom, isObject, kindOf, type Fields } from '../values/kind.ts';
import { childAt, formatPath, MISSING } from '../values/path.ts';
import type { Roll } from '../values/tagged.ts';
import { fail } from '../values/user-error.ts';
import type { Property } from '../sandbox/verify.ts';
import { occurrencesOf } from './effects-and-cues.ts';

interface ScenarioDraft {
  name: string;
  /** The game module's path from the scenario's folder, with forward slashes. */
  game: string;
  seed?: string | number | bigint;
  options?: unknown;
  /** The path of a save from the scenario's folder, in place of `seed` and `options`. */
  from?: string;
  steps: readonly Step[];
  /** The state after a step, counted from 1. Without it, an edit that reorders keys is not played exactly. */
  stateAfter?: (step: number) => unknown;
  /**
   * `results` expects what the steps did, their errors included, and so passes at once. It lists what is worth reading, and
   * asks for a golden trace to hold the rest. `ok` expects only that each command goes through, or is rejected as it was,
   * and so fails for as long as one of them fails.
   */
  expect: 'results' | 'ok';
  verify?: readonly Property[];
  /** A derive to read before the last step. */
  read?: string | undefined;
  description?: string;
}

// A step may rewrite a whole map, cell by cell.
const MOST_STATE_CHECKS = 50;
const LONGEST_VALUE = 80;

/** A scenario, in YAML, that plays the same steps. */
export function writeScenario(draft: ScenarioDraft): string {
  const { name, description, game, seed = 0, options, from, steps, stateAfter, expect, verify, read } = draft;
  refuseSharing(steps);
  const written = playable(
    stateAfter ? steps.map((step, i) => writable(step, () => stateAfter(i + 1))) : steps,
  ).flatMap((step) => {
    // A step that was cut short, as by a timeout, cannot be expected. It was undone, so the rest play without it.
    if (expect === 'results' && step.error && !schema.definitions.code.enum.includes(step.error.code)) return [];
    if (step.command) return [commandStep(step, expect)];
    return step.error ? [] : editSteps(step.edit?.changes ?? []);
  });
  if (expect === 'ok' && written.at(-1)?.do) {
    // To reject the command that fails is as good a fix as any.
    const last = { ...written.pop(), expect: { error: 'none' } };
    if (read) written.push({ expect: { derived: { [formatPath([read])]: { exists: true } } } });
    written.push(last, { expect: { ok: true } });
  }
  if (!written.some((step) => step.expect)) written.push({ expect: { ok: true } });
  const exact = Number.isSafeInteger(Number(seed)) ? Number(seed) : String(seed);
  const start =
    from === undefined ? { seed: exact, ...(options !== undefined && { options: encode(options) }) } : { from };
  const scenario = {
    name,
    ...(description && { description }),
    game,
    ...start,
    ...(expect === 'results' && { golden: true }),
    steps: written,
  };
  return dump(verify?.length ? { ...scenario, verify } : scenario, {
    noRefs: true,
    lineWidth: -1,
    flowBracketPadding: true,
    transform: ([document]) => layOut(document!.contents!),
  });
}

/**
 * In a game with `sharedObjects`, whose every step has `shared`, a scenario's write goes into the object at its path. That
 * is the recorded edit only if it set primitives and moved no shared object.
 */
function refuseSharing(steps: readonly Step[]): void {
  if (!steps.every(({ shared, error }) => shared ?? error)) return;
  const index = steps.findIndex(({ edit, shared, error }, i) => {
    if (error || !edit || (edit.restore !== undefined && steps.some(({ mark }) => mark === edit.restore))) return false;
    const before = steps[i - 1]?.shared;
    if (!shared?.length && !before?.length) return false;
    const { changes } = edit;
    const isInPlace = before ? identical(before, shared) : changes.every(({ after }) => after === changes[0]!.after);
    return !isInPlace || changes.some(({ op, after }) => op !== 'set' || !isAtom(after));
  });
  if (index < 0) return;
  const remedy = 'Save only the steps before it, or keep the trace and test it with "vera replay".';
  fail('BAD_INPUT', `Step ${index + 1} is an edit among shared objects, which a scenario cannot repeat. ${remedy}`);
}

/**
 * A scenario cannot restore, so it plays only the line of steps that leads to where these end. Nor can it move the
 * generator, as a gap in a live run does, or a restore to before the start. After those, every roll is forced.
 */
function playable(steps: readonly Step[]): Step[] {
  type StepChain = { step: Step; before: StepChain } | undefined;
  const marks = new Map<number | undefined, StepChain>();
  let line: StepChain;
  for (const step of steps) {
    if (step.mark !== undefined) marks.set(step.mark, line);
    const { restore } = step.edit ?? {};
    line = marks.has(restore) ? marks.get(restore) : { step, before: line };
  }
  const kept: Step[] = [];
  for (; line; line = line.before) kept.push(line.step);
  const jump = kept.reverse().findIndex(({ edit }) => (edit?.gap ?? edit?.restore) !== undefined);
  return kept.map((step, i) => (jump >= 0 && i > jump ? allForced(step) : step));
}

function allForced(step: Step): Step {
  const calls = step.calls.map((call) => ({
    ...call,
    rolls: (call.rolls ?? []).map((roll): Roll => ({ ...roll, forced: true })),
  }));
  return { ...step, calls, forced: calls.flatMap(({ rolls }) => rolls.map(({ result }) => result)) };
}

/** A scenario's write cannot place a key among others, or name one that is an object. It sets whole fields of the state instead. */
function writable(step: Step, stateAfter: () => unknown): Step {
  const { edit } = step;
  if (step.error || !edit?.changes.some(({ at, path }) => at !== undefined || path.some(isObject))) return step;
  const state = stateAfter();
  const own = edit.changes.filter(({ path }) => path.length === 1);
  const fields = new Set(
    edit.changes.flatMap(({ path }) => (path.length > 1 && childAt(state, path[0]) !== MISSING ? [path[0]] : [])),
  );
  const whole = [...fields].map((key): Change => ({ op: 'set', path: [key], after: childAt(state, key) }));
  return { ...step, edit: { ...edit, changes: [...own, ...whole] } };
}

/** The scenario's own structure goes in blocks, and each command, check and value on a line. */
function layOut(node: Node, key = 'steps', depth = 0): void {
  if (node.kind !== 'mapping' && node.kind !== 'sequence') return;
  const block = ['steps', 'expect', 'effects', 'state', 'set', 'insert'].includes(key) && depth < 5;
  if (!block) return void (node.style = COLLECTION_STYLE.FLOW);
  if (node.kind === 'sequence') for (const item of node.items) layOut(item, key === 'steps' ? key : '', depth + 1);
  else {
    const structure = key === 'steps' || key === 'expect';
    for (const { key: name, value } of node.items)
      layOut(value, structure && name.kind === 'scalar' ? name.value : '', depth + 1);
  }
}

/** Changes apply in order, so a step holds only a run of one kind, and each path once. */
function editSteps(changes: readonly Change[]): Fields[] {
  const runs: { op: Change['op']; values: Map<string, unknown> }[] = [];
  for (const { op, path, after } of changes) {
    const name = formatPath(path);
    if (runs.at(-1)?.op !== op || runs.at(-1)!.values.has(name)) runs.push({ op, values: new Map() });
    runs.at(-1)!.values.set(name, op === 'remove' ? null : encode(after));
  }
  return runs.map(({ op, values }) => ({ [op]: op === 'remove' ? [...values.keys()] : Object.fromEntries(values) }));
}

function commandStep(step: Step, mode: ScenarioDraft['expect']): Fields {
  const { command, rejected, error } = step;
  const forced = usedRolls(step);
  const rolls = forced && error?.code !== 'BAD_ROLL' ? { rolls: encode(forced) } : {};
  let expect: Fields = { ok: true };
  if (rejected !== undefined) expect = { rejected };
  else if (mode === 'results') expect = error ? { error: error.code } : resultsOf(step);
  return { do: encode(command), ...rolls, expect };
}

function resultsOf(step: Step): Fields {
  const effects = occurrencesOf(step).map(({ effect, from, cause }) => ({
    effect: Object.fromEntries(
      Object.entries(effect).flatMap(([key, value]) => patternEntry(key, value, key === 'type')),
    ),
    from,
    ...(cause && { causedBy: cause.type }),
  }));
  const state = settled(step).flatMap(({ path, after }) => patternEntry(formatPath(path), after));
  if (effects.length === 0) return { effects: 'none' };
  return state.length > 0 ? { effects, state: Object.fromEntries(state.slice(0, MOST_STATE_CHECKS)) } : { effects };
}

/** Nothing, for a value that is too long to read, or that a pattern would not take at its word. */
function patternEntry(key: string, value: unknown, always = false): [string, unknown][] {
  const json = encode(value);
  const literal = isAtom(value) || (json === value && (kindOf(value) === 'array' || !('exists' in (value as Fields))));
  return always || (literal && JSON.stringify(json).length <= LONGEST_VALUE) ? [[key, json]] : [];
}

/** The writes whose value still stands at their path when the step is over. */
function settled({ effects }: Step): Change[] {
  const kept: Change[] = [];
  const overwritten = new Set<string>();
  const writtenInside = new Set<string>();
  for (const change of effects.flatMap(({ changes }) => changes).reverse()) {
    const { op, path } = change;
    const prefixes = path.map((_, i) => formatPath(path.slice(0, i + 1)));
    const stands = !prefixes.some((prefix) => overwritten.has(prefix)) && !writtenInside.has(prefixes.at(-1)!);
    if (stands && op !== 'remove') kept.push(change);
    // An insert or a removal at an index moves all that follows it.
    overwritten.add(prefixes.at(op !== 'set' && typeof path.at(-1) === 'number' ? -2 : -1) ?? '');
    for (const prefix of prefixes) writtenInside.add(prefix);
  }
  return kept.reverse();
}
