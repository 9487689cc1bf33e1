import { VeraError } from '../core/errors.ts';
import type { WriteRecord } from '../core/store/journal.ts';
import { nodeBehind, SHAPE, WHOLE } from '../core/store/keys.ts';
import { heldAt } from '../core/store/paths.ts';
import type { ProxyNode } from '../core/store/proxy-node.ts';
import { describeRoll } from '../trace/describe.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { isAtom, isObject } from '../values/kind.ts';
import type { PathKey } from '../values/path.ts';
import type { Roll } from '../values/tagged.ts';
import { MOST_STOPS, type LineNote, type LineRef, type ShownValue, type ValuePlace } from './answers.ts';
import type { Hooks, LiveFrame, FrameWatcher } from './hooks.ts';
import type { ValuePlaces } from './value-places.ts';
import { snapshot, unguarded } from './snapshot.ts';
import { StopList, type StackLevel } from './stop-list.ts';
import { describeWrite, Writers } from './writers.ts';

/** A note of each kind is left out once its stop has this many notes in all. */
const MOST_NOTES: Record<LineNote['kind'], number> = {
  read: 24,
  wrote: 24,
  set: 200,
  changed: 200,
  rolled: 200,
  returned: Infinity,
  threw: Infinity,
};
const MOST_READS = 1000;

export interface RecorderOptions {
  places: ValuePlaces;
  limit: number;
  /** What to show for the engine's own objects. */
  labels: Map<unknown, string>;
  /** How many values an object may have for it to be copied into a note. */
  whole: () => number;
  /** The run of a site to find the stop of. */
  run: { site: number; nth: number } | undefined;
  /** Called before each site. It throws to end a call that hangs. */
  tick: (() => void) | undefined;
}

/** Watches one call, and notes what each of its lines does. */
export class CallRecorder implements FrameWatcher {
  readonly list: StopList;
  readonly writers = new Writers();
  readonly reads: ShownValue[] = [];
  moreReads = false;
  focus: number | undefined;
  /** The last error, and the line that it came from. */
  thrown: { error: unknown; line: LineRef } | undefined;
  /** Where each object that may be an effect was built. */
  readonly builders = new WeakMap<object, LineRef>();
  /** Where the outermost function returned. */
  exit: LineRef | undefined;
  /** Set while a derive runs as part of this call. Hits count that as a call of its own. */
  inDerive = false;
  private readonly hooks: Hooks;
  private readonly options: RecorderOptions;
  /** For each key that was read, the last stop that read it. */
  private readonly seen = new Map<ProxyNode, Map<PathKey, number | undefined>>();
  private runs = 0;
  private focusesNext = false;

  constructor(hooks: Hooks, options: RecorderOptions) {
    this.hooks = hooks;
    this.options = options;
    this.list = new StopList(hooks.map, options.limit);
  }

  reached(live: LiveFrame): void {
    const { list, options } = this;
    const { kind, locals, throws } = this.hooks.map.sites[live.site]!;
    // An Error that is thrown again still comes from where it was first thrown. An equal string or number does not.
    if (throws && !(this.thrown?.error instanceof Error)) this.thrown = undefined;
    if (kind !== 'entry') list.reach(live);
    else
      list.enter(live, (level) =>
        locals.map((id, i) => ({ name: this.nameOf(id), ...this.remember(level, id, live.locals[i]) })),
      );
    const level = list.stack.at(-1)!;
    if (kind === 'pass')
      for (const value of level.ahead ?? []) this.note(level.stop, 'read', () => ({ kind: 'read', value }));
    level.ahead = undefined;
    const isSought = live.site === options.run?.site && !this.inDerive && this.runs++ === options.run.nth;
    // A function's entry has no stop, so its first line stands for it.
    if (isSought && kind === 'entry') [this.focus, this.focusesNext] = [list.stack.at(-2)?.stop, true];
    else if (isSought || this.focusesNext) [this.focus, this.focusesNext] = [list.pin(), false];
    options.tick?.();
  }

  set(live: LiveFrame, variables: number[], values: unknown[]): void {
    const level = this.list.levelOf(live);
    if (level.statement === undefined) return level.known?.clear();
    const { kind, locals } = this.hooks.map.sites[live.site]!;
    variables.forEach((id, i) => {
      // A variable that is declared anew, as in each pass of a loop, has no value before.
      const before = kind !== 'pass' && locals.includes(id) ? level.known?.get(id)?.text : undefined;
      level.known?.delete(id);
      this.note(level.statement, 'set', () => {
        const value = this.remember(level, id, values[i], this.copiedFrom(level, id, values[i]));
        return { kind: 'set', name: this.nameOf(id), value, ...(before !== undefined && { before }) };
      });
    });
  }

  changed(live: LiveFrame, variables: number[], values: unknown[]): void {
    const level = this.list.levelOf(live);
    variables.forEach((id, i) => {
      // A write to state has a note already.
      if (level.statement === undefined || !isObject(values[i]) || nodeBehind(values[i])) return;
      const before = level.known?.get(id)?.text;
      const value = this.remember(level, id, values[i]);
      if (value.text !== before || value.text.includes('…'))
        this.note(level.statement, 'changed', () => ({ kind: 'changed', name: this.nameOf(id), value }));
    });
  }

  made(live: LiveFrame, object: object, line: number): void {
    this.list.levelOf(live);
    this.builders.set(object, { ...this.list.here()!, line });
  }

  returned(live: LiveFrame, value: unknown): void {
    const { statement } = this.list.levelOf(live);
    this.note(statement, 'returned', () => ({ kind: 'returned', value: this.show(value) }));
    if (this.list.stack.length === 1) this.exit = this.list.here();
  }

  passEnded(live: LiveFrame): void {
    const level = this.list.stack.at(-1);
    if (level?.live === live) level.ahead = [];
  }

  threw(live: LiveFrame, error: unknown): void {
    const { list, thrown } = this;
    // The engine wraps an error on its way out of a derive.
    if (thrown && (thrown.error === error || (error instanceof VeraError && error.cause === thrown.error))) {
      thrown.error = error;
      return;
    }
    const level = list.levelOf(live);
    const isNew = level.stop === undefined;
    if (list.stops.length < 3 * MOST_STOPS) list.pin();
    if (!isNew) list.onStop(level.stop!);
    this.note(level.stop, 'threw', () => ({ kind: 'threw', text: this.show(error).text }));
    this.thrown = { error, line: list.here()! };
  }

  left(live: LiveFrame): void {
    this.focusesNext = false;
    this.list.leave(live);
  }

  read(node: ProxyNode, key: PathKey, value: unknown): void {
    const { stop, ahead } = this.list.stack.at(-1) ?? {};
    if (stop === undefined && this.moreReads) return;
    const isDerive = node.viewOf === 'derived' && !node.via;
    if ((!isAtom(value) && !isDerive) || isObject(key) || (node.viewOf ?? 'derived') !== 'derived') return;
    // A getter's value stands nowhere in the state. The reads that it made are on its own lines.
    if (node.kind === 'instance' && typeof key === 'string' && key in node.target && !Object.hasOwn(node.target, key))
      return;
    const keys = getOrAdd(this.seen, node, () => new Map());
    const isFirst = !keys.has(key);
    if (!isFirst && !ahead && keys.get(key) === stop) return;
    keys.set(key, stop);
    // A search or a list of keys reads the object as a whole.
    const isWhole = key === WHOLE || (key === SHAPE && value === undefined);
    const place = this.options.places.of(node, isWhole ? WHOLE : key);
    if (!place) return;
    const shown = { ...this.show(isWhole ? node.target : heldAt(node, key, value)), place };
    if (isFirst && this.reads.length < MOST_READS) this.reads.push(shown);
    else this.moreReads ||= isFirst;
    if (ahead) ahead.push(shown);
    else this.note(stop, 'read', () => ({ kind: 'read', value: shown }));
  }

  wrote(write: WriteRecord): void {
    const { places } = this.options;
    const line = this.list.here();
    places.noteWrite(write.node, write.key);
    this.seen.get(write.node)?.set(write.key, undefined);
    if (line) this.writers.add(write, line);
    this.note(line?.stop, 'wrote', () => {
      const place = places.of(write.node, write.key);
      return place && { kind: 'wrote', place, text: describeWrite(write) };
    });
  }

  rolled(roll: Roll): void {
    this.note(this.list.stack.at(-1)?.stop, 'rolled', () => ({ kind: 'rolled', text: describeRoll(roll) }));
  }

  /** A value with its place, if it is an object that has one. */
  show(value: unknown, place?: ValuePlace): ShownValue {
    if (isAtom(value)) return { ...snapshot(value, this.options.whole()), ...(place && { place }) };
    const label = this.options.labels.get(value);
    // The game may have proxies of its own, whose traps have hooks.
    return this.hooks.during(this.hooks.nobody, () => {
      const node = nodeBehind(value);
      place = node ? this.options.places.of(node) : place;
      // Its path says all that a copy of the whole state would.
      const shown: ShownValue = label
        ? { kind: 'object', text: label, size: Object.keys(unguarded(value) as object).length }
        : snapshot(value, place?.path.length === 0 ? 0 : this.options.whole());
      return place ? { ...shown, place } : shown;
    });
  }

  private nameOf(variable: number): string {
    return this.hooks.map.variables[variable]!.name;
  }

  private remember(level: StackLevel, variable: number, value: unknown, place?: ValuePlace): ShownValue {
    const shown = this.show(value, place);
    (level.known ??= new Map()).set(variable, { value, text: shown.text, place });
    return shown;
  }

  /** An atom has no identity. It gets a place only if its variable is declared as a copy of a field that this line read. */
  private copiedFrom({ statement, live }: StackLevel, variable: number, value: unknown): ValuePlace | undefined {
    const { field } = this.hooks.map.variables[variable]!;
    const isDeclaration = !this.hooks.map.sites[live.site]!.locals.includes(variable);
    if (field === undefined || !isAtom(value) || !isDeclaration) return undefined;
    const reads = this.list.stops[statement!]!.notes.flatMap((note) => (note.kind === 'read' ? note.value : []));
    const read = field === true ? reads.at(-1) : reads.findLast(({ place }) => String(place!.path.at(-1)) === field);
    return read && 'value' in read && Object.is(read.value, value) ? read.place : undefined;
  }

  private note(at: number | undefined, kind: LineNote['kind'], make: () => LineNote | undefined): void {
    if (at === undefined) return;
    const stop = this.list.stops[at]!;
    if (stop.notes.length >= MOST_NOTES[kind]) return void (stop.moreNotes = (stop.moreNotes ?? 0) + 1);
    const note = make();
    if (note) stop.notes.push(note);
  }
}
