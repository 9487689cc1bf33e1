import { SHAPE, WHOLE } from '../core/store/keys.ts';
import { pathOf } from '../core/store/paths.ts';
import type { ProxyNode } from '../core/store/proxy-node.ts';
import type { Cursor } from '../queries/answers.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { isAtom, MAX_DEPTH } from '../values/kind.ts';
import { childAt, entriesOf, type Path, type PathKey } from '../values/path.ts';
import type { ValuePlace } from './answers.ts';

/** Says where the values that one call handles stand, in state or in a derived value. */
export class ValuePlaces {
  /** The moments before and after the call. They differ only for an apply handler. */
  private readonly before: Cursor;
  private readonly after: Cursor;
  private readonly written = new Map<ProxyNode, Set<PathKey>>();

  constructor(before: Cursor, after: Cursor) {
    this.before = before;
    this.after = after;
  }

  noteWrite(node: ProxyNode, key: PathKey): void {
    getOrAdd(this.written, node, () => new Set()).add(key);
  }

  /** Of an object or, with `key`, of a part of it. Nothing for a command, an effect, or an object that has left the state. */
  of(node: ProxyNode, ...keys: [key: PathKey] | []): ValuePlace | undefined {
    const last = keys.flatMap((key) => (key === WHOLE ? [] : [key === SHAPE ? sizeName(node) : key]));
    if (node.viewOf && node.viewOf !== 'derived') return undefined;
    const links = node.viewOf ? [] : linksTo(node, 0);
    if (!links) return undefined;
    const path = [...(node.viewOf ? pathOf(node).slice(1) : links.map(([, key]) => key)), ...last];
    if (!path.every(isAtom)) return undefined;
    // What the handler has written by now is explained by its own effect.
    const isNew = [...links, [node, keys.length > 0 ? keys[0] : WHOLE] as const].some(([holder, key]) => {
      const written = this.written.get(holder);
      return written && (key === WHOLE || key === SHAPE || written.has(key) || written.has(WHOLE));
    });
    return { from: node.viewOf ? 'derived' : 'state', path, at: isNew ? this.after : this.before };
  }
}

/** Where an object of the state stands now. */
export function pathNow(node: ProxyNode): Path | undefined {
  return linksTo(node, 0)?.map(([, key]) => key);
}

const sizeName = ({ kind }: ProxyNode): string => (kind === 'map' || kind === 'set' ? 'size' : 'length');

/** Each holder from the root down, with the key. A node's own key is only a hint, since elements move. */
function linksTo(node: ProxyNode, depth: number): [holder: ProxyNode, key: PathKey][] | undefined {
  if (node === node.store.root) return [];
  if (depth > MAX_DEPTH) return undefined;
  for (const holder of [node.via, node.holder]) {
    const key = holder && keyIn(holder, node);
    if (!key) continue;
    const links = linksTo(holder, depth + 1);
    links?.push([holder, key[0]]);
    return links;
  }
  return undefined;
}

function keyIn(holder: ProxyNode, { key, target }: ProxyNode): [PathKey] | undefined {
  const hint = holder.pathKey(key);
  if (childAt(holder.target, hint) === target) return [hint];
  for (const [other, item] of entriesOf(holder.target)) if (item === target) return [other];
  return undefined;
}
