// The engine measures an effect's changes once its handler has returned, from all its writes together. This matches
// each change back to the write that made it.
import type { WriteRecord } from '../core/store/journal.ts';
import { WHOLE } from '../core/store/keys.ts';
import type { ProxyNode } from '../core/store/proxy-node.ts';
import type { Change } from '../values/change.ts';
import { identical } from '../values/equal.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { formatPath, MISSING, type Path, type PathKey } from '../values/path.ts';
import type { LineRef } from './answers.ts';
import { pathNow } from './value-places.ts';
import { snapshot } from './snapshot.ts';

/** A handler may rewrite a list many times over, and only the latest rewrites are kept. */
const MOST_REWRITES = 200;

interface LineWrite extends Pick<WriteRecord, 'key' | 'before' | 'after' | 'range'> {
  line: LineRef;
  order: number;
}

/** The writes to one object: the last of each key, and those that replaced a stretch of it. */
interface ObjectWrites {
  firstPath: Path | undefined;
  keys: Map<PathKey, LineWrite>;
  rewrites: LineWrite[];
}

export class Writers {
  private readonly objects = new Map<ProxyNode, ObjectWrites>();
  private readonly byPath = new Map<string, ObjectWrites[]>();
  private count = 0;

  add({ node, key, before, after, range }: WriteRecord, line: LineRef): void {
    const writes = getOrAdd(this.objects, node, () => ({ firstPath: pathNow(node), keys: new Map(), rewrites: [] }));
    const write = { key, before, after, range, line, order: this.count++ };
    // To store the same value again is no write, so each of these changed something.
    if (key !== WHOLE) writes.keys.set(key, write);
    else if (writes.rewrites.push(write) > MOST_REWRITES) writes.rewrites.shift();
  }

  /** Call as the handler ends, while each object stands where the changes will say. */
  close(): void {
    for (const [node, writes] of this.objects) {
      for (const name of new Set([pathNow(node), writes.firstPath].flatMap((path) => (path ? formatPath(path) : []))))
        getOrAdd(this.byPath, name, () => []).push(writes);
    }
  }

  /** The last write that gave the change's value, or failing that, the last that can have led to it. */
  lineOf(change: Change): LineRef | undefined {
    const { path, op } = change;
    const at = (length: number): ObjectWrites[] => this.byPath.get(formatPath(path.slice(0, length))) ?? [];
    const onPath = (length: number): LineWrite[] =>
      at(length).flatMap(({ keys, rewrites }) => [...rewrites, keys.get(path[length]) ?? []].flat());
    const gives = (write: LineWrite): boolean => {
      const [held, value] = op === 'remove' ? [write.before, change.before] : [write.after, change.after];
      const items = write.key === WHOLE ? (held as unknown[]) : [held];
      return items.length <= MOST_REWRITES && items.some((item) => identical(item, value));
    };
    const own = onPath(path.length - 1);
    // An element may have moved since it was added.
    const neighbours = (): LineWrite[] =>
      op === 'set' ? [] : at(path.length - 1).flatMap(({ keys }) => [...keys.values()]);
    const name = formatPath(path);
    const inside = (): LineWrite[] =>
      [...this.byPath]
        .filter(([other]) => other.startsWith(name) && /^$|^[.[]/.test(other.slice(name.length)))
        .flatMap(([, all]) => all.flatMap(({ keys, rewrites }) => [...rewrites, ...keys.values()]));
    const found =
      latest(own.filter(gives)) ??
      latest(neighbours().filter(gives)) ??
      latest(own.filter(({ range }) => op !== 'set' && range?.start === path.at(-1))) ??
      latest([...own, ...path.flatMap((_, length) => onPath(length).filter(({ key }) => key !== WHOLE))]) ??
      latest([...inside(), ...neighbours(), ...path.flatMap((_, length) => onPath(length))]);
    return found?.line;
  }
}

function latest(writes: LineWrite[]): LineWrite | undefined {
  return writes.reduce<LineWrite | undefined>((a, b) => (a && a.order > b.order ? a : b), undefined);
}

/** What a write does, without its path. */
export function describeWrite({ key, before, after }: WriteRecord): string {
  const text = (value: unknown): string => snapshot(value).text;
  if (key !== WHOLE) {
    if (before === MISSING) return `+ ${text(after)}`;
    return after === MISSING ? `− ${text(before)}` : `${text(before)} → ${text(after)}`;
  }
  const [removed, added] = [before, after] as unknown[][];
  const items = (sign: string, list: unknown[]): string[] =>
    Array.isArray(list) && list.length > 0 ? [`${sign} ${text(list).slice(1, -1)}`] : [];
  return (before !== after && [...items('−', removed!), ...items('+', added!)].join(' ')) || 'rewritten';
}
