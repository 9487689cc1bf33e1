// Adds clicks up to a move. An item of a view holds some fields of a command, its `part`. A part can be picked if it
// agrees with a move that is on offer, and gives the first field of that move which is still missing. That order is
// what lets one square be a `from` at the first click and a `to` at the second. `type` need never be given.
import { formatValue } from '../values/format.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { entriesOf } from '../values/path.ts';

/** By each field's name, its value as text that is the same for equal values. */
export type Part = ReadonlyMap<string, string>;

/** What can follow the parts that have been picked. */
export class Choices<Move extends { command: object }> {
  /** The moves that agree with every picked part. */
  readonly moves: Move[] = [];
  readonly #given: Part;
  /** By a field and its value, the moves that need it next. */
  readonly #waiting = new Map<string, { move: Move; fields: Part }[]>();
  /** The moves that have no field missing, by their types. A game may offer one move twice. */
  readonly #whole = new Map<string | undefined, Move>();
  #anyMissing = false;

  constructor(offered: readonly Move[], picked: readonly Part[]) {
    const given = (this.#given = new Map(picked.flatMap((part) => [...part])));
    for (const move of offered) {
      const fields = fieldsOf(move.command);
      if (!includes(fields, given)) continue;
      this.moves.push(move);
      const next = [...fields.keys()].find((name) => name !== 'type' && !given.has(name));
      if (next === undefined) this.#whole.set(fields.get('type'), move);
      else this.#anyMissing = true;
      for (const name of next === undefined ? ['type'] : ['type', next]) {
        const key = `${name} ${fields.get(name)}`;
        if (!this.#waiting.has(key)) this.#waiting.set(key, []);
        this.#waiting.get(key)!.push({ move, fields });
      }
    }
  }

  /** The move that has been made, once it is whole and no other is left. */
  get made(): Move | undefined {
    return this.#given.size > 0 && !this.#anyMissing && this.#whole.size === 1 ? this.moves[0] : undefined;
  }

  /** The moves that picking this part would bring nearer. */
  movesWith(part: Part): Move[] {
    const names = [...part.keys()].filter((name) => !this.#given.has(name) && (name !== 'type' || part.size === 1));
    return names.flatMap((name) =>
      (this.#waiting.get(`${name} ${part.get(name)}`) ?? []).flatMap(({ move, fields }) =>
        includes(fields, part) ? [move] : [],
      ),
    );
  }

  /** The first of an item's parts that can be picked now. */
  next(parts: readonly Part[]): Part | undefined {
    return parts.find((part) => this.movesWith(part).length > 0);
  }
}

/** The alternatives that an item of a view holds. */
export function partsOf({ part }: { part?: unknown }): Part[] {
  return [part].flat().filter(isObject).map(fieldsOf);
}

export function samePart(a: Part, b: Part): boolean {
  return a.size === b.size && includes(a, b);
}

function fieldsOf(command: object): Part {
  const fields = Object.entries(command).filter(([, value]) => value !== undefined);
  return new Map(fields.map(([name, value]) => [name, textOf(value)]));
}

function includes(whole: Part, part: Part): boolean {
  for (const [name, value] of part) if (whole.get(name) !== value) return false;
  return true;
}

/** The order of keys does not count, and -0 is 0: arithmetic on coordinates gives both for the same place. */
function textOf(value: unknown): string {
  if (!isObject(value) || kindOf(value) === 'date') return formatValue(value === 0 ? 0 : value, Infinity);
  const entries = [...entriesOf(value)].map(([key, item]) => `${textOf(key)}:${textOf(item)}`);
  return `{${entries.sort().join()}}`;
}
