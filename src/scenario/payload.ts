import type { AnyTypes, Game, Rule } from '../core/game.ts';
import { formatValue } from '../values/format.ts';
import { didYouMean } from '../values/suggest.ts';
import type { Tagged } from '../values/tagged.ts';

// Any two shorter names are near each other.
const SHORTEST = 4;

/**
 * Notices a misspelt key in a command, which a game with no schema, or with an optional field, takes in silence: the
 * rule never reads a key that the command has, and asks for a similar one that it lacks.
 */
export class PayloadWatch {
  /** The game to play. Only the first rule call after `begin` is watched. */
  readonly game: Game<AnyTypes>;
  private read = new Set<string>();
  private waiting = false;

  constructor(game: Game<AnyTypes>) {
    const get = (command: Tagged, key: string | symbol): unknown => {
      if (typeof key === 'string') this.read.add(key);
      return command[key as string];
    };
    const watched = ([type, rule]: [string, Rule<AnyTypes>]): [string, Rule<AnyTypes>] => [
      type,
      (command, ctx, rng) => {
        const first = this.waiting;
        this.waiting = false;
        return rule(first ? new Proxy<Tagged>(command, { get }) : command, ctx, rng);
      },
    ];
    this.game = { ...game, rules: Object.fromEntries(Object.entries(game.rules).map(watched)) };
  }

  begin(command: Tagged): void {
    this.read.clear();
    this.waiting = Object.keys(command).some((key) => key !== 'type' && key.length >= SHORTEST - 1);
  }

  misspelling(command: Tagged): string | undefined {
    const wanted = [...this.read].filter((key) => !(key in command) && key.length >= SHORTEST);
    for (const key of Object.keys(command)) {
      const hint = key === 'type' || key.length < SHORTEST - 1 || this.read.has(key) ? '' : didYouMean(key, wanted);
      if (hint) return `The rule ${command.type} never reads ${formatValue(key)}.${hint}`;
    }
    return undefined;
  }
}
