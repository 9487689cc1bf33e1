// What the game's process does for the user's own debugger, under --inspect.
import { readFileSync } from 'node:fs';
import { open, waitForDebugger } from 'node:inspector';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodedMap, encodedMap, presortedDecodedMap, TraceMap } from '@jridgewell/trace-mapping';
import type { Bundle } from '../../game-client/protocol.ts';
import { LOOPBACK } from '../inspector-port.ts';
import { pathOfSource } from './locate.ts';
import { settings } from './parent.ts';

let waits = settings.inspect === 'wait';
// Node prints the address, which the parent looks for.
if (settings.inspect) open(0, LOOPBACK);

/** A bundle's code as a debugger needs it: with a source map that holds the text of the game's files. */
export function forDebugger({ entry, map }: Bundle, code: string): string {
  if (!settings.inspect) return code;
  const decoded = decodedMap(new TraceMap(map));
  const entryUrl = pathToFileURL(entry).href;
  const sources = decoded.sources.map((source) => pathToFileURL(resolve(entry, '..', pathOfSource(source!))).href);
  // The bundle's first line is ours. A stop there shows as the first line of the game's module.
  const mappings = decoded.mappings.with(0, [[0, sources.indexOf(entryUrl), 0, 0]]);
  const whole = encodedMap(presortedDecodedMap({ ...decoded, sources, mappings, sourcesContent: sources.map(textAt) }));
  const stop = waits ? 'debugger; ' : '';
  if (waits) waitForDebugger();
  waits = false;
  return `${stop}${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(whole)).toString('base64')}`;
}

function textAt(url: string): string | null {
  try {
    return new TextDecoder().decode(readFileSync(new URL(url)));
  } catch {
    // The bundler makes up a few modules that have no file.
    return null;
  }
}
