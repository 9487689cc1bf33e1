import { GAME_KEYS } from '../../core/compile.ts';
import { VeraError } from '../../core/errors.ts';
import type { AnyTypes, Game } from '../../core/game.ts';
import { isObject, type Fields } from '../../values/kind.ts';

const WRAPPING = 'Wrap it whole, in a few lines: see node_modules/vera-kit/docs/adopting.md#wrap-a-reducer-whole';

/** The game that a module exports. Where it has none, the error says what to do with what it does export. */
export function exportedGame(module: Fields): Game<AnyTypes> {
  // CommonJS, which may have been compiled from a module with a default export.
  const inner = module.default;
  const exports = isObject(inner) && 'default' in inner && !('rules' in inner) ? (inner as Fields) : module;
  const game = exports.default;
  if (isObject(game) && 'apply' in game) return game as Game<AnyTypes>;

  const named = Object.keys(exports).find((name) => isObject(exports[name]) && 'rules' in exports[name]);
  // The named exports of CommonJS are fields of its default.
  const candidates = Object.entries({ ...(isObject(game) && !('setup' in game) && game), ...exports });
  for (const [name, value] of named ? [] : candidates) {
    const kind = isBoardgameIo(value) ? 'a boardgame.io game' : isReducer(name, value) ? 'a reducer' : undefined;
    const which = name === 'default' ? 'The default export' : `The export "${name}"`;
    if (kind) throw new VeraError('INVALID_GAME', `${which} looks like ${kind}, not a VERA game. ${WRAPPING}`);
  }
  if (game !== undefined) return game as Game<AnyTypes>;
  throw new VeraError(
    'INVALID_GAME',
    `The module has no default export. Add "export default ${named ?? 'defineGame({ … })'}".`,
  );
}

/**
 * The tools vary a game by spreading it, which leaves out what it inherits, such as the methods of a class. So such a
 * game becomes a plain object here, whose functions keep the original as their `this`.
 */
export function plainGame(game: Game<AnyTypes>): Game<AnyTypes> {
  if (Object.getPrototypeOf(game) === Object.prototype) return game;
  const parts = GAME_KEYS.map((key) => {
    const part: unknown = Reflect.get(game, key);
    return [key, typeof part === 'function' ? part.bind(game) : part];
  });
  return Object.fromEntries(parts) as Game<AnyTypes>;
}

/** In a VERA game, `moves` and `turn` are functions. */
function isBoardgameIo(value: unknown): boolean {
  if (!isObject(value) || 'rules' in value) return false;
  const { moves, phases, turn } = value as Fields;
  return [moves, phases, turn].some((part) => isObject(part) && !Array.isArray(part));
}

function isReducer(name: string, value: unknown): boolean {
  if (typeof value !== 'function') return false;
  // A bundler may have put a number after a parameter's name.
  return /reduce/i.test(`${name} ${value.name}`) || /^[^(]*\(state\d*\b.*,|\baction\d*\b/.test(String(value));
}
