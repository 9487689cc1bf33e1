import { importRust } from '../../tracefile/rust/index.ts';
import { encodeHeader, encodeStep } from '../../tracefile/write.ts';
import { ValueError } from '../../values/kind.ts';
import { UserError } from '../user-error.ts';

/** Turns text that does not start as a vera trace into one, or says what it is instead. */
export function importText(text: string, name: string): { content: string; notices: string[] } {
  const header = text.search(/"format"\s*:\s*"vera-trace"/);
  if (header >= 0) throw new UserError(`${name} ${misplacedHeader(text.slice(0, header))}`);
  let imported;
  try {
    imported = importRust(text);
  } catch (error) {
    throw error instanceof ValueError ? new UserError(`${name}: ${error.message}`) : error;
  }
  if (!imported) throw new UserError(`${name} ${otherKind(text.trimStart())}`);
  const lines = [encodeHeader(imported.header), ...imported.steps.map(encodeStep), ''];
  return { content: lines.join('\n'), notices: imported.notes };
}

function misplacedHeader(before: string): string {
  if (/^\s*[[{]/.test(before)) {
    return 'holds a trace that was reformatted. A trace has one JSON object on each line: restore that with jq -c.';
  }
  return `has other text before the trace, whose header is on line ${before.split('\n').length}. Remove that text.`;
}

function otherKind(text: string): string {
  if (/^\{"turn":.*"calls":/.test(text)) return 'has steps, but lacks the header that is the first line of a trace.';
  if ('{"format":"vera-trace"'.startsWith(text)) return 'is cut short in its header, so nothing in it can be read.';
  if (/^[[{]/.test(text)) return 'is another kind of JSON, not a trace: its first line has no "format": "vera-trace".';
  return 'is not a trace: it is neither a vera trace nor the printed trace of a Rust game.';
}
