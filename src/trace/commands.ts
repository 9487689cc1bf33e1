import { decode } from '../values/encode.ts';
import { formatValue } from '../values/format.ts';
import { MAX_DEPTH, ValueError } from '../values/kind.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import { nestsDeeperThan, stringEnd } from '../values/json-text.ts';

/** A command and the line of the file on which it starts. */
export interface ScriptCommand {
  command: Tagged;
  line: number;
}

/**
 * Reads a commands file: one JSON array of commands, or commands one after another, each on any number of lines.
 * Throws a `ValueError` that starts with the line's number.
 */
export function parseCommands(text: string): ScriptCommand[] {
  const commands: ScriptCommand[] = [];
  let line = 1;
  let place: 'lines' | 'array' | 'closed' = 'lines';
  const refuse = (complaint: string): ValueError => new ValueError(`line ${line}: ${complaint}`);

  for (let at = 0; at < text.length; at++) {
    const char = text[at]!;
    if (breaksLine(text, at)) line++;
    else if (char === '{' && place !== 'closed') {
      try {
        const { end, breaks } = objectEnd(text, at);
        commands.push({ command: parseCommand(text.slice(at, end)), line });
        line += breaks;
        at = end - 1;
      } catch (error) {
        throw error instanceof ValueError ? refuse(error.message) : error;
      }
    } else if (char === '[' && place === 'lines' && commands.length === 0) place = 'array';
    else if (char === ']' && place === 'array') place = 'closed';
    else if (char !== ',' && char.trim()) {
      const found = formatValue(/.*/.exec(text.slice(at, at + 60))![0], 40);
      if (place === 'closed') throw refuse(`${found} comes after the end of the array`);
      throw refuse(`expected a command like {"type":"EndTurn"}, but found ${found}`);
    }
  }
  if (place === 'array') throw refuse('the file ends before the "]" that closes its array');
  return commands;
}

function parseCommand(source: string): Tagged {
  // `JSON.parse` would take all the memory that there is.
  if (source.length > 4 * MAX_DEPTH && nestsDeeperThan(source, 4 * MAX_DEPTH))
    throw new ValueError(`the command nests deeper than ${MAX_DEPTH} levels`);
  let json: unknown;
  try {
    json = JSON.parse(source);
  } catch (error) {
    // The position in V8's message counts from the start of the command, which would mislead.
    const reason = (error as Error).message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, '');
    throw new ValueError(`the command that starts here is not valid JSON (${reason})`);
  }
  const command = decode(json);
  if (!isTagged(command)) throw new ValueError(`a command needs a string "type", and ${formatValue(command)} has none`);
  return command;
}

function breaksLine(text: string, at: number): boolean {
  return text[at] === '\n' || (text[at] === '\r' && text[at + 1] !== '\n');
}

/** Where the object that opens at `start` ends, and how many line breaks it holds. */
function objectEnd(text: string, start: number): { end: number; breaks: number } {
  let depth = 0;
  let breaks = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = stringEnd(text, at) - 1;
    else if (char === '{') depth++;
    else if (char === '}' && --depth === 0) return { end: at + 1, breaks };
    else if (breaksLine(text, at)) breaks++;
  }
  return { end: text.length, breaks };
}
