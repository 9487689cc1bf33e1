import type { Engine } from '../../core/engine.ts';
import { VeraError } from '../../core/errors.ts';
import type { AnyTypes, CommandSchema, Game } from '../../core/game.ts';
import type { View } from '../../core/view.ts';
import type { Page, ValueRow } from '../../queries/answers.ts';
import { childrenOf } from '../../queries/previews.ts';
import { clone } from '../../values/clone.ts';
import { formatValue } from '../../values/format.ts';
import { isObject, type Fields } from '../../values/kind.ts';
import { formatPath, MISSING, type Path } from '../../values/path.ts';
import { lookUp } from '../../values/reach.ts';
import { isTagged, type Tagged } from '../../values/tagged.ts';
import type { CommandInfo, GameLocations, GameOutline } from '../game-answers.ts';
import { fail, type SourceLocation } from '../../values/user-error.ts';
import type { LoadedGame } from './load-game.ts';

/** The converter of Standard JSON Schema, which a schema may carry beside its validator. */
interface Convertible {
  jsonSchema?: { input(options: { target: string; libraryOptions: Fields }): Fields };
}

export function outlineOf(game: Game<AnyTypes>): GameOutline {
  return {
    name: String(game.name ?? 'game'),
    commands: Object.keys(game.rules).map((type) => commandInfo(type, game.schemas?.[type])),
    derives: Object.keys(game.derives ?? {}),
    hasMoves: game.moves !== undefined,
    hasView: game.view !== undefined,
  };
}

function commandInfo(type: string, schema: CommandSchema | undefined): CommandInfo {
  try {
    const { jsonSchema } = (schema?.['~standard'] ?? {}) as Convertible;
    const json = jsonSchema?.input({ target: 'draft-2020-12', libraryOptions: { unrepresentable: 'any' } });
    return json ? { type, schema: JSON.parse(JSON.stringify(json)) as Fields } : { type };
  } catch {
    // A schema that JSON Schema cannot express still validates. Its command is written as JSON, with no form.
    return { type };
  }
}

export function locationsOf({ game, placeOf }: LoadedGame): GameLocations {
  const table = <T>(entries: Record<string, T> = {}, code: (entry: T) => unknown = (entry) => entry) =>
    new Map(
      Object.entries(entries).flatMap(([name, entry]): [string, SourceLocation][] => {
        const place = placeOf(code(entry));
        return place ? [[name, place]] : [];
      }),
    );
  return {
    rules: table(game.rules),
    reactions: new Map(Object.entries(game.reactions ?? {}).map(([type, named]) => [type, table(named)])),
    apply: table(game.apply),
    invariants: table(game.invariants),
    derives: table(game.derives, ({ run }) => run),
  };
}

/** The game's `moves`, checked. They may hold guarded state: copy those that are kept. */
export function movesOf(game: Game<AnyTypes>, { state, derived }: Engine): readonly Tagged[] {
  const moves: unknown = game.moves ? game.moves({ state, derived }) : [];
  if (Array.isArray(moves) && moves.every(isTagged)) return moves;
  throw new VeraError('BAD_VALUE', `"moves" must return an array of commands, not ${formatValue(moves)}.`);
}

/** A derive that throws is shown as its error, so that the others can still be read. */
export function derivedChildren({ derived }: Engine, path: Path, start: number, count: number): Page<ValueRow> {
  const readable = (name: string): unknown => {
    try {
      return derived[name];
    } catch (error) {
      return `It threw: ${(error as VeraError).detail}`;
    }
  };
  const names = Object.keys(derived).filter((name) => path.length === 0 || name === path[0]);
  const { total, rows } = childrenOf(
    Object.fromEntries(names.map((name) => [name, readable(name)])),
    path,
    start,
    count,
  );
  // A derived value is never stored, so it may hold what game data may not.
  return { total, rows: rows.map(({ value, ...row }) => (row.kind === 'atom' ? { ...row, value } : row)) };
}

export function derivedValue({ derived }: Engine, path: Path): unknown {
  const value = lookUp(derived, path);
  return value === MISSING ? fail('BAD_INPUT', `There is no derived value at ${formatPath(path)}.`) : clone(value);
}

export function viewOf(game: Game<AnyTypes>, { state, derived }: Engine): View<Tagged> {
  const view: unknown = game.view!({ state, derived });
  if (isView(view)) return clone(view);
  const shapes = `{ kind: 'grid', rows: [text…] } or { kind: 'zones', zones: [{ name, items }…] }`;
  throw new VeraError('BAD_VALUE', `"view" must return ${shapes}, not ${formatValue(view)}.`);
}

function isView(view: unknown): view is View<Tagged> {
  const { kind, rows, zones, cells = [], light = [], stats = [] } = (isObject(view) ? view : {}) as Fields;
  const listOf = (list: unknown, test: (item: Fields) => boolean): boolean => Array.isArray(list) && list.every(test);
  const isText = (item: unknown): boolean => typeof item === 'string';
  if (!listOf(stats, isObject)) return false;
  if (kind === 'grid') return listOf(rows, isText) && listOf(light, isText) && listOf(cells, isObject);
  return kind === 'zones' && listOf(zones, (zone) => isObject(zone) && listOf(zone.items, isObject));
}
