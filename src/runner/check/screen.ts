import type { Rng } from '../../core/rng.ts';
import type { Tagged } from '../../values/tagged.ts';
import { findMismatches } from '../verify/index.ts';
import type { Instance } from '../verify/lab.ts';
import { chainOf, mismatchAt, type Mismatch } from '../verify/mismatch.ts';
import { WORLDS } from '../verify/outside.ts';
import { playUnchecked } from '../verify/unchecked.ts';
import { Variables } from '../verify/variables.ts';
import { scriptOf, type Case, type Fault } from './fault.ts';
import type { Rig } from './rig.ts';
import type { Sitting } from './sitting.ts';

/** The cause of a difference that was seen in play, but that the experiments could not bring about again. */
const FLEETING = 'fleeting';

// A save costs as much as hundreds of steps, so only a lane's first game has many.
const FIRST_SAVES = 8;
const MOST_TRIES = 3;

/**
 * Picks the games that are worth the experiments of `verify`, which cost many times as much as play. Each game is
 * played once more without checks, resumed from a save, and is watched for uses of the module's variables and the
 * outside. A clue of a new kind sends it on.
 */
export class Screen {
  /** The module that games are played in. It is replaced whenever a game has left its mark on it. */
  instance: Instance;
  private readonly rig: Rig;
  private readonly rng: Rng;
  private readonly askedAtFirst: number;
  private readonly followed = new Map<string, number>();
  private variables: Variables;
  private clues: string[] = [];
  private saves = new Map<number, string>();
  private saveAt: number[] = [];
  private games = 0;
  private asked = 0;
  private marked = false;

  /** `askedAtFirst` is the outside's count from before `instance` was made. */
  constructor(rig: Rig, instance: Instance, rng: Rng, askedAtFirst: number) {
    this.askedAtFirst = askedAtFirst;
    this.rig = rig;
    this.instance = instance;
    this.rng = rng;
    this.variables = new Variables(instance);
  }

  newGame(steps: number): void {
    // Most games end early, if they end at all.
    const somewhere = (): number => this.rng.int(1, Math.max(1, steps >> this.rng.int(0, 4)));
    this.saveAt = Array.from({ length: this.games++ === 0 ? FIRST_SAVES : 1 }, somewhere);
    this.saves = new Map();
    this.clues = [];
  }

  beforeStep({ steps, engine }: Sitting): void {
    if (this.saveAt.includes(steps.length) && !this.saves.has(steps.length))
      this.saves.set(steps.length, engine.save());
    this.asked = this.rig.outside.asked;
  }

  afterStep({ type }: Tagged): void {
    if (this.rig.outside.asked > this.asked) this.clues.push(`outside ${type}`);
  }

  /** `rig` gives the game as it was played. */
  async examine(rig: Rig, sitting: Sitting, seed: string, number: number): Promise<Omit<Fault, 'ignoring'>[]> {
    const { steps, engine, replayer } = sitting;
    const played: Case = { seed, commands: steps.map(({ command }) => command!) };
    const script = scriptOf(played);
    const written = this.variables.changed();
    this.marked = written.length > 0;
    const clues = [...this.clues, ...written.map((name) => `variable ${name}`)];
    if (rig.outside.asked > this.askedAtFirst) clues.push('outside');

    const fault = (mismatch: Mismatch): Omit<Fault, 'ignoring'> => ({
      ...played,
      cause: mismatch.cause,
      error: mismatch,
      probe: mismatch.probe,
    });
    try {
      const recording = {
        ...script,
        header: replayer.watch.header,
        steps,
        saves: this.saves.set(steps.length, engine.save()),
      };
      const parted = rig.run(playUnchecked(rig, this.instance.game, recording, 1 + (number % (WORLDS - 1))));
      const step = parted === undefined ? undefined : steps[parted - 1];
      const difference = parted === undefined ? undefined : `difference ${step?.command!.type}`;
      const fresh = clues.filter((clue) => !this.followed.has(clue));
      const tries = difference ? (this.followed.get(difference) ?? 0) : MOST_TRIES;
      if (fresh.length === 0 && tries >= MOST_TRIES) return [];

      const found = await findMismatches('determinism', script, rig);
      // Once apply has written into a constant, a resumed game differs for that reason alone.
      if (!found.some(({ probe }) => probe === 'writes')) found.push(...(await findMismatches('resume', script, rig)));
      for (const clue of fresh) this.followed.set(clue, 1);
      if (difference) this.followed.set(difference, found.length > 0 ? MOST_TRIES : tries + 1);
      if (found.length > 0 || parted === undefined) return found.map(fault);
      const chain = step ? chainOf(step, { call: 0 }) : [{ kind: 'setup', name: recording.header.game }];
      const detail = 'It did so only after other games had been played in the same process.';
      return [{ ...fault(mismatchAt('repeat', parted, chain, detail)), cause: FLEETING }];
    } catch (thrown) {
      if (!rig.isTimeout(thrown)) throw thrown;
      const chain = [{ kind: 'game', name: replayer.watch.header.game }];
      return [
        { ...fault(mismatchAt('repeat', steps.length, chain, 'The second time, it did not finish.')), cause: FLEETING },
      ];
    }
  }

  async renew(): Promise<void> {
    if (!this.marked && this.variables.changed().length === 0) return;
    this.marked = false;
    this.instance = await this.rig.fresh();
    this.variables = new Variables(this.instance);
  }
}
