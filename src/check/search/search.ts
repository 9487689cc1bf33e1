// The search behind `vera check` and `vera find`. Whenever a step reaches something new (novelty.ts), the play that led
// there is kept (archive.ts), with a mark of the engine. Each round restores the mark of a rare entry and goes on from
// it: with every move on offer, one step deep, or with a short run of random commands. The engine has no guards, which
// makes it quick, so nothing that it shows is trusted: whoever runs the search plays it again on a checked engine.
import type { Work } from '../../sandbox/sandbox.ts';
import { equal } from '../../values/equal.ts';
import type { Tagged } from '../../values/tagged.ts';
import type { JobEvents } from '../batch.ts';
import type { CheckStart } from '../fault.ts';
import { emptyPlay, prefixesOf, type Play } from '../play.ts';
import type { Player } from '../player.ts';
import type { Sent } from '../playthrough.ts';
import { WORK } from '../work.ts';
import { Archive } from './archive.ts';
import { Novelty } from './novelty.ts';

export interface SearchPlan {
  origin?: CheckStart | undefined;
  /** The budget, in the units of `WORK`. */
  work: number;
  /** The most commands in one play. */
  steps: number;
  /** The seeds of the games: the first, and whether there may be others. */
  seeds?: { first: string; only: boolean };
  /** The processor time after which it stops all the same. Work inside packages and built-in functions is not counted. */
  mostSeconds: number;
}

/** What a search tells whoever runs it. */
export interface SearchListener {
  /** A command was sent. `news` says what it reached for the first time, if anything. */
  sent?(sent: Sent, play: Play, news: 'code' | 'value' | undefined): void;
  /** The seed of a new game, for a search that should try new games often. With nothing, it takes any. */
  pickSeed?: (() => string | undefined) | undefined;
  /** Runs between rounds, and may use the player. Gives true to end the search. */
  roundEnded(): Work<boolean>;
}

const RUN_LENGTHS = [2, 4, 8, 8, 16, 16, 32, 64];
const MOST_TRIED_IN_TURN = 64;
const NEW_SEED_CHANCE = 0.02;
const PICKED_SEED_CHANCE = 0.1;
const NEW_LUCK_CHANCE = 0.3;
const STREAK_TRIES = 200;
const RETRY_CHANCE = 0.25;
const LONGEST_RESEEDED = 100;
// The search ends early once it has gone this many times as long as it took to find the last new thing.
const PATIENCE = 4;
const LEAST_SHARE = 0.03;
const PROGRESS_STEPS = 50;

export class Search {
  /** Set it to go on with guards, once the game is known to do what only they can undo or notice. */
  checked = false;
  private readonly player: Player;
  private readonly plan: SearchPlan;
  private readonly listener: SearchListener;
  private readonly archive: Archive;
  private readonly novelty: Novelty;
  /** The plays from which every move has been tried. */
  private readonly expanded = new WeakSet<Play>();
  private first: Play | undefined;
  private lastNews = 0;
  private ended = false;
  private deadline: number | undefined;

  constructor(player: Player, plan: SearchPlan, listener: SearchListener) {
    [this.player, this.plan, this.listener] = [player, plan, listener];
    this.lastNews = player.work;
    this.archive = new Archive(player.rng);
    this.novelty = new Novelty(this.archive, player.blocks.hooks.map);
  }

  /** It can be run again after the listener has ended it. If the time ran out before the budget did, it gives the share of the budget that was spent. */
  async run({ progress, seconds }: JobEvents): Promise<number | undefined> {
    const { player, plan } = this;
    const end = (this.deadline ??= seconds() + plan.mostSeconds);
    this.ended = false;
    // Game code may have been given another clock, but that of the processor is never faked.
    const isLate = (): boolean => seconds() > end;
    while (!this.isOver() && !isLate()) {
      player.run(this.roundsUntil(player.work + plan.work / PROGRESS_STEPS, isLate));
      await progress(Math.min(1, player.work / plan.work));
    }
    return this.isOver() ? undefined : player.work / plan.work;
  }

  private isOver(): boolean {
    const { work, stalls } = this.player;
    const limit = Math.min(this.plan.work, PATIENCE * this.lastNews + LEAST_SHARE * this.plan.work);
    return this.ended || work >= limit || stalls.isGivenUp('setup') || stalls.isGivenUp('moves');
  }

  private *roundsUntil(work: number, isLate: () => boolean): Work<void> {
    while (this.player.work < work && !this.isOver() && !isLate()) {
      yield* this.round();
      this.ended = yield* this.listener.roundEnded();
    }
  }

  private *round(): Work<void> {
    const { player, plan } = this;
    const { rng } = player;
    const entry = this.archive.pick();
    const canReseed = !plan.seeds?.only && !(plan.origin && 'save' in plan.origin);
    const isLucky = entry !== undefined && endsInStreak(entry.play);
    const chance = isLucky ? NEW_LUCK_CHANCE : this.listener.pickSeed ? PICKED_SEED_CHANCE : NEW_SEED_CHANCE;
    player.work += WORK.command;
    if (!this.first || (canReseed && rng.chance(chance))) {
      if (yield* this.startFrom(this.newGame())) yield* this.playWithNewLuck(entry?.play, isLucky);
      return;
    }
    const from = entry?.play ?? this.first;
    if (!(yield* this.startFrom(from))) return void (entry && (entry.ended = true));
    if (!this.expanded.has(from) && player.offers.length > 0) return yield* this.tryEachOffer();
    yield* this.playOn(rng.pick(RUN_LENGTHS), rng.chance(RETRY_CHANCE) ? from.command : undefined);
  }

  /** With other luck, the commands that came so far may go further. */
  private *playWithNewLuck(play: Play | undefined, isLucky: boolean): Work<void> {
    const commands = play && play.length <= LONGEST_RESEEDED ? prefixesOf(play).map(({ command }) => command!) : [];
    if (isLucky) commands.push(...Array<Tagged>(STREAK_TRIES).fill(play!.command!));
    for (const command of commands) {
      const allowed = this.ifAllowed(command);
      if (allowed) yield* this.send(allowed);
    }
    yield* this.playOn(this.player.rng.pick(RUN_LENGTHS));
  }

  private *tryEachOffer(): Work<void> {
    const { player } = this;
    const { offers } = player;
    const playable = offers.filter((offer) => !player.stalls.isGivenUp(offer));
    let accepted = false;
    this.expanded.add(player.current.at);
    for (const offer of playable.length > MOST_TRIED_IN_TURN
      ? player.rng.shuffle(playable).slice(0, MOST_TRIED_IN_TURN)
      : playable)
      if (yield* this.sendAndUndo(offer)) accepted = true;
    if (!accepted && playable.length === offers.length) yield* player.ask('playable');
  }

  /** Gives whether the command was accepted. */
  private *sendAndUndo(command: Tagged): Work<boolean> {
    const { player } = this;
    const { offers, current } = player;
    const from = current.at;
    current.mark();
    yield* this.send(command);
    if (current.at === from) return ((player.offers = offers), false);
    current.restoreTowards(from);
    player.offers = offers;
    return true;
  }

  private ifAllowed(command: Tagged): Tagged | undefined {
    const { offers, instance, stalls } = this.player;
    if (stalls.isGivenUp(command)) return undefined;
    return (
      offers.find((offer) => offer.type === command.type && equal(offer, command)) ??
      (instance.game.schemas?.[command.type] && command)
    );
  }

  private newGame(): Play {
    const { origin, seeds } = this.plan;
    const seed = (this.first ? this.listener.pickSeed?.() : seeds?.first) ?? String(this.player.rng.int(0, 999_999));
    const play = emptyPlay({ seed, origin, ignoring: [] });
    this.first ??= play;
    return play;
  }

  private *startFrom(play: Play): Work<boolean> {
    const { player } = this;
    if (!(yield* player.goTo(play, this.checked))) return false;
    yield* player.findOffers();
    player.work += player.blocks.collect();
    return true;
  }

  /** `retry` is tried after each command and undone. What it reached once, it may take further in a slightly other state. */
  private *playOn(length: number, retry?: Tagged): Work<void> {
    const { player } = this;
    player.picker.newStyle();
    for (let command; length-- > 0 && player.current.at.length < this.plan.steps && (command = player.choose());) {
      const { at } = player.current;
      yield* this.send(command);
      const again = retry && player.current.at !== at && this.ifAllowed(retry);
      if (again) yield* this.sendAndUndo(again);
    }
  }

  private *send(command: Tagged): Work<void> {
    const { player, archive, plan } = this;
    const { current, blocks } = player;
    const from = current.at;
    if (from.length >= plan.steps) return;
    const sent = yield* player.move(command);
    const play = current.at;
    // A rejected command changed nothing, so later plays leave it out.
    if (play.rejected) current.at = from;
    const isOver = player.offers.length === 0 && !player.isLeftToSchemas();
    archive.begin(current.at, current.at !== from && (isOver || play.length >= plan.steps));
    const { reached } = blocks;
    player.work += blocks.collect(this.novelty.block) * (current.checked ? 4 : 1) + blocks.totals.length / 8;
    if (current.at !== from) this.novelty.changes(sent.step, current.state);
    if (archive.isKept) current.mark();
    if (archive.isNew) this.lastNews = player.work;
    this.listener.sent?.(sent, play, blocks.reached > reached ? 'code' : archive.hasNewPart ? 'value' : undefined);
  }
}

/** Whether a play ends with one command three times over, which rolled each time. */
function endsInStreak(play: Play): boolean {
  return [play, play.before, play.before?.before].every((each) => each?.rolled && equal(each.command, play.command));
}
