import type { Rng } from '../core/rng.ts';
import type { Step } from '../trace/step.ts';
import { equal } from '../values/equal.ts';
import { isObject } from '../values/kind.ts';
import type { Tagged } from '../values/tagged.ts';

/** A command, and whether it was made from a schema, not offered by `moves`. */
export interface Choice {
  command: Tagged;
  invented: boolean;
}

/** Something that a step can bring about: one effect type writing a value of about one size to one field. */
interface Landmark {
  visits: number;
  /** The choice made next that led to the rarest landmark. */
  onward?: { choice: Choice; to: Landmark };
}

/** One way to come by a command: offers of one type, or that type's schema. */
interface Source {
  type: string;
  invented: boolean;
  sent: number;
  accepted: number;
  /** How much the present mood likes it. */
  liking: number;
  offers: number;
  weight: number;
}

const LIKINGS = [0.03, 0.3, 1, 1, 1, 10];
const MOOD_SWING = 1 / 100;
// Beside real offers, most invented commands are only rejected.
const INVENTED_SHARE = 0.15;
const MOST_LANDMARKS = 100_000;
const CHANGES_NOTED = 8;

/**
 * Chooses commands so as to reach what has not been reached. It favours types that were seldom sent, retraces the
 * choices that led to rare changes of state, and has moods, since deep states take a run of like commands.
 */
export class Steering {
  private readonly rng: Rng;
  private readonly offered = new Map<string, Source>();
  private readonly invented: Source[];
  private readonly landmarks = new Map<string, Map<unknown, Map<unknown, Landmark>>>();
  private readonly origin: Landmark = { visits: 0 };
  private readonly banned = new Set<string>();
  private landmarkCount = 0;
  private at = this.origin;
  private last: Choice | undefined;
  private sent = 0;
  private retrace = 0;
  private repeat = 0;

  constructor(rng: Rng, schemaTypes: readonly string[]) {
    this.rng = rng;
    this.invented = schemaTypes.map((type) => newSource(type, true));
  }

  newGame(): void {
    this.at = this.origin;
    this.last = undefined;
    this.swing();
  }

  /** Never chooses this type again. */
  ban(type: string): void {
    this.banned.add(type);
  }

  /** `invent` makes a command of a type from its schema, if it can. */
  choose(offers: readonly Tagged[], invent: (type: string) => Tagged | undefined): Choice | undefined {
    const { rng } = this;
    if (rng.float() < MOOD_SWING) this.swing();
    const draw = rng.float();
    const again =
      draw < this.retrace ? this.at.onward?.choice : draw < this.retrace + this.repeat ? this.last : undefined;
    if (again && !this.banned.has(again.command.type)) {
      const { command } = again;
      if (again.invented || offers.some((offer) => offer.type === command.type && equal(offer, command))) return again;
    }

    const sources = this.sourcesOf(offers);
    for (let source = this.pick(sources); source; source = this.pick(sources)) {
      const { type, invented } = source;
      let skip = invented ? 0 : rng.int(0, source.offers - 1);
      const command = invented ? invent(type) : offers.find((offer) => offer.type === type && skip-- === 0);
      if (command) return { command, invented };
      source.sent++;
      source.weight = 0;
    }
    return undefined;
  }

  learn(choice: Choice, step: Step): void {
    const { type } = choice.command;
    const source = choice.invented ? this.invented.find((each) => each.type === type)! : this.offered.get(type)!;
    const accepted = !step.error && step.rejected === undefined;
    this.sent++;
    source.sent++;
    this.last = accepted ? choice : undefined;
    const { at } = this;
    if (!accepted) {
      if (at.onward?.choice === choice) delete at.onward;
      return;
    }
    source.accepted++;
    const to = this.visit(step);
    if (!to) return;
    if (!at.onward || at.onward.choice === choice || to.visits < at.onward.to.visits) at.onward = { choice, to };
    this.at = to;
  }

  private swing(): void {
    const { rng } = this;
    this.retrace = rng.pick([0, 0.3, 0.6, 0.85]);
    this.repeat = (1 - this.retrace) * rng.pick([0, 0, 0.5, 0.9]);
    const even = rng.chance(0.25);
    for (const source of [...this.offered.values(), ...this.invented]) source.liking = even ? 1 : rng.pick(LIKINGS);
  }

  private sourcesOf(offers: readonly Tagged[]): Source[] {
    const sources = [...this.invented];
    for (const source of this.offered.values()) source.offers = 0;
    for (const { type } of offers) {
      let source = this.offered.get(type);
      if (!source) this.offered.set(type, (source = newSource(type, false)));
      if (source.offers++ === 0) sources.push(source);
    }
    const mean = this.sent / (this.offered.size + this.invented.length);
    for (const source of sources) {
      const { sent, accepted, liking, invented, type } = source;
      const rarity = Math.min(4, (mean + 10) / (sent + 10));
      const promise = Math.max(0.25, (accepted + 2) / (sent + 2));
      const share = invented && offers.length > 0 ? INVENTED_SHARE / 4 : 1;
      source.weight = this.banned.has(type) ? 0 : liking * rarity * promise * share;
    }
    return sources;
  }

  private pick(sources: readonly Source[]): Source | undefined {
    let left = this.rng.float() * sources.reduce((sum, { weight }) => sum + weight, 0);
    return sources.find(({ weight }) => (left -= weight) < 0);
  }

  /** Gives the rarest of the step's landmarks. */
  private visit({ effects }: Step): Landmark | undefined {
    let rarest: Landmark | undefined;
    for (const { effect, changes } of effects) {
      let fields = this.landmarks.get(effect.type);
      if (!fields) this.landmarks.set(effect.type, (fields = new Map()));
      for (let i = 0; i < changes.length && i < CHANGES_NOTED; i++) {
        const { path, after } = changes[i]!;
        const key = path[path.length - 1];
        const field = typeof key === 'string' && fields.size < 100 ? key : 0;
        let sizes = fields.get(field);
        if (!sizes) fields.set(field, (sizes = new Map()));
        // Where an element was added, its index is how long the list has grown.
        const size = sizeClass(changes[i]!.op === 'insert' && typeof key === 'number' ? key : after);
        let landmark = sizes.get(size);
        if (!landmark && this.landmarkCount++ < MOST_LANDMARKS) sizes.set(size, (landmark = { visits: 0 }));
        if (landmark && ++landmark.visits < (rarest?.visits ?? Infinity)) rarest = landmark;
      }
    }
    return rarest;
  }
}

function newSource(type: string, invented: boolean): Source {
  return { type, invented, sent: 0, accepted: 0, liking: 1, offers: 0, weight: 0 };
}

/** Small whole numbers stand for themselves, and larger ones for their order of size. */
function sizeClass(value: unknown): unknown {
  if (typeof value === 'string') return value.length > 24 ? 'text' : value;
  if (typeof value !== 'number') return isObject(value) ? 'object' : value;
  const size = Math.abs(value);
  return size <= 16 ? Math.round(value) : Math.sign(value) * Math.round(4 * Math.log2(size));
}
