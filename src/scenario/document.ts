import {
  constructFromEvents,
  CORE_SCHEMA,
  EVENT_ID,
  getScalarValue,
  intCoreTag,
  mergeTag,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
  type Event,
} from 'js-yaml';
import { formatValue } from '../values/format.ts';
import { isObject, kindOf, type Fields } from '../values/kind.ts';
import type { Path } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';
import { ScenarioError, type Place } from './model.ts';

const MAX_NESTING = 100;
/** With every alias written out. */
const MAX_VALUES = 5_000_000;

/** YAML 1.2, which has no `yes`, `no` or dates, with `<<` merges and with no digit of a large integer lost. */
const SCHEMA = CORE_SCHEMA.withTags(mergeTag, {
  ...intCoreTag,
  resolve(source, explicit, tag) {
    const value = intCoreTag.resolve(source, explicit, tag);
    return typeof value !== 'number' || Number.isSafeInteger(value) ? value : BigInt(source);
  },
});

const NOT_JSON = /NaN|-?Infinity|undefined/;

/** Each is tried on the parser's reason followed by the whole text. */
const HINTS: [RegExp, string][] = [
  [/^end of the stream[^]*\n```/, ' Take out the ``` lines of Markdown.'],
  [/^end of the stream[^]*\n *\/\//, ' A comment starts with #, not //.'],
  [/[:-]\u00a0/, ' Replace the no-break spaces with plain ones.'],
  [
    /^missed comma/,
    ' Inside { } or [ ], put quotes round a path or text that has brackets or commas: "enemies[0].hp".',
  ],
  [/^duplicated/, ' Only one of the two would count: merge them, or start a new step.'],
  [/^tab/, ' Indent with spaces.'],
];

/** Where a value starts in the text, and where its children do. A mapping's child starts at its key. */
interface Outline {
  offset: number;
  /** The text of a scalar that has no quotes. */
  word?: string | undefined;
  children?: Map<string | number, Outline> | undefined;
}

/** A value in a scenario's text, which knows its line. */
export class YamlValue {
  readonly value: unknown;
  readonly label: string;
  private readonly outline: Outline;
  private readonly placeAt: (offset: number) => Place;

  constructor(value: unknown, label: string, outline: Outline, placeAt: (offset: number) => Place) {
    this.value = value;
    this.label = label;
    this.outline = outline;
    this.placeAt = placeAt;
  }

  get at(): Place {
    return this.placeAt(this.outline.offset);
  }

  /** Each scalar in it that has no quotes, as it was written. */
  words(path: Path = []): { path: Path; text: string; at: Place }[] {
    const { word, children } = this.outline;
    if (word !== undefined) return [{ path, text: word, at: this.at }];
    if (!isObject(this.value)) return [];
    return [...(children?.keys() ?? [])].flatMap((key) => this.child(key).words([...path, key]));
  }

  child(key: string | number): YamlValue {
    const outline = this.outline.children?.get(key) ?? { offset: this.outline.offset };
    const label = typeof key === 'number' ? `Each item of ${this.label}` : `"${key}"`;
    return new YamlValue((this.value as Fields)[key], label, outline, this.placeAt);
  }

  refuse(message: string): never {
    throw new ScenarioError(message, this.at);
  }

  needs(what: string): never {
    this.refuse(
      `${this.label} needs ${what}, ${this.value === null ? 'but is empty' : `not ${formatValue(this.value)}`}.`,
    );
  }

  text(what: string): string {
    return typeof this.value === 'string' && this.value.trim() !== '' ? this.value : this.needs(what);
  }

  /** A list that is not empty. */
  items(what: string): YamlValue[] {
    const list = Array.isArray(this.value) && this.value.length > 0 ? this.value : this.needs(what);
    return list.map((_, index) => this.child(index));
  }

  /** A mapping that is not empty. */
  entries(what: string): [string, YamlValue][] {
    const keys = kindOf(this.value) === 'object' ? Object.keys(this.value as Fields) : [];
    return keys.length > 0 ? keys.map((key) => [key, this.child(key)]) : this.needs(what);
  }

  /** A mapping whose keys are all among those of `known`. `strays` explains keys that belong elsewhere. */
  fields<K extends string>(known: Record<K, unknown>, strays?: (key: string) => string): Partial<Record<K, YamlValue>> {
    const names = Object.keys(known);
    const entries = this.entries(`at least one of ${names.join(', ')}`);
    for (const [key, yaml] of entries) {
      if (names.includes(key)) continue;
      const hint = strays?.(key) || didYouMean(key, names) || ` The keys here are ${names.join(', ')}.`;
      yaml.refuse(`Unknown key ${formatValue(key)}.${hint}`);
    }
    return Object.fromEntries(entries) as Partial<Record<K, YamlValue>>;
  }
}

/** Reads YAML, of which JSON is a part. Throws a `ScenarioError`. */
export function readDocument(text: string, file: string): YamlValue {
  try {
    const { source, events } = parse(text);
    const placeAt = placesIn(source, file);
    const documents = constructFromEvents(events, { source, schema: SCHEMA }).filter((value) => value !== null);
    const starts = events.flatMap((event, i) =>
      event.type === EVENT_ID.MAPPING && events[i - 1]?.type === EVENT_ID.DOCUMENT ? [i] : [],
    );
    const outlines = starts.map((start) => outlineOf(events, start, source));
    if (documents.length > 1) {
      throw new ScenarioError(
        'A file holds one scenario. Move this one to a file of its own.',
        placeAt(outlines[1]?.offset ?? 0),
      );
    }
    if (documents.length === 0) throw new ScenarioError('The file is empty, so it checks nothing.', { file, line: 1 });
    const root = new YamlValue(documents[0], 'A scenario', outlines[0] ?? { offset: 0 }, placeAt);
    if (events.some(({ type }) => type === EVENT_ID.ALIAS) && countValues(root.value, new Map()) > MAX_VALUES) {
      root.refuse(`The aliases in this file loop, or stand for more than ${MAX_VALUES} values.`);
    }
    if (/\.json$/i.test(file) && NOT_JSON.test(source)) refuseBareWords(root);
    return root;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const hint = HINTS.find(([pattern]) => pattern.test(`${error.reason}\n${text}`))?.[1] ?? '';
    throw new ScenarioError(`Cannot read the file: ${error.reason}.${hint}`, {
      file,
      line: (error.mark?.line ?? 0) + 1,
    });
  }
}

/** Python and JavaScript print these among JSON, and YAML would take them for text. */
function refuseBareWords(root: YamlValue): void {
  for (const { text, at } of root.words()) {
    if (NOT_JSON.exec(text)?.[0] !== text) continue;
    const tagged = text === 'undefined' ? '{"$":"undefined"}' : `{"$":"number","v":"${text}"}`;
    throw new ScenarioError(`${text} is not JSON. Write ${tagged}, or put it in quotes if text is meant.`, at);
  }
}

function parse(text: string): { source: string; events: Event[] } {
  try {
    return { source: text, events: parseEvents(text, { maxDepth: MAX_NESTING }) };
  } catch (error) {
    // People put a closing bracket right under its key. Other readers allow that, though the standard does not.
    const source = text.replace(/^ *[\]}]/gm, ' $&');
    if ((error as YAMLException).reason !== 'deficient indentation') throw error;
    return { source, events: parseEvents(source, { maxDepth: MAX_NESTING }) };
  }
}

function outlineOf(events: Event[], start: number, source: string): Outline {
  let next = start;
  const read = (fallback: number): Outline => {
    const event = events[next++]!;
    if (event.type === EVENT_ID.SCALAR) {
      if (event.valueStart < 0) return { offset: fallback };
      const isBare = event.style === SCALAR_STYLE.PLAIN;
      return { offset: event.valueStart, word: isBare ? source.slice(event.valueStart, event.valueEnd) : undefined };
    }
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE) return { offset: fallback };
    const children = new Map<string | number, Outline>();
    while (events[next]!.type !== EVENT_ID.POP) {
      const key = events[next]!;
      const first = read(event.start);
      if (event.type === EVENT_ID.SEQUENCE) children.set(children.size, first);
      else {
        ({ children: first.children, word: first.word } = read(first.offset));
        if (key.type === EVENT_ID.SCALAR) children.set(getScalarValue(source, key), first);
      }
    }
    next++;
    return { offset: event.start, children };
  };
  return read(0);
}

function placesIn(source: string, file: string): (offset: number) => Place {
  const breaks = Array.from(source.matchAll(/\r\n?|\n/g), ({ index }) => index);
  // Places are asked for nearly in order, so each search starts where the last one ended.
  let passed = 0;
  return (offset) => {
    while (passed > 0 && breaks[passed - 1]! >= offset) passed--;
    while (passed < breaks.length && breaks[passed]! < offset) passed++;
    return { file, line: passed + 1 };
  };
}

function countValues(value: unknown, counted: Map<object, number>): number {
  if (!isObject(value)) return 1;
  if (!counted.has(value)) {
    counted.set(value, Infinity);
    counted.set(
      value,
      Object.values(value).reduce((sum: number, child) => sum + countValues(child, counted), 1),
    );
  }
  return counted.get(value)!;
}
