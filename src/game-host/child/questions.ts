import { reactionsTo } from '../../core/compile.ts';
import type { Engine } from '../../core/engine.ts';
import type { VeraError } from '../../core/errors.ts';
import type { AnyTypes, Game } from '../../core/game.ts';
import type { Page, ValueRow } from '../../queries/answers.ts';
import { childrenOf } from '../../queries/previews.ts';
import { jsonSchemaOf, variantsOf } from '../../sandbox/command-schema.ts';
import { labelOf, viewOf } from '../../sandbox/questions.ts';
import { clone } from '../../values/clone.ts';
import { formatPath, MISSING, type Path } from '../../values/path.ts';
import { lookUp } from '../../values/reach.ts';
import type { EngineQuestions, GameLocations, GameOutline } from '../../game-client/protocol.ts';
import { fail, type SourceLocation } from '../../values/user-error.ts';
import type { Instance } from '../../sandbox/sandbox.ts';
import type { EngineSlot } from './engine-slot.ts';
import { explain } from './explain.ts';

export function outlineOf(game: Game<AnyTypes>): GameOutline {
  return {
    name: String(game.name ?? 'game'),
    commands: Object.keys(game.rules).map((type) => {
      const schema = jsonSchemaOf(game.schemas?.[type]);
      if (!schema) return { type };
      const variants = variantsOf(schema, type);
      return { type, schema: variants.length === 1 ? variants[0]! : { anyOf: variants } };
    }),
    derives: Object.keys(game.derives ?? {}),
    hasMoves: game.moves !== undefined,
    hasLabel: game.label !== undefined,
    hasView: game.view !== undefined,
    hasOutcome: game.outcome !== undefined,
  };
}

export function locationsOf({ game, placeOf }: Instance): GameLocations {
  const table = <T>(entries: Record<string, T> = {}, code: (entry: T) => unknown = (entry) => entry) =>
    new Map(
      Object.entries(entries).flatMap(([name, entry]): [string, SourceLocation][] => {
        const place = placeOf(code(entry));
        return place ? [[name, place]] : [];
      }),
    );
  const reactions = (type: string) => Object.fromEntries(reactionsTo(game, type).map(({ name, run }) => [name, run]));
  return {
    rules: table(game.rules),
    reactions: new Map(Object.keys(game.apply).map((type) => [type, table(reactions(type))])),
    apply: table(game.apply),
    invariants: table(game.invariants),
    derives: table(game.derives, ({ run }) => run),
  };
}

export function questionsFor({ instance, engine, replayer }: EngineSlot): EngineQuestions {
  const { game } = instance;
  return {
    view: () => viewOf(game, engine),
    moves(most) {
      const moves = engine.moves();
      return { moves: moves.slice(0, most), moveCount: moves.length };
    },
    label: (commands) =>
      replayer.revive(commands).map((command) => {
        try {
          return { label: labelOf(game, engine, command) };
        } catch (thrown) {
          return { labelProblem: explain(thrown, instance, [{ kind: 'label', name: String(game.name) }]) };
        }
      }),
    outcome: () => engine.outcome ?? null,
    save: () => engine.save(),
    derivedChildren: (path, start, count) => derivedChildren(engine, path, start, count),
    derivedValue(path) {
      const value = lookUp(engine.derived, path);
      return value === MISSING ? fail('BAD_INPUT', `There is no derived value at ${formatPath(path)}.`) : clone(value);
    },
  };
}

/** A derive that throws is shown as its error, so that the others can still be read. */
function derivedChildren({ derived }: Engine, path: Path, start: number, count: number): Page<ValueRow> {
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
