import type { AnyTypes, Game } from '../core/game.ts';
import type { Rng } from '../core/rng.ts';
import { equal } from '../values/equal.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Play } from './play.ts';
import { CommandGenerator } from '../sandbox/commands/command-generator.ts';

/** One way to come by a command: offers of one type, or that type's schema. */
interface Source {
  type: string;
  generated: boolean;
  sent: number;
  accepted: number;
  /** How much the present style favours it. */
  bias: number;
  offers: number;
  weight: number;
}

const BIASES = [0.03, 0.3, 1, 1, 1, 10];
const STYLE_CHANGE = 1 / 100;
// Beside real offers, most generated commands are only rejected.
const GENERATED_SHARE = 0.04;
/** Rejections in a row after which a game that offers nothing is taken to be over. */
const MOST_REJECTIONS = { usual: 5, leftToSchemas: 200 };

/**
 * Chooses commands at random, and favours the types that were seldom sent. Deep states take a run of like commands, so it
 * keeps to a style for a while: a bias towards some types, and a chance of repeating the last few commands.
 */
export class CommandPicker {
  private readonly game: Game<AnyTypes>;
  private readonly rng: Rng;
  private readonly isBanned: (type: string) => boolean;
  private readonly generator: CommandGenerator;
  private readonly offered = new Map<string, Source>();
  private readonly generated: Source[];
  private picked: Source | undefined;
  private sent = 0;
  private rejections = 0;
  private repeat = { chance: 0, period: 1 };
  /** Whether each offer has an equal chance, and not each type. */
  private byOffer = false;

  constructor(game: Game<AnyTypes>, rng: Rng, isBanned: (type: string) => boolean) {
    [this.game, this.rng, this.isBanned] = [game, rng, isBanned];
    this.generator = new CommandGenerator(game, rng);
    this.generated = this.generator.types.map((type) => newSource(type, true));
  }

  newStyle(): void {
    const { rng } = this;
    this.rejections = 0;
    this.repeat = { chance: rng.pick([0, 0, 0.5, 0.9, 1]), period: rng.pick([1, 1, 1, 2, 2, 3, 4]) };
    this.byOffer = rng.chance(0.3);
    const even = rng.chance(0.25);
    for (const source of [...this.offered.values(), ...this.generated]) source.bias = even ? 1 : rng.pick(BIASES);
  }

  /** `roots` gives the values from which a generated command may take its own. */
  choose(offers: readonly Tagged[], play: Play, roots: () => unknown[], isLeftToSchemas: boolean): Tagged | undefined {
    const { rng, game } = this;
    if (offers.length > 0) this.rejections = 0;
    if (this.rejections >= MOST_REJECTIONS[isLeftToSchemas ? 'leftToSchemas' : 'usual']) return undefined;
    const draw = rng.float();
    if (draw > 1 - STYLE_CHANGE) this.newStyle();
    this.picked = undefined;
    const again = draw < this.repeat.chance ? this.repeated(offers, play) : undefined;
    if (again) return again;

    const sources = this.sourcesOf(offers);
    for (let source = this.pick(sources); source; source = this.pick(sources)) {
      const { type, generated } = (this.picked = source);
      let skip = generated || source.offers === 1 ? 0 : rng.int(0, source.offers - 1);
      const command = generated
        ? this.generator.generate(type, game.schemas![type]!, roots())
        : offers.find((offer) => offer.type === type && skip-- === 0);
      if (command) return command;
      source.sent++;
      source.weight = 0;
    }
    return undefined;
  }

  learn({ type }: Tagged, accepted: boolean): void {
    this.rejections = accepted ? 0 : this.rejections + 1;
    // To repeat a command that has just been refused would go on for ever.
    if (!accepted && !this.picked) this.repeat.chance = 0;
    const source = this.picked ?? this.offered.get(type);
    this.picked = undefined;
    if (!source) return;
    this.sent++;
    source.sent++;
    if (accepted) source.accepted++;
  }

  /** The command that was sent one period ago, if it can be sent now. */
  private repeated(offers: readonly Tagged[], play: Play): Tagged | undefined {
    for (let back = 1; back < this.repeat.period && play.before; back++) play = play.before;
    const { command, rejected } = play;
    if (!command || rejected || this.isBanned(command.type)) return undefined;
    const offer = offers.find((each) => each.type === command.type && equal(each, command));
    return offer ?? (this.game.schemas?.[command.type] && !this.offered.has(command.type) ? command : undefined);
  }

  private sourcesOf(offers: readonly Tagged[]): Source[] {
    const sources = [...this.generated];
    for (const source of this.offered.values()) source.offers = 0;
    for (const { type } of offers) {
      let source = this.offered.get(type);
      if (!source) this.offered.set(type, (source = newSource(type, false)));
      if (source.offers++ === 0) sources.push(source);
    }
    const mean = this.sent / (this.offered.size + this.generated.length);
    for (const source of sources) {
      const { sent, accepted, bias, generated, type } = source;
      const rarity = Math.min(4, (mean + 10) / (sent + 10));
      const promise = Math.max(0.25, (accepted + 2) / (sent + 2));
      const share = generated ? (offers.length > 0 ? GENERATED_SHARE : 1) : this.byOffer ? source.offers : 1;
      source.weight = this.isBanned(type) ? 0 : bias * rarity * promise * share;
    }
    return sources;
  }

  private pick(sources: readonly Source[]): Source | undefined {
    let left = this.rng.float() * sources.reduce((sum, { weight }) => sum + weight, 0);
    return sources.find(({ weight }) => (left -= weight) < 0);
  }
}

function newSource(type: string, generated: boolean): Source {
  return { type, generated, sent: 0, accepted: 0, bias: 1, offers: 0, weight: 0 };
}
