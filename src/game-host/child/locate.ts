import { Session, type Runtime } from 'node:inspector';
import { originalPositionFor, TraceMap, LEAST_UPPER_BOUND } from '@jridgewell/trace-mapping';
import type { Bundle } from '../../game-client/protocol.ts';
import type { SourceLocation } from '../../values/user-error.ts';

const FRAME = /vera-game-(\d+):(\d+):(\d+)/g;
// Parsed on first use: most runs never ask where anything is.
const maps: (string | TraceMap)[] = [];
const places = new WeakMap<object, SourceLocation | undefined>();

Error.stackTraceLimit = 100;

/** Lets places in a bundle be found. Gives its number, and its code under a name that stack frames will carry. */
export function registerBundle({ code, map }: Bundle): { id: number; code: string } {
  const id = maps.push(map) - 1;
  return { id, code: `${code}\n//# sourceURL=vera-game-${id}` };
}

/** The lines of the game's own code that an error's stack passes through, innermost first. */
export function gameFrames(error: unknown): SourceLocation[] {
  const stack = error instanceof Error ? String(error.stack) : '';
  return [...stack.matchAll(FRAME)].flatMap(([, id, line, column]) => original(+id!, +line!, +column! - 1) ?? []);
}

/** Where one of a bundle's functions is written. */
export function functionPlace(bundle: number, fn: unknown): SourceLocation | undefined {
  if (typeof fn !== 'function') return undefined;
  if (!places.has(fn)) {
    const at = compiledPlace(fn);
    places.set(fn, at && original(bundle, at.lineNumber + 1, at.columnNumber));
  }
  return places.get(fn);
}

function original(bundle: number, line: number, column: number): SourceLocation | undefined {
  const stored = maps[bundle];
  if (stored === undefined) return undefined;
  const map = (maps[bundle] = typeof stored === 'string' ? new TraceMap(stored) : stored);
  let found = originalPositionFor(map, { line, column });
  if (found.source === null) found = originalPositionFor(map, { line, column, bias: LEAST_UPPER_BOUND });
  if (found.source === null || found.source.includes('node_modules/')) return undefined;
  return { file: decodeURI(found.source), line: found.line };
}

/** Only the inspector knows. Within one thread it answers before `post` returns. */
function compiledPlace(fn: object): Pick<Runtime.CallFrame, 'lineNumber' | 'columnNumber'> | undefined {
  const key = 'vera-kit.function';
  const session = new Session();
  let place: Runtime.CallFrame | undefined;
  Reflect.set(globalThis, Symbol.for(key), fn);
  session.connect();
  session.post('Runtime.evaluate', { expression: `globalThis[Symbol.for('${key}')]` }, (_, { result }) => {
    session.post('Runtime.getProperties', { objectId: result.objectId!, ownProperties: true }, (_, found) => {
      place = found.internalProperties?.find(({ name }) => name === '[[FunctionLocation]]')?.value?.value;
    });
  });
  session.disconnect();
  return place;
}
