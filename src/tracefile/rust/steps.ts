import { isObject, type Fields } from '../../values/kind.ts';
import type { Call, ReactionCall, Step } from '../step.ts';
import type { Entry } from './entry.ts';

/** The effects so far that are equal to a reaction's trigger: the first `count` of `equals`, which goes on growing. */
interface Candidates {
  equals: number[];
  count: number;
}

/**
 * Groups entries into steps: one rule's effects with the reactions that follow. A step reaches back over earlier
 * rules of its turn where one of its reactions has its trigger there, since a chain cannot cross steps.
 */
export function toSteps(entries: Entry[]): Step[] {
  const starts: number[] = [];
  const candidates = new Array<Candidates | undefined>(entries.length);
  let seen = new Map<string, number[]>();
  let indexed = 0;

  entries.forEach(({ turn, name, trigger }, i) => {
    const start = starts.at(-1);
    const newTurn = start === undefined || entries[start]!.turn !== turn;
    if (trigger && start !== undefined) {
      for (; indexed < i; indexed++) append(seen, fingerprint(entries[indexed]!.effect), indexed);
      const equals = seen.get(fingerprint(trigger));
      // A rule that advances the turn may have its reactions recorded under the next one.
      if (equals && (!newTurn || equals.at(-1)! >= start)) {
        while (starts.at(-1)! > equals.at(-1)!) starts.pop();
        candidates[i] = { equals, count: equals.length };
        return;
      }
    }
    if (newTurn) [seen, indexed] = [seen.size > 0 ? new Map() : seen, i];
    if (newTurn || (!trigger && (entries[i - 1]!.trigger || entries[i - 1]!.name !== name))) starts.push(i);
  });
  return starts.map((start, i) => toStep(entries, start, starts[i + 1] ?? entries.length, candidates));
}

/** The same text for equal values only. Order is left out, since two equal `HashSet`s can print differently. */
function fingerprint(value: unknown): string {
  if (!isObject(value)) return typeof value === 'string' ? `"${value.length}:${value}` : String(value);
  if (Array.isArray(value)) return `[${value.map(fingerprint).join()}]`;
  if (value instanceof Map || value instanceof Set) return `<${[...value].map(fingerprint).sort().join()}>`;
  let text = '{';
  for (const key of Object.keys(value).sort()) text += `${key.length}:${key}${fingerprint((value as Fields)[key])},`;
  return `${text}}`;
}

function append<K, V>(lists: Map<K, V[]>, key: K, item: V): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

function toStep(entries: Entry[], start: number, end: number, candidates: (Candidates | undefined)[]): Step {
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
  entries: Entry[],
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
