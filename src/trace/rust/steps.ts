import type { Tagged } from '../../values/tagged.ts';
import type { Call, ReactionCall, Step } from '../step.ts';
import type { RustEntry } from './entry.ts';
import { StepChunks } from './step-chunks.ts';
import { EqualEffects } from './equal-effects.ts';

/** The effects so far that are equal to a reaction's trigger: the first `count` of `equals`, which goes on growing. */
interface Candidates {
  equals: number[];
  count: number;
}

/**
 * Groups entries into steps: one rule's effects with the reactions that follow. A step reaches back over earlier
 * rules of its turn where one of its reactions has its trigger there, since a chain cannot cross steps.
 */
export class StepBuilder {
  /** How many effects have a guessed parent, an unknown one, or another turn than their entry's. */
  readonly uncertain = { guessed: 0, orphaned: 0, moved: 0 };
  private readonly lines = new StepChunks();
  // These hold the turn that is being read. `starts` has the index in `entries` at which each of its steps starts.
  private entries: RustEntry[] = [];
  private starts: number[] = [];
  private candidates: (Candidates | undefined)[] = [];
  private seen: EqualEffects | undefined;

  add(entry: RustEntry): void {
    const { turn, name, trigger } = entry;
    const previous = this.entries.at(-1);
    const newTurn = !previous || this.entries[0]!.turn !== turn;
    const equals = trigger && previous && this.equalsOf(trigger);
    // A rule that advances the turn may have its reactions recorded under the next one.
    const joins = equals && (!newTurn || equals.at(-1)! >= this.starts.at(-1)!);
    if (joins) while (this.starts.at(-1)! > equals.at(-1)!) this.starts.pop();
    else {
      if (newTurn) this.endTurn();
      if (newTurn || (!trigger && (previous.trigger || previous.name !== name))) this.starts.push(this.entries.length);
    }
    this.candidates.push(joins ? { equals, count: equals.length } : undefined);
    this.entries.push(entry);
  }

  finish(): Uint8Array[] {
    this.endTurn();
    return this.lines.flush();
  }

  private equalsOf(trigger: Tagged): number[] | undefined {
    const seen = (this.seen ??= new EqualEffects());
    while (seen.count < this.entries.length) seen.add(this.entries[seen.count]!.effect);
    return seen.of(trigger);
  }

  private endTurn(): void {
    const { entries, starts, candidates, uncertain } = this;
    starts.forEach((start, i) => {
      const step = toStep(entries, start, starts[i + 1] ?? entries.length, candidates);
      step.effects.forEach((record, index) => {
        const call = step.calls[record.call!]!;
        if (entries[start + index]!.turn !== step.turn) uncertain.moved++;
        if (call.kind === 'reaction' && call.guessed) uncertain.guessed++;
        if (call.kind === 'reaction' && call.trigger === null) uncertain.orphaned++;
      });
      this.lines.add(step);
    });
    [this.entries, this.starts, this.candidates, this.seen] = [[], [], [], undefined];
  }
}

function append<K, V>(lists: Map<K, V[]>, key: K, item: V): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

function toStep(entries: RustEntry[], start: number, end: number, candidates: (Candidates | undefined)[]): Step {
  const parents = chooseParents(entries, start, end, candidates);
  const step: Step = { turn: entries[start]!.turn, rng: 0, calls: [], effects: [] };
  for (let i = start; i < end; i++) {
    const { name, effect, trigger } = entries[i]!;
    const parent = parents.get(i);
    const call: Call = trigger
      ? { kind: 'reaction', name, trigger: parent === undefined ? null : parent - start }
      : { kind: 'rule', name };
    if (call.kind === 'reaction' && (candidates[i]?.count ?? 0) > 1) call.guessed = true;
    if (!sameCall(step.calls.at(-1), call)) step.calls.push(call);
    step.effects.push({ effect, call: step.calls.length - 1, changes: [] });
  }
  return step;
}

function sameCall(a: Call | undefined, b: Call): boolean {
  if (a?.kind !== b.kind || a.name !== b.name) return false;
  const [first, second] = [a as Partial<ReactionCall>, b as Partial<ReactionCall>];
  return first.trigger === second.trigger && first.guessed === second.guessed;
}

/**
 * Pairs the entries of one reaction to one trigger value, in order, with the latest effects of that value. Where the
 * entries outnumber the effects, the reaction returned several each time, and they are shared out evenly.
 */
function chooseParents(
  entries: RustEntry[],
  start: number,
  end: number,
  candidates: (Candidates | undefined)[],
): Map<number, number> {
  const parents = new Map<number, number>();
  const groups = new Map<string, number[]>();
  for (let i = start; i < end; i++) {
    const found = candidates[i];
    if (found?.equals.length === 1) parents.set(i, found.equals[0]!);
    else if (found) append(groups, `${found.equals[0]} ${entries[i]!.name}`, i);
  }
  for (const group of groups.values()) {
    const { equals, count } = candidates[group.at(-1)!]!;
    const first = firstAtLeast(equals, start);
    const available = count - first;
    let pick = count;
    for (let k = group.length - 1; k >= 0; k--) {
      const wanted = group.length > available ? first + Math.floor((k * available) / group.length) : pick - 1;
      pick = Math.max(first, Math.min(wanted, candidates[group[k]!]!.count - 1));
      parents.set(group[k]!, equals[pick]!);
    }
  }
  return parents;
}

function firstAtLeast(sorted: number[], least: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < least) low = middle + 1;
    else high = middle;
  }
  return low;
}
