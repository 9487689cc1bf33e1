import { GameData } from '../../core/game-data.ts';
import { createRng } from '../../core/rng.ts';
import { TimedOut, type Work } from '../../sandbox/sandbox.ts';
import { getOrAdd } from '../../values/get-or-add.ts';
import { isObject } from '../../values/kind.ts';
import { entriesOf } from '../../values/path.ts';
import type { Player } from '../player.ts';
import { WORK } from '../work.ts';
import type { Goal } from './goal.ts';

/** How many values of a start are looked at, and how many different ones are kept for each field. */
const MOST_LOOKED_AT = 200;
const MOST_VALUES = 16;
const ANY_SEED_CHANCE = 0.2;

/**
 * Runs `setup` alone with many seeds, which costs far less than playing them. It keeps the seeds whose start meets the
 * most conditions of the goal, and of those one for each value of each field, so that a rare start is played as often as
 * a common one.
 */
export class SeedSurvey {
  /** The first seed whose start met the most conditions, and that start. */
  best: { seed: string; state: unknown; met: number };
  /** What it has cost so far, in the units of `WORK`. */
  work = 0;
  /** Set once `setup` has hung, after which no more seeds are tried. */
  stalled = false;
  private readonly player: Player;
  private readonly goal: Goal;
  private readonly options: unknown;
  /** By the name of a field, a seed for each of its values. */
  private readonly seeds = new Map<string, Map<unknown, string>>();
  private varied: string[][] = [];
  private tried = 0;

  /** `seed` and `state` are those of the game that is played first. */
  constructor(player: Player, goal: Goal, options: unknown, seed: string, state: unknown) {
    [this.player, this.goal, this.options] = [player, goal, options];
    this.best = { seed, state, met: goal.conditionsMet(state) };
  }

  /** Tries seeds until the survey has cost `work` in all. Gives true at once if it finds a better `best`. */
  goOn(work: number, isLate: () => boolean): boolean {
    const { player, best } = this;
    try {
      player.sandbox.run(this.trySeeds(work, isLate));
    } catch (thrown) {
      if (!(thrown instanceof TimedOut)) throw thrown;
      player.stalls.add('setup', thrown);
      this.stalled = true;
    }
    this.varied = [...this.seeds.values()].filter(({ size }) => size > 1).map((values) => [...values.values()]);
    return this.best !== best;
  }

  /** A seed for a new game, or nothing where any would do. */
  readonly pick = (): string | undefined => {
    const { rng } = this.player;
    return this.varied.length === 0 || rng.chance(ANY_SEED_CHANCE) ? undefined : rng.pick(rng.pick(this.varied));
  };

  private *trySeeds(work: number, isLate: () => boolean): Work<void> {
    const { player, best } = this;
    const data = new GameData(player.instance.game.classes);
    while (this.work < work && this.best === best && !isLate()) {
      yield;
      const seed = String(++this.tried);
      const state = player.stalls.around('setup', () => this.startOf(seed, data));
      const met = state === undefined ? -1 : this.goal.conditionsMet(state);
      if (met > best.met) {
        this.best = { seed, state, met };
        this.seeds.clear();
      }
      const looked = met === this.best.met ? this.note(seed, state) : 0;
      const cost = WORK.command + WORK.offer * looked + player.blocks.collect();
      this.work += cost;
      player.work += cost;
    }
  }

  /** Nothing if `setup` throws, as no play could begin there. */
  private startOf(seed: string, data: GameData): unknown {
    const { sandbox, instance } = this.player;
    sandbox.environment.seek(0, 0);
    try {
      return instance.game.setup(createRng(BigInt(seed)), data.copy(this.options, 'options'));
    } catch {
      return undefined;
    }
  }

  /** Gives how many values it looked at: those nearest the top of the state. The elements of a list are one field. */
  private note(seed: string, state: unknown): number {
    const found: [field: string, value: unknown][] = [['', state]];
    for (const [field, value] of found) {
      if (!isObject(value)) {
        const values = getOrAdd(this.seeds, field, () => new Map<unknown, string>());
        if (values.size < MOST_VALUES && !values.has(value)) values.set(value, seed);
      } else if (found.length < MOST_LOOKED_AT) {
        for (const [key, child] of entriesOf(value))
          if (found.push([typeof key === 'string' ? `${field}.${key}` : field, child]) >= MOST_LOOKED_AT) break;
      }
    }
    return found.length;
  }
}
