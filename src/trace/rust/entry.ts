import type { Fields } from '../../values/kind.ts';
import type { Tagged } from '../../values/tagged.ts';
import { effectFromSerde, isFields, readEffect, variantOf } from './effect.ts';
import { ScanError, type Scanner } from './scanner.ts';
import { NAME, readFields, readValue } from './value.ts';

/** The crate's `TraceEntry`. */
export interface RustEntry {
  turn: number;
  effect: Tagged;
  /** The rule's or reaction's name. */
  name: string;
  /** Only on a reaction's entry. */
  trigger: Tagged | undefined;
}

/** Where an entry may start, in any form. Its first two characters tell which. */
export const ENTRY_START = /\bTurn \d+: \[R(?:ule|eaction)\b|\bTraceEntry \{|\{\s*"(?:turn|source|effect)"\s*:/g;

export const LINE_END = /[ \t]*(?=\n|$)/y;

/** Reads from a match of `ENTRY_START`. JSON of some other kind gives `undefined`. */
export function readEntry(scanner: Scanner): RustEntry | undefined {
  if (scanner.peek() === '{') return readSerde(scanner);
  return scanner.match(NAME) === 'Turn' ? readDisplay(scanner) : readDebug(scanner);
}

function readDisplay(scanner: Scanner): RustEntry {
  const turn = readValue(scanner);
  scanner.expect(':');
  scanner.expect('[');
  const source = readSource(scanner);
  scanner.expect(']');
  const effect = readEffect(scanner);
  if (scanner.match(LINE_END) === undefined) scanner.fail('the end of the line');
  return entryOf(scanner, turn, source, effect);
}

function readDebug(scanner: Scanner): RustEntry {
  scanner.expect('{');
  const { turn, source, effect } = readFields(scanner, (field) => {
    if (field === 'source') return readSource(scanner);
    return field === 'effect' ? readEffect(scanner) : readValue(scanner);
  });
  return entryOf(scanner, turn, source as Fields | undefined, effect as Tagged | undefined);
}

function readSource(scanner: Scanner): Fields {
  scanner.peek();
  if (!scanner.match(NAME)) scanner.fail('Rule or Reaction');
  scanner.expect('{');
  return readFields(scanner, (field) => (field === 'trigger' ? readEffect(scanner) : readValue(scanner)));
}

function readSerde(scanner: Scanner): RustEntry | undefined {
  const json = readValue(scanner);
  if (!isFields(json)) return undefined;
  const { name: kind, content } = variantOf(json.source) ?? {};
  if ((kind !== 'Rule' && kind !== 'Reaction') || !isFields(content)) return undefined;
  const trigger = effectFromSerde(content.trigger);
  if (kind === 'Reaction' && !trigger) throw new ScanError('a reaction needs an effect as its trigger', scanner.at);
  return entryOf(scanner, json.turn, { name: content.name, trigger }, effectFromSerde(json.effect));
}

function entryOf(scanner: Scanner, turn: unknown, source: Fields | undefined, effect: Tagged | undefined): RustEntry {
  if (typeof turn !== 'number' || !Number.isSafeInteger(turn) || typeof source?.name !== 'string' || !effect)
    throw new ScanError('an entry needs a whole number as its turn, a source with a name, and an effect', scanner.at);
  return { turn, effect, name: source.name, trigger: source.trigger as Tagged | undefined };
}
