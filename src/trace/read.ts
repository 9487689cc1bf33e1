import type { Change } from '../values/change.ts';
import { childrenOf } from '../values/clone.ts';
import { decode, decodeState, hasTags } from '../values/encode.ts';
import { formatValue } from '../values/format.ts';
import { isObject, MAX_DEPTH, refuseDepth, ValueError, type Fields } from '../values/kind.ts';
import { isIndex } from '../values/path.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import { nestsDeeperThan } from '../values/json-text.ts';
import type { Header, Step } from './step.ts';
import { FORMAT, VERSION } from './write.ts';

/** A well-formed header that a later release wrote. */
export class NewerVersionError extends ValueError {}

/** Whether a line is meant as a trace's header. The start of the line may be enough to tell. */
export function isHeaderLine(line: string): boolean {
  return line.startsWith('{') && /"format"\s*:\s*"vera-trace"/.test(line);
}

/** Reads a trace's first line. Throws a `ValueError` that says what is wrong with it. */
export function decodeHeader(line: string): Header {
  const { format, version, game, seed, generator, rng, dispatches, imported, notes, from, options, ...rest } =
    parseObject(line);
  need(format === FORMAT, `"format" must be "${FORMAT}"`);
  need(isCount(version) && version > 0, '"version" must be a whole number from 1');
  if (version > VERSION) {
    throw new NewerVersionError(
      `is a version ${version} trace, newer than the version ${VERSION} that this vera-kit reads. Update vera-kit.`,
    );
  }
  need(typeof game === 'string', '"game" must be a string');
  need(typeof seed === 'string' && /^-?\d{1,20}$/.test(seed), '"seed" must be a whole number in a string, like "42"');
  need(generator === 'chacha8', `"generator" must be "chacha8", not ${formatValue(generator)}`);
  need(isCount(rng), '"rng" must be a whole number');
  need(dispatches === undefined || isCount(dispatches), '"dispatches" must be a whole number');
  need(imported === undefined || imported === 'rust', '"imported" can only be "rust"');
  need('state' in rest, '"state" is missing');
  need(from === undefined || from === 'save' || from === 'play', '"from" can only be "save" or "play"');
  const state = decodeState(rest.state);
  if (line.includes('"ref"')) assertExpandable(state);
  const header: Header = { game, seed, generator, rng, state };
  if (options !== undefined) header.options = decode(options);
  if (from) header.from = from;
  if (dispatches !== undefined) header.dispatches = dispatches;
  if (imported) header.imported = imported;
  if (imported && notes !== undefined) {
    need(Array.isArray(notes) && notes.every((note) => typeof note === 'string'), '"notes" must list strings');
    header.notes = notes;
  }
  return header;
}

const MOST_PLACES = 50_000_000;

/** A history holds a copy of a shared object at each of its paths, and a short line can have billions of paths. */
function assertExpandable(state: unknown): void {
  const sizes = new Map<unknown, number>();
  const sizeOf = (value: unknown, depth: number): number => {
    if (!isObject(value)) return 1;
    if (depth > MAX_DEPTH) refuseDepth();
    if (sizes.has(value)) return sizes.get(value)!;
    let size = ArrayBuffer.isView(value) ? value.byteLength / 8 : 1;
    for (const child of childrenOf(value)) size += sizeOf(child, depth + 1);
    sizes.set(value, size);
    return size;
  };
  need(sizeOf(state, 0) <= MOST_PLACES, 'its state has over 50 million values, counting a shared object at each path');
}

/** Reads a step's line. Throws a `ValueError` that says what is wrong with it. Instances get stand-ins. */
export function decodeStep(line: string): Step {
  return new LineDecoder(line).step(parseObject(line));
}

/** Catches a long line of open brackets before `JSON.parse` spends gigabytes on it. A tag adds three levels at most. */
export function isTooDeep(line: string): boolean {
  return line.length > 2 ** 21 && nestsDeeperThan(line, 4 * MAX_DEPTH);
}

function parseObject(line: string): Fields {
  if (isTooDeep(line)) refuseDepth();
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    // Python's writer, for one, puts these in unasked.
    const bare = /[:,[] ?(NaN|-?Infinity)[,\]}]/.exec(line)?.[1];
    throw new ValueError(`it is not valid JSON${bare ? `: write ${bare} as {"$":"number","v":"${bare}"}` : ''}`);
  }
  need(isFields(json), 'it is not a JSON object');
  return json;
}

function need(holds: boolean, complaint: string): asserts holds {
  if (!holds) throw new ValueError(complaint);
}

const isFields = (value: unknown): value is Fields => isObject(value) && !Array.isArray(value);
const isCount = (value: unknown): value is number => isIndex(value, Number.MAX_SAFE_INTEGER);
const isOptionalText = (value: unknown): boolean => value === undefined || typeof value === 'string';

/** Checks parsed JSON and turns it into a step in place. Indexes may only point back, so no chain can loop. */
class LineDecoder {
  private readonly tagged: boolean;
  private readonly mayBeDeep: boolean;

  constructor(line: string) {
    this.tagged = hasTags(line);
    this.mayBeDeep = line.length > 2 * MAX_DEPTH;
  }

  value(json: unknown): unknown {
    if (!isObject(json)) return json;
    if (this.tagged) return decode(json);
    if (this.mayBeDeep) limitDepth(json, 0);
    return json;
  }

  step(step: Fields): Step {
    const { calls, effects, edit } = step;
    need(step.format === undefined, 'it is a second header, and a file holds one trace');
    need(typeof step.turn === 'number', '"turn" must be a number');
    need(isCount(step.rng), '"rng" must be a whole number');
    need(Array.isArray(calls) && Array.isArray(effects), '"calls" and "effects" must be arrays');
    need(step.mark === undefined || isCount(step.mark), '"mark" must be a whole number');
    need(isOptionalText(step.rejected), '"rejected" must be a string');
    if (step.command !== undefined) step.command = this.typed(step.command, 'a command');
    if (step.forced !== undefined) step.forced = this.list(step.forced, '"forced"');
    if (edit !== undefined) {
      need(isFields(edit) && typeof edit.label === 'string', '"edit" must have a "label"');
      need(edit.gap === undefined || isCount(edit.gap), '"gap" must be a whole number');
      need(edit.restore === undefined || isCount(edit.restore), '"restore" must be a whole number');
      need(edit.dispatches === undefined || isCount(edit.dispatches), '"dispatches" must be a whole number');
      need(effects.length === 0 && step.command === undefined, 'an edit cannot have a command or effects');
      this.changes(edit.changes);
    }
    for (let i = 0; i < calls.length; i++) this.call(calls, i, effects);
    for (let i = 0; i < effects.length; i++) {
      const record: unknown = effects[i];
      need(isFields(record), 'each of "effects" must be an object');
      need(record.call === null || isIndex(record.call, calls.length), 'an effect\'s "call" must index "calls"');
      const call = record.call === null ? undefined : (calls[record.call] as Fields);
      need(call?.kind !== 'reaction' || !((call.trigger as number) >= i && call.trigger !== null), LATE_TRIGGER);
      record.effect = this.typed(record.effect, 'an effect');
      this.changes(record.changes);
    }
    need(step.shared === undefined || isPathGroups(step.shared), '"shared" must list lists of paths');
    if (step.error !== undefined) checkError(step.error, calls.length, effects.length);
    need(
      step.unmet === undefined || (Array.isArray(step.unmet) && step.unmet.every(isUnmet)),
      '"unmet" must list { "message", "file", "line" }',
    );
    return step as unknown as Step;
  }

  private call(calls: unknown[], index: number, effects: unknown[]): void {
    const call = calls[index];
    need(isFields(call) && typeof call.name === 'string', 'each of "calls" must have a "name"');
    if (call.kind === 'reaction') {
      need(call.trigger === null || isIndex(call.trigger, effects.length), '"trigger" must index "effects"');
      const cause = call.trigger === null ? null : (effects[call.trigger] as Fields | null)?.call;
      need(typeof cause !== 'number' || cause < index, LATE_TRIGGER);
    } else {
      need(call.kind === 'rule', 'a call\'s "kind" must be "rule" or "reaction"');
      need(call.parent === undefined || isIndex(call.parent, index), '"parent" must index an earlier call');
      need(isOptionalText(call.rejected), '"rejected" must be a string');
      if (call.command !== undefined) call.command = this.typed(call.command, 'a command');
    }
    if (call.presentation !== undefined) call.presentation = this.list(call.presentation, '"presentation"');
    if (call.reads !== undefined) delete call.reads;
    if (call.rolls === undefined) return;
    for (const roll of this.list(call.rolls, '"rolls"')) {
      const whole = isFields(roll) && typeof roll.method === 'string' && Array.isArray(roll.args) && 'result' in roll;
      need(whole, 'a roll must have "method", "args" and "result"');
    }
  }

  private changes(list: unknown): void {
    need(Array.isArray(list), '"changes" must be an array');
    for (let i = 0; i < list.length; i++) list[i] = this.change(list[i]);
  }

  private change(json: unknown): Change {
    need(Array.isArray(json) && Array.isArray(json[1]), BAD_CHANGE);
    const op: unknown = json[0];
    const path: unknown[] = json[1];
    need(path.length > 0, 'a path cannot be empty');
    if (path.length > MAX_DEPTH + 1) refuseDepth();
    for (let i = 0; i < path.length; i++) {
      if (isObject(path[i])) need(!isObject((path[i] = this.value(path[i]))), 'a path cannot hold an object');
    }
    const value = this.value(json[2]);
    if (op === 'set' && json.length === 4) return { op, path, before: value, after: this.value(json[3]) };
    need((op === 'insert' || op === 'remove') && (json.length === 3 || isCount(json[3])), BAD_CHANGE);
    const change: Change = op === 'insert' ? { op, path, after: value } : { op, path, before: value };
    if (json.length > 3) change.at = json[3] as number;
    return change;
  }

  private typed(json: unknown, what: string): Tagged {
    const value = this.value(json);
    if (!isTagged(value)) throw new ValueError(`${what} must be an object with a string "type"`);
    return value;
  }

  private list(json: unknown, what: string): unknown[] {
    if (!Array.isArray(json)) throw new ValueError(`${what} must be an array`);
    return this.value(json) as unknown[];
  }
}

const LATE_TRIGGER = 'a reaction must come after its "trigger"';
const BAD_CHANGE = 'a change must be ["set", path, before, after], ["insert", path, after] or ["remove", path, before]';

function isUnmet(unmet: unknown): boolean {
  if (!isFields(unmet)) return false;
  const { message, file, line, expected, actual, nearest, fault } = unmet;
  return (
    typeof message === 'string' &&
    typeof file === 'string' &&
    isCount(line) &&
    [expected, actual, nearest, fault].every(isOptionalText)
  );
}

function checkError(error: unknown, calls: number, effects: number): void {
  need(isFields(error), '"error" must be an object');
  const { code, message, fact, chain, effect, call, file, line, stack = [] } = error;
  need(typeof code === 'string' && typeof message === 'string', '"error" must have a "code" and a "message"');
  need(isOptionalText(fact), 'an error\'s "fact" must be a string');
  const isLink = (link: unknown): boolean =>
    isFields(link) && typeof link.kind === 'string' && typeof link.name === 'string';
  need(Array.isArray(chain) && chain.every(isLink), 'an error\'s "chain" must list { "kind", "name" }');
  need(effect === undefined || isIndex(effect, effects), 'an error\'s "effect" must index "effects"');
  need(call === undefined || isIndex(call, calls), 'an error\'s "call" must index "calls"');
  need(isOptionalText(file) && (line === undefined || isCount(line)), 'an error\'s "file" or "line" is not valid');
  const isFrame = (frame: unknown): boolean =>
    isFields(frame) && typeof frame.file === 'string' && isCount(frame.line) && isOptionalText(frame.name);
  need(Array.isArray(stack) && stack.every(isFrame), 'an error\'s "stack" must list { "file", "line" }');
}

function limitDepth(json: object, depth: number): void {
  if (depth > MAX_DEPTH + 1) refuseDepth();
  for (const child of childrenOf(json)) if (isObject(child)) limitDepth(child, depth + 1);
}

function isPathGroups(groups: unknown): boolean {
  const isListOf = (list: unknown, test: (item: unknown) => boolean): boolean =>
    Array.isArray(list) && list.every(test);
  const isKey = (key: unknown): boolean => typeof key === 'string' || isCount(key);
  return isListOf(groups, (group) => isListOf(group, (path) => isListOf(path, isKey)));
}
