import { isObject } from '../../values/kind.ts';
import type { ProxyNode } from './proxy-node.ts';

/** A proxy answers this key with its node. */
export const NODE = Symbol('node');
/** In place of a key, for a read of which keys there are: a length, a size or an iteration. */
export const SHAPE = Symbol('shape');
/** In place of a key, for a read or a write of everything that an object holds. */
export const WHOLE = Symbol('whole');
/** In place of a value, for an index that an array has room for but does not have. */
export const HOLE = Symbol('hole');

export function nodeBehind(value: unknown): ProxyNode | undefined {
  return isObject(value) ? (value as { [NODE]?: ProxyNode })[NODE] : undefined;
}
