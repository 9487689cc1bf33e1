import { Session, type Runtime } from 'node:inspector';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { eachMapping, originalPositionFor, TraceMap, LEAST_UPPER_BOUND } from '@jridgewell/trace-mapping';
import type { Bundle } from '../../game-client/protocol.ts';
import type { SourceLocation, StackFrame } from '../../values/user-error.ts';

// As in "at async Object.Look [as run] (vera-game-0:12:5)". An anonymous function has only the address.
const FRAME = /^ +at (?:async )?(?:(?:Object\.|Proxy\.)?(.+?)(?: \[as .*\])? \()?vera-game-(\d+):(\d+):(\d+)\)?$/gm;
const NAME = /[\p{ID_Continue}$]+/gu;
const FIRST_NAME = new RegExp(NAME, 'u');
const PACKAGES = 'node_modules/';
// A map is parsed on first use: most runs never ask where anything is.
const bundles: { code: string; map: string | TraceMap; renamed?: Map<string, string> }[] = [];
const places = new WeakMap<object, SourceLocation | undefined>();

Error.stackTraceLimit = 100;

/** Lets places in a bundle be found. Gives its number, and its code under a name that stack frames will carry. */
export function registerBundle({ code, map }: Bundle): { id: number; code: string } {
  const id = bundles.push({ code, map }) - 1;
  return { id, code: `${code}\n//# sourceURL=vera-game-${id}` };
}

/** The calls of the game's own code that an error's stack passes through, innermost first. */
export function gameFrames(error: unknown): StackFrame[] {
  const stack = error instanceof Error ? String(error.stack) : '';
  return [...stack.matchAll(FRAME)].flatMap(([, name, id, line, column]) => {
    const place = original(+id!, +line!, +column! - 1);
    if (!place || !name || name.endsWith('<anonymous>')) return place ?? [];
    const renamed = (bundles[+id!]!.renamed ??= renamedIn(+id!));
    return { name: name.replace(NAME, (word) => renamed.get(word) ?? word), ...place };
  });
}

/** The place inside a package at which an error's stack begins, if it does so before it comes to the game's own code. */
export function libraryFrame(error: Error): SourceLocation | undefined {
  const [[, , id, line, column] = []] = String(error.stack).matchAll(FRAME);
  const place = id ? inSource(+id, +line!, +column! - 1) : undefined;
  const start = place?.file.lastIndexOf(PACKAGES) ?? -1;
  return start < 0 ? undefined : { ...place!, file: place!.file.slice(start) };
}

/** The source's name for each one that the bundler changed, as it does where two modules use the same. */
function renamedIn(bundle: number): Map<string, string> {
  const { code } = bundles[bundle]!;
  const lines = code.split('\n');
  const renamed = new Map<string, string>();
  eachMapping(mapOf(bundle)!, ({ name, generatedLine, generatedColumn }) => {
    const [word] = (name && FIRST_NAME.exec(lines[generatedLine - 1]!.slice(generatedColumn))) || [];
    if (word) renamed.set(word, name!);
  });
  // A class that refers to itself gets a second name.
  for (const [, outer, inner] of code.matchAll(/^var (\S+) = class (_\S+)/gm))
    renamed.set(inner!, renamed.get(outer!) ?? outer!);
  return renamed;
}

function mapOf(bundle: number): TraceMap | undefined {
  const stored = bundles[bundle];
  return stored && (stored.map = typeof stored.map === 'string' ? new TraceMap(stored.map) : stored.map);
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

/** Where a function's code first has `text`, or else where the function starts. */
export function placeInFunction(bundle: number, fn: unknown, text: string): SourceLocation | undefined {
  const start = functionPlace(bundle, fn);
  const source = String(fn);
  if (!start || !source.includes(text)) return start;
  const { lineNumber, columnNumber } = compiledPlace(fn as object)!;
  const before = source.slice(0, source.indexOf(text)).split('\n');
  // The inspector places a function at the bracket before its parameters.
  const indent = before.length > 1 ? 0 : columnNumber - source.indexOf('(');
  return original(bundle, lineNumber + before.length, indent + before.at(-1)!.length) ?? start;
}

/** Nothing for a place inside a package. */
function original(bundle: number, line: number, column: number): SourceLocation | undefined {
  const place = inSource(bundle, line, column);
  return place?.file.includes(PACKAGES) ? undefined : place;
}

function inSource(bundle: number, line: number, column: number): SourceLocation | undefined {
  const map = mapOf(bundle);
  if (!map) return undefined;
  let found = originalPositionFor(map, { line, column });
  if (found.source === null) found = originalPositionFor(map, { line, column, bias: LEAST_UPPER_BOUND });
  if (found.source === null) return undefined;
  return { file: pathOfSource(found.source), line: found.line };
}

/** A source map names each file by a URL: from the game's folder, or a whole one for a file on another drive. */
export function pathOfSource(source: string): string {
  // Unlike `decodeURIComponent`, this lets a stray % stand, which the map that came with a compiled file may have.
  return source.startsWith('file://') ? fileURLToPath(source) : unescape(source);
}

/** Only the inspector knows. Within one thread it answers before `post` returns. */
function compiledPlace(fn: object): Pick<Runtime.CallFrame, 'lineNumber' | 'columnNumber'> | undefined {
  const key = 'vera-kit.function';
  const session = new Session();
  let place: Runtime.CallFrame | undefined;
  Reflect.set(globalThis, Symbol.for(key), fn);
  session.connect();
  const inspect = ({ objectId }: Runtime.RemoteObject): void =>
    session.post('Runtime.getProperties', { objectId: objectId!, ownProperties: true }, (_, { internalProperties }) => {
      const slot = (name: string): Runtime.RemoteObject | undefined =>
        internalProperties?.find((property) => property.name === name)?.value;
      // A bound function has no place of its own.
      const target = slot('[[TargetFunction]]');
      if (target) inspect(target);
      else place = slot('[[FunctionLocation]]')?.value;
    });
  const expression = `globalThis[Symbol.for('${key}')]`;
  session.post('Runtime.evaluate', { expression }, (_, { result }) => inspect(result));
  session.disconnect();
  return place;
}
