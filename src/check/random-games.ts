import type { Work } from '../sandbox/sandbox.ts';
import type { JobEvents } from './batch.ts';
import type { DeterminismSampler } from './determinism-sampler.ts';
import type { CheckStart } from './fault.ts';
import { emptyPlay, type Play } from './play.ts';
import type { Player } from './player.ts';

export interface GamesPlan {
  origin?: CheckStart | undefined;
  runs: number;
  /** The most commands in one game. */
  steps: number;
  /** Make up for games that end early by playing more, until there have been `runs` times `steps` commands. */
  fill: boolean;
}

const LOOK_EVERY = 25;
const PRIME_EVERY = 3;
/** The most games that stand in for one run. */
const MOST_FILLING = 32;
// These games are examined for nondeterminism even if they give no reason to.
const ALL_SAMPLED = 16;
const STEPS_PER_SAMPLE = 1600;

/** Plays whole games at random, on a checked engine. `progress` hears what share of them is done. Gives their number. */
export async function playRandomGames(
  player: Player,
  sampler: DeterminismSampler,
  { origin, runs, steps, fill }: GamesPlan,
  progress: JobEvents['progress'],
): Promise<number> {
  const total = runs * steps;
  let games = 0;
  /** How many commands the games so far are worth. */
  let done = 0;
  let unsampled = 0;

  function* playGame(): Work<Play | undefined> {
    const start = { seed: String(player.rng.int(0, 999_999)), origin, ignoring: [] };
    player.restart();
    player.picker.newStyle();
    player.priming = games++ % PRIME_EVERY === 0;
    const least = fill ? Math.ceil(steps / MOST_FILLING) : steps;
    done += least;
    if (!(yield* player.goTo(emptyPlay(start), true))) return undefined;
    yield* player.findOffers();
    for (let sent = 0, command; sent < steps && (command = player.choose()); unsampled++) {
      if ((sent++ + games) % LOOK_EVERY === 1)
        for (const question of ['view', 'label', 'outcome'] as const) yield* player.ask(question);
      if (sent > least) done++;
      const { error } = yield* player.move(command);
      // The game goes on without any invariant that `setup` has turned out to break.
      if (error?.code !== 'INVARIANT' || error.effect !== undefined) continue;
      if (!(yield* player.goTo(player.current.at, true))) return undefined;
      yield* player.findOffers();
    }
    // A game can offer more moves than it has commands left to try them with.
    if (player.current.at.rejected) yield* player.ask('playable');
    yield* player.ask('view');
    const outcome = (yield* player.ask('outcome')) ?? null;
    if (player.instance.game.outcome) player.outcomes.add({ outcome, games: 1, searched: 0 });
    return player.current.at;
  }

  // Starting the time limit costs as much as a short game, so those that need no second look share one.
  function* playToNextOfNote(): Work<Play | undefined> {
    for (;;) {
      const { reached } = player.blocks;
      const play = yield* playGame();
      player.blocks.collect();
      const isNew = player.blocks.reached > reached;
      if (isNew || games <= ALL_SAMPLED || unsampled >= STEPS_PER_SAMPLE || done >= total || sampler.hasClues())
        return play;
    }
  }

  while (done < total && !player.stalls.isGivenUp('setup') && !player.stalls.isGivenUp('moves')) {
    const play = player.run(playToNextOfNote());
    unsampled = 0;
    if (play) await sampler.examine(play);
    await sampler.renew();
    await progress(Math.min(1, done / total));
  }
  return games;
}
