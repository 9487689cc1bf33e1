import type { CheckedStore } from '../core/checked/checked-store.ts';
import { SHAPE, WHOLE } from '../core/store/keys.ts';
import { heldAt, pathOf } from '../core/store/paths.ts';
import { machineOf } from '../core/engine.ts';
import type { Call, Read } from '../trace/step.ts';
import { isAtom, isObject } from '../values/kind.ts';
import { formatPath } from '../values/path.ts';
import type { Recorder } from './recorder.ts';

/**
 * Adds `reads` to each call that a watched, checked engine makes from now on: every atom and length that it read,
 * once each, in order. An object that was searched or copied as a whole is one read, with no value.
 */
export function captureReads(engine: object): void {
  const { store, pipeline } = machineOf(engine);
  const guard = store as CheckedStore;
  const recorder = pipeline.observer as Recorder;
  let current: Call | undefined;
  let seen = new Set<string>();

  guard.onRead = (node, key, value) => {
    const { call } = recorder;
    if (!call || !isAtom(value) || isObject(key) || (key === SHAPE && value === undefined)) return;
    if (node.viewOf && node.viewOf !== 'derived') return;
    if (call !== current) [current, seen] = [call, new Set()];
    const path = pathOf(node);
    const from: Read['from'] = node.viewOf ? 'derived' : 'state';
    if (from === 'derived') path.shift();
    if (key !== WHOLE) path.push(key !== SHAPE ? key : node.kind === 'map' || node.kind === 'set' ? 'size' : 'length');
    const name = from + formatPath(path);
    if (seen.has(name)) return;
    seen.add(name);
    const held = heldAt(node, key, value);
    (call.reads ??= []).push(
      key === WHOLE || !isAtom(held) ? { from, path, whole: true } : { from, path, value: held },
    );
  };
}
