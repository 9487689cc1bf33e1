import type { Engine } from '../../core/engine.ts';
import { VeraError } from '../../core/errors.ts';
import type { AnyTypes, CommandSchema, Game } from '../../core/game.ts';
import type { View } from '../../core/view.ts';
import { clone } from '../../values/clone.ts';
import { formatValue } from '../../values/format.ts';
import { isObject, type Fields } from '../../values/kind.ts';
import { isTagged, type Tagged } from '../../values/tagged.ts';
import type { CommandInfo, GameLocations, GameOutline } from '../game-answers.ts';
import type { SourceLocation } from '../problem.ts';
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
