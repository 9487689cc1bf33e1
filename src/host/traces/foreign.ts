import { setImmediate } from 'node:timers/promises';
import { lineAt } from '../../tracefile/rust/clean.ts';
import { importRust } from '../../tracefile/rust/index.ts';
import type { Header, Step } from '../../tracefile/step.ts';
import { encodeHeader, encodeStep } from '../../tracefile/write.ts';
import { ValueError } from '../../values/kind.ts';
import { UserError } from '../user-error.ts';
import type { Content } from './bytes.ts';

const ENCODED_AT_ONCE = 2 ** 18;

/** Turns text that does not start as a vera trace into one, or says what it is instead. */
export function importText(text: string, name: string): { content: Content; notices: string[] } {
  refuseMisplaced(text, name);
  let imported;
  try {
    imported = importRust(text);
  } catch (error) {
    throw error instanceof ValueError ? new UserError(`${name}: ${error.message}`) : error;
  }
  if (!imported) throw new UserError(`${name} ${otherKind(text.trimStart())}`);
  return { content: encoded(imported.header, imported.steps), notices: imported.notes };
}

/** Takes the steps out of their list as it goes, so that they and their text are not both held. */
async function* encoded(header: Header, steps: Step[]): AsyncGenerator<Buffer, void> {
  let text = `${encodeHeader(header)}\n`;
  for (steps.reverse(); steps.length > 0;) {
    text += `${encodeStep(steps.pop()!)}\n`;
    if (text.length < ENCODED_AT_ONCE) continue;
    yield await setImmediate(Buffer.from(text));
    text = '';
  }
  yield Buffer.from(text);
}

/** Throws where text that does not start as a trace holds a trace's header all the same. */
export function refuseMisplaced(text: string, name: string): void {
  const at = text.search(/"format"\s*:\s*"vera-trace"/);
  if (at < 0) return;
  const before = text.slice(0, at);
  // Reformatting puts the key on a line of its own, or the header in a list. A log's line can start with a bracket too.
  throw new UserError(
    /^\s*(?:\[\s*)?\{\s*$|\n[ \t]+$/.test(before.slice(-1000))
      ? `${name} holds a trace that was reformatted. A trace has one JSON object on each line: restore that with jq -c.`
      : `${name} has other text before the trace, whose header is on line ${lineAt(text, at)}. Remove that text.`,
  );
}

function otherKind(text: string): string {
  if (/^\{"turn":.*"calls":/.test(text)) return 'has steps, but lacks the header that is the first line of a trace.';
  if ('{"format":"vera-trace"'.startsWith(text)) return 'is cut short in its header, so nothing in it can be read.';
  if (/^[[{]/.test(text)) return 'is another kind of JSON, not a trace: its first line has no "format": "vera-trace".';
  return 'is not a trace: it is neither a vera trace nor the printed trace of a Rust game.';
}
