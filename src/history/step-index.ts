import type { Call, Step } from '../trace/step.ts';
import { domainOf, type Tagged } from '../values/tagged.ts';
import { Column } from './column.ts';
import { ABSENT, digestOf, DIGESTS } from './digest.ts';

// The bits of a step's status. A step that was accepted has none.
export const FAILED = 1;
export const REJECTED = 2;
export const EDIT = 4;
export const GAP = 8;
/** A restore is stored as an edit, but does not have the `EDIT` bit. */
export const RESTORE = 16;
/** The kind of a position that stands for a step with no effects. */
export const NO_EFFECT = 0;
/** Reading this many numbers in a row costs about as much as a binary search. */
const NEARBY = 32;

/** Effects of one type from one rule or reaction. */
export interface EffectKind {
  type: string;
  domain: string;
  /** Where the timeline counts it: its domain's number in `laneIds`, plus 1 if a reaction returned it. */
  lane: number;
  source: Pick<Call, 'kind' | 'name'> | undefined;
  /** Each payload field seen so far, and the index in `digests` of its column. Later fields have none. */
  fields: Map<string, number>;
}

/**
 * What is known of each step and effect without reading its text, as columns of numbers.
 *
 * A position is a place in the order of events: each effect has one, and so has a step with no effects, such as an edit
 * or a rejection. Columns by step have an entry 0 for the start. Those named `…Ends` hold running totals, so step `n`
 * has the positions from `positionEnds[n - 1]` up to `positionEnds[n]`.
 */
export class StepIndex {
  turns = new Column(0);
  statuses = new Column(0);
  commandIds = new Column(0);
  effectEnds = new Column(0);
  positionEnds = new Column(0);
  /** The length of the lines, which is what reading them costs. */
  textEnds = new Column(0);

  /** The steps whose turn differs from that of the step before. After a restore, a turn's number can come again. */
  turnStarts = new Column();
  /** For each bit of a status, the steps that have it. */
  stepsWith = new Map([FAILED, REJECTED, EDIT, GAP, RESTORE].map((bit) => [bit, new Column()]));
  /** By step, for each restore whose mark is in the trace: the step after which that mark was taken. */
  restoredTo = new Map<number, number>();
  /** The same, by the mark's id. */
  private marks = new Map<number | undefined, number>();

  /** By position: an index into `kinds`. */
  kindIds = new Column();
  /** By position: a digest of each of the effect's first few fields. */
  digests = Array.from({ length: DIGESTS }, () => new Column());
  /** By position, with one more entry at the end: the number of its first change. */
  changeStarts = new Column(0);

  // A fork shares these tables, which only grow.
  kinds: EffectKind[] = [{ type: '', domain: '', lane: 0, source: undefined, fields: new Map() }];
  commands = new Map<string, number>([['', 0]]);
  /** An even number from 2 for each domain. */
  laneIds = new Map<string, number>();
  private kindsByType = new Map<string, Map<string | undefined, number>[]>();

  /** Each domain in order of first appearance, with that position. */
  domains = new Map<string, number>();

  add(step: Step, size: number): void {
    const { turn, command, edit, effects, calls, error, rejected } = step;
    for (const { effect, call, changes } of effects) {
      const id = this.kindIdOf(effect.type, call === null ? undefined : calls[call]);
      this.addPosition(id, changes.length);
      this.digest(effect, this.kinds[id]!);
    }
    if (effects.length === 0) this.addPosition(NO_EFFECT, edit?.changes.length ?? 0);
    const name = command?.type ?? '';
    if (!this.commands.has(name)) this.commands.set(name, this.commands.size);
    this.commandIds.push(this.commands.get(name)!);
    const number = this.turns.length;
    if (step.mark !== undefined) this.marks.set(step.mark, number - 1);
    if (edit && this.marks.has(edit.restore)) this.restoredTo.set(number, this.marks.get(edit.restore)!);
    if (number === 1 || turn !== this.turns.last) this.turnStarts.push(number);
    this.turns.push(turn);
    this.statuses.push(
      (error ? FAILED : 0) |
        (rejected === undefined ? 0 : REJECTED) |
        (edit ? (edit.restore === undefined ? EDIT : RESTORE) : 0) |
        (edit?.gap === undefined ? 0 : GAP),
    );
    if (this.statuses.last) for (const [bit, steps] of this.stepsWith) if (this.statuses.last & bit) steps.push(number);
    this.effectEnds.push(this.effectEnds.last + effects.length);
    this.positionEnds.push(this.kindIds.length);
    this.textEnds.push(this.textEnds.last + size);
  }

  /** The index of just the first `steps` steps, for a fork. */
  prefix(steps: number): StepIndex {
    const stepIndex = Object.assign(new StepIndex(), this);
    const positions = this.positionEnds.at(steps);
    for (const name of ['turns', 'statuses', 'commandIds', 'effectEnds', 'positionEnds', 'textEnds'] as const) {
      Object.assign(stepIndex, { [name]: this[name].prefix(steps + 1) });
    }
    const upToFork = (listed: Column): Column => listed.prefix(listed.countUpTo(steps));
    stepIndex.turnStarts = upToFork(this.turnStarts);
    stepIndex.stepsWith = new Map([...this.stepsWith].map(([bit, listed]) => [bit, upToFork(listed)]));
    stepIndex.restoredTo = new Map([...this.restoredTo].filter(([step]) => step <= steps));
    stepIndex.marks = new Map([...this.marks].filter(([, after]) => after < steps));
    stepIndex.kindIds = this.kindIds.prefix(positions);
    stepIndex.digests = this.digests.map((column) => column.prefix(positions));
    stepIndex.changeStarts = this.changeStarts.prefix(positions + 1);
    stepIndex.domains = new Map([...this.domains].filter(([, position]) => position < positions));
    return stepIndex;
  }

  kindAt(position: number): EffectKind {
    return this.kinds[this.kindIds.at(position)]!;
  }

  stepOfPosition(position: number): number {
    return this.positionEnds.countUpTo(position);
  }

  positionOfChange(change: number): number {
    return this.changeStarts.countUpTo(change) - 1;
  }

  /** The same, where it is known to be `from` or later, and is likely to be near. */
  positionOfChangeFrom(from: number, change: number): number {
    for (let position = from; position < from + NEARBY; position++)
      if (this.changeStarts.at(position + 1) > change) return position;
    return this.positionOfChange(change);
  }

  /** How many changes the steps up to this one hold, undone ones included. */
  changesUpTo(step: number): number {
    return this.changeStarts.at(this.positionEnds.at(step));
  }

  private addPosition(kind: number, changes: number): void {
    this.kindIds.push(kind);
    this.changeStarts.push(this.changeStarts.last + changes);
    for (const column of this.digests) column.push(ABSENT);
  }

  private digest(effect: Tagged, { domain, fields }: EffectKind): void {
    const position = this.kindIds.length - 1;
    if (!this.domains.has(domain)) this.domains.set(domain, position);
    for (const name in effect) {
      if (name === 'type') continue;
      let slot = fields.get(name);
      if (slot === undefined) fields.set(name, (slot = fields.size));
      if (slot < DIGESTS) this.digests[slot]!.last = digestOf(effect[name]);
    }
  }

  private kindIdOf(type: string, call: Call | undefined): number {
    let bySourceKind = this.kindsByType.get(type);
    if (!bySourceKind) this.kindsByType.set(type, (bySourceKind = [new Map(), new Map()]));
    const byName = bySourceKind[call?.kind === 'reaction' ? 1 : 0]!;
    let id = byName.get(call?.name);
    if (id === undefined) {
      byName.set(call?.name, (id = this.kinds.length));
      const source = call && { kind: call.kind, name: call.name };
      const domain = domainOf(type);
      if (!this.laneIds.has(domain)) this.laneIds.set(domain, 2 * this.laneIds.size + 2);
      const lane = this.laneIds.get(domain)! + (call?.kind === 'reaction' ? 1 : 0);
      this.kinds.push({ type, domain, lane, source, fields: new Map() });
    }
    return id;
  }
}
