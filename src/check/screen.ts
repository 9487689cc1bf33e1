import type { Rng } from '../core/rng.ts';
import type { Tagged } from '../values/tagged.ts';
import { findMismatches } from '../sandbox/verify.ts';
import { TimedOut, type Instance, type Sandbox } from '../sandbox/sandbox.ts';
import { errorChain, mismatchAt } from '../sandbox/mismatch.ts';
import { WORLDS } from '../sandbox/fake-environment.ts';
import { playUnchecked } from '../sandbox/unchecked.ts';
import { Variables } from '../sandbox/variables.ts';
import { scriptOf, type Case, type Fault } from './fault.ts';
import type { Sitting } from './sitting.ts';

type Found = Omit<Fault, 'ignoring'>;

interface Ended extends Pick<Case, 'seed' | 'origin'> {
  number: number;
  /** False if it was cut short, which leaves no engine to save. */
  whole: boolean;
}

// A save costs as much as hundreds of steps, so only a lane's first game has many.
const FIRST_SAVES = 8;
const ALL_SAMPLED = 16;
const STEPS_PER_SAMPLE = 1600;
const MOST_TRIES = 3;

/**
 * Picks the games that are worth the experiments of `verify`, which cost many times as much as play. Every game is
 * watched for uses of the module's variables and of the outside. Those with any, those that reach something new and a
 * sample of the rest are played once more, without checks and from a save. A clue of a new kind sends a game on.
 */
export class Screen {
  /** The module that games are played in. It is replaced whenever a game has left its mark on it. */
  instance: Instance;
  private readonly sandbox: Sandbox;
  private readonly rng: Rng;
  private readonly askedAtFirst: number;
  private readonly followed = new Map<string, number>();
  private variables: Variables;
  private clues: string[] = [];
  private saves = new Map<number, string>();
  private saveAt: number[] = [];
  private games = 0;
  private unsampled = 0;
  private lastLength = 0;
  private asked = 0;
  private sampled = true;
  private ended = false;

  /** `askedAtFirst` is the outside's count from before `instance` was made. */
  constructor(sandbox: Sandbox, instance: Instance, rng: Rng, askedAtFirst: number) {
    this.askedAtFirst = askedAtFirst;
    this.sandbox = sandbox;
    this.instance = instance;
    this.rng = rng;
    this.variables = new Variables(instance);
  }

  newGame(steps: number): void {
    // A game may end long before its steps are up, and the one before it is the best guess at when.
    const somewhere = (): number => this.rng.int(1, Math.max(1, this.lastLength || steps >> this.rng.int(0, 6)));
    this.sampled = this.games < ALL_SAMPLED || this.unsampled >= STEPS_PER_SAMPLE;
    if (this.sampled) this.unsampled = 0;
    this.saveAt = Array.from({ length: this.games++ === 0 ? FIRST_SAVES : this.sampled ? 1 : 0 }, somewhere);
    this.ended = false;
    this.saves = new Map();
    this.clues = [];
  }

  beforeStep({ steps, engine }: Sitting): void {
    if (this.saveAt.includes(steps.length) && !this.saves.has(steps.length))
      this.saves.set(steps.length, engine.save());
    this.lastLength = steps.length;
    this.unsampled++;
    this.asked = this.sandbox.environment.asked;
  }

  afterStep({ type }: Tagged): void {
    if (this.sandbox.environment.asked > this.asked) this.clues.push(`outside ${type}`);
  }

  /** Whether to examine the game that has just ended, even if it reached nothing new. */
  wants(): boolean {
    return this.sampled || this.cluesOfGame().length > 0;
  }

  /** `sandbox` gives the game as it was played. */
  async examine(sandbox: Sandbox, sitting: Sitting, { seed, origin, number, whole }: Ended): Promise<Found[]> {
    const { steps, engine, replayer } = sitting;
    const { header } = replayer.watch;
    const clues = this.cluesOfGame();
    const played: Case = { seed, origin, commands: steps.map(({ command }) => command!) };
    const fleeting = (step: number, detail: string): Found[] => {
      const chain = steps[step - 1]
        ? errorChain(steps[step - 1]!, { call: 0 })
        : [{ kind: 'setup', name: header.game }];
      return [{ ...played, cause: 'fleeting', error: mismatchAt('repeat', step, chain, detail), probe: 'repeat' }];
    };

    try {
      if (whole) this.saves.set(steps.length, engine.save());
      const recording = { ...scriptOf(played), header, steps, saves: this.saves };
      const parted = sandbox.run(playUnchecked(sandbox, this.instance.game, recording, 1 + (number % (WORLDS - 1))));
      const difference = parted === undefined ? undefined : `difference ${played.commands[parted - 1]?.type}`;
      const tries = difference ? (this.followed.get(difference) ?? 0) : MOST_TRIES;
      if (tries >= MOST_TRIES && clues.every((clue) => this.followed.has(clue))) return [];

      const found = await experiment(sandbox, played);
      for (const clue of clues) this.followed.set(clue, 1);
      if (difference) this.followed.set(difference, found.length > 0 ? MOST_TRIES : tries + 1);
      if (found.length > 0 || parted === undefined) return found;
      return fleeting(parted, 'It did so only after other games had been played in the same process.');
    } catch (thrown) {
      if (!(thrown instanceof TimedOut)) throw thrown;
      return fleeting(steps.length, 'The second time, it did not finish.');
    }
  }

  async renew(): Promise<void> {
    if (!this.cluesOfGame().some((clue) => clue.startsWith('variable'))) return;
    this.instance = await this.sandbox.fresh();
    this.variables = new Variables(this.instance);
  }

  private cluesOfGame(): string[] {
    if (this.ended) return this.clues;
    this.ended = true;
    for (const name of this.variables.changed()) this.clues.push(`variable ${name}`);
    if (this.sandbox.environment.asked > this.askedAtFirst) this.clues.push('outside');
    return this.clues;
  }
}

async function experiment(sandbox: Sandbox, played: Case): Promise<Found[]> {
  const mismatches = await findMismatches('determinism', scriptOf(played), sandbox);
  mismatches.push(...(await findMismatches('resume', scriptOf(played), sandbox)));
  return mismatches.map((error) => ({ ...played, cause: error.cause, error, probe: error.probe }));
}
