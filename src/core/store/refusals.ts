// The mistakes that every engine refuses in code that works on guarded state, and the words for each.
import { isObject, kindOf, type Fields } from '../../values/kind.ts';
import { formatPath, type PathKey } from '../../values/path.ts';
import { refusePromise, VeraError, type ErrorCode } from '../errors.ts';
import { nodeBehind, WHOLE } from './keys.ts';
import { pathOf, pathsTo } from './paths.ts';
import type { ProxyNode } from './proxy-node.ts';
import type { Store } from './store.ts';

/** The step fails even if game code catches this. */
export function refuse(store: Store, code: ErrorCode, detail: string, fact?: string): never {
  const error = Object.assign(new VeraError(code, detail), fact && { fact });
  store.refusal ??= error;
  throw error;
}

/** The path of a key of an object, or for `WHOLE` of the object. */
export function placeOf(node: ProxyNode, key: PathKey): string {
  const { state, raw } = node.store;
  // A bare edit reaches an object without leaving a trail.
  const path = (state === raw && pathsTo(node.target, raw)[0]) || pathOf(node);
  return formatPath(key === WHOLE ? path : [...path, key]) || 'The state';
}

export function assertWritable(node: ProxyNode, key: PathKey): void {
  if (node.store.writable && !node.viewOf) return;
  let remedy = key === WHOLE ? 'Work on a copy, such as [...list]' : 'Return an effect, or use engine.edit';
  if (node.viewOf === 'subarray') remedy = 'Call subarray() inside the handler or edit that writes';
  refuse(node.store, 'IMPURE', `${placeOf(node, key)} was written, but is read-only here. ${remedy}.`);
}

export function refuseValue(node: ProxyNode, key: PathKey, problem: string): never {
  assertWritable(node, key);
  refuse(node.store, 'BAD_VALUE', `${placeOf(node, key)} ${problem}.`);
}

/** Call when a search of `holder` found nothing. Refuses one that looked for a payload's object in the state, or the reverse. */
export function checkMiss(sought: unknown, holder: ProxyNode, method: string): void {
  if (!isObject(sought)) return;
  const { store } = holder;
  const node = nodeBehind(sought);
  if (node ? isPayload(node) === isPayload(holder) : pathsTo(sought, store.payload).length === 0) return;
  const call = `${placeOf(holder, WHOLE)}.${method}`;
  refuse(store, 'BAD_VALUE', `${call} can never match, as a payload object is a copy. Compare by id.`);
}

export function isPayload({ viewOf }: ProxyNode): boolean {
  return viewOf === 'command' || viewOf === 'effect';
}

/** Refuses what the apply handler of `type` returned, if it is a promise, or a new state in place of writes to `state`. */
export function checkResult(result: object, type: string, state: Fields, wrote: boolean): void {
  const handler = `The apply handler of ${type}`;
  refusePromise(result, handler);
  if (wrote || kindOf(result) !== 'object' || nodeBehind(result)) return;
  if (!Object.keys(state).every((key) => key in result)) return;
  throw new VeraError('BAD_VALUE', `${handler} returned a new state, which is never used. Write to state in place.`);
}
