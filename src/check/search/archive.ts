import type { Rng } from '../../core/rng.ts';
import { emptyPlay, type Play } from '../play.ts';

/** One thing that play has reached, such as a block of code or a value of a field, with a play that reaches it. */
export interface Entry {
  play: Play;
  /** How many rounds have reached it, or gone on from it. */
  visits: number;
  /** The last of those. */
  round: number;
  /** How often play has gone on from this `play`. */
  picks: number;
  /** No command can follow `play`. */
  ended: boolean;
}

/** Entries of one sort, such as the values of one field. */
export interface Group {
  kind: GroupKind;
  byKey: Map<unknown, Entry>;
  entries: Entry[];
}

/** For each kind of group: its share of the search, and the most entries that one can have. */
const KINDS = {
  code: { share: 2, size: 2000 },
  value: { share: 4, size: 300 },
  combination: { share: 2, size: 3000 },
};
type GroupKind = keyof typeof KINDS;

const GROUPS_COMPARED = [1, 3, 6, 12];
const ENTRIES_COMPARED = 64;
/** After this many tries from one play, any other that reaches the same thing takes its place. It may be a dead end. */
const MOST_PICKS = 12;

/** All that a search has reached. It says where to go on from: the rarest entry of a few groups, taken at random. */
export class Archive {
  /** Whether the play that was last begun reached something for the first time, and whether it has been kept at all. */
  isNew = false;
  isKept = false;
  /** Whether what was new is a block or a value, and not only a combination of values. */
  hasNewPart = false;
  private readonly rng: Rng;
  private readonly groups = new Map<GroupKind, Group[]>();
  /** Each kind that has entries, as many times as its share. */
  private readonly kinds: GroupKind[] = [];
  private play = emptyPlay({ seed: '', ignoring: [] });
  private ended = false;
  private round = 0;

  constructor(rng: Rng) {
    this.rng = rng;
  }

  group(kind: GroupKind): Group {
    return { kind, byKey: new Map(), entries: [] };
  }

  /** The visits that follow are those of this play. */
  begin(play: Play, ended: boolean): void {
    this.play = play;
    this.ended = ended;
    this.isNew = this.isKept = this.hasNewPart = false;
  }

  visit(group: Group, key: unknown): void {
    const { play, ended } = this;
    const entry = group.byKey.get(key);
    if (!entry) return this.add(group, key);
    if (entry.round < this.round) entry.visits++;
    entry.round = this.round;
    if (ended) return;
    // Keeping to few starts keeps their engines at hand.
    const isShorter = play.length < entry.play.length && play.start === entry.play.start;
    if (!isShorter && !entry.ended && entry.picks < MOST_PICKS) return;
    Object.assign(entry, { play, ended, picks: 0 });
    this.isKept = true;
  }

  pick(): Entry | undefined {
    const { rng } = this;
    this.round++;
    if (this.kinds.length === 0) return undefined;
    const groups = this.groups.get(rng.pick(this.kinds))!;
    let rarest: Entry | undefined;
    for (let left = rng.pick(GROUPS_COMPARED); left > 0; left--) {
      const { entries } = rng.pick(groups);
      // In a large group, the latest entries and a stretch of the others are compared.
      const from = entries.length > ENTRIES_COMPARED ? rng.int(0, entries.length - 1) : 0;
      for (let n = 0; n < Math.min(entries.length, ENTRIES_COMPARED); n++) {
        const entry = entries[n % 4 === 0 && from ? entries.length - 1 - n / 4 : (from + n) % entries.length]!;
        if (!entry.ended && (!rarest || entry.visits < rarest.visits)) rarest = entry;
      }
    }
    if (rarest) [rarest.visits, rarest.picks, rarest.round] = [rarest.visits + 1, rarest.picks + 1, this.round];
    return rarest;
  }

  private add(group: Group, key: unknown): void {
    const { kind, entries, byKey } = group;
    if (entries.length >= KINDS[kind].size) return;
    if (!this.groups.has(kind)) {
      this.groups.set(kind, []);
      this.kinds.push(...Array<GroupKind>(KINDS[kind].share).fill(kind));
    }
    if (entries.length === 0) this.groups.get(kind)!.push(group);
    const entry = { play: this.play, visits: 1, round: this.round, picks: 0, ended: this.ended };
    entries.push(entry);
    byKey.set(key, entry);
    this.isNew = this.isKept = true;
    this.hasNewPart ||= kind !== 'combination';
  }
}
