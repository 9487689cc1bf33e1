import type { Work } from '../../sandbox/sandbox.ts';
import type { JobEvents } from '../batch.ts';
import type { DeterminismSampler } from '../determinism-sampler.ts';
import { causeOf } from '../fault.ts';
import { prefixesOf, type Play } from '../play.ts';
import type { Player } from '../player.ts';
import type { Call } from '../playthrough.ts';
import { Search, type SearchPlan } from './search.ts';

/** A play to replay with guards, and what to do at its end. */
interface Lead {
  play: Play;
  calls: Call[];
}

/** Faults that an engine without guards lets through, and that leave its marks untrue. */
const NEEDS_GUARDS = ['IMPURE', 'STALE_DERIVE', 'BAD_VALUE'];
const PRIMING_CHANCE = 1 / 3;
const ASKING_CHANCE = 1 / 8;
/** The share of the budget that is added for examining, for nondeterminism, the plays that reached new code. */
const EXAMINING_SHARE = 0.15;

/** Searches, and replays on a checked engine whatever failed or reached something new. The player keeps the faults. Gives what `Search.run` does. */
export async function searchForFaults(
  player: Player,
  sampler: DeterminismSampler,
  plan: SearchPlan,
  events: JobEvents,
): Promise<number | undefined> {
  const leads: Lead[] = [];
  const reachedCode: Play[] = [];
  /** For each kind of failure, the length of the shortest play that has shown it. */
  const suspected = new Map<string, number>();

  player.onSuspect = (error, step) => {
    const { at: play, call } = player.current;
    // Only a checked engine can tell which effect broke an invariant.
    const types = error.code === 'INVARIANT' ? [...new Set(step?.effects.map(({ effect }) => effect.type))] : [];
    const kind = `${causeOf(error, step)} ${types.join()}`;
    if (play.length >= (suspected.get(kind) ?? Infinity)) return;
    suspected.set(kind, play.length);
    leads.push({ play, calls: [call] });
  };

  function* roundEnded(): Work<boolean> {
    if (player.instance.game.outcome && player.current.replayer) {
      const outcome = (yield* player.ask('outcome')) ?? null;
      if (outcome !== null) player.outcomes.add({ outcome, games: 0, searched: 1 });
    }
    player.work += player.blocks.collect();
    if (leads.length === 0) return false;
    player.priming = player.rng.chance(PRIMING_CHANCE);
    for (const { play, calls } of leads.splice(0)) {
      const isSame = yield* player.goTo(play, true);
      search.checked ||= !isSame;
      for (const call of isSame ? calls : []) {
        if (typeof call !== 'string') player.send(call);
        else if (call !== 'setup') yield* player.ask(call);
      }
    }
    player.priming = false;
    player.work += 4 * player.blocks.collect();
    search.checked ||= [...player.faults.values()].some(({ error }) => NEEDS_GUARDS.includes(error.code));
    return false;
  }

  const search = new Search(player, plan, {
    sent({ error }, play, news) {
      if (!news || error) return;
      leads.push({
        play,
        calls: news === 'code' || player.rng.chance(ASKING_CHANCE) ? ['moves', 'view', 'label', 'outcome'] : [],
      });
      if (news === 'code') reachedCode.push(play);
    },
    roundEnded,
  });
  const stoppedAt = await search.run(events);

  // What was found last is the least likely to have been in a random game.
  const examined = new Set<Play>();
  const limit = player.work + EXAMINING_SHARE * plan.work;
  for (const play of reachedCode.reverse()) {
    if (examined.has(play) || player.work > limit) continue;
    for (const prefix of prefixesOf(play)) examined.add(prefix);
    await sampler.renew();
    player.restart();
    if (player.run(player.goTo(play, true)) !== undefined && player.current.replayer)
      await sampler.examine(player.current.at);
    player.work += 4 * player.blocks.collect();
  }
  await events.progress(1);
  return stoppedAt;
}
