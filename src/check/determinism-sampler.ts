import { WORLDS } from '../sandbox/fake-environment.ts';
import { errorChain, mismatchAt } from '../sandbox/mismatch.ts';
import { TimedOut, type FirstPlay, type Sandbox, type Work } from '../sandbox/sandbox.ts';
import { playUnchecked } from '../sandbox/unchecked.ts';
import { Variables } from '../sandbox/variables.ts';
import { findMismatches } from '../sandbox/verify.ts';
import { keep, scriptOf, type Case, type Fault } from './fault.ts';
import { caseOf, prefixesOf, type Play } from './play.ts';
import type { Player } from './player.ts';
import { sandboxFor } from './playthrough.ts';

// A save costs as much as hundreds of steps, so only a batch's first game has many.
const FIRST_SAVES = 8;
const MOST_TRIES = 3;

/**
 * Picks the games that are worth the experiments of `verify`, which cost many times as much as play. A game that it is
 * given is played once more, without checks and from a save. It goes on to the experiments if the two plays differ, or
 * if it has a clue of a new kind: a use of the clock or of chance, or a write to a variable of the module.
 */
export class DeterminismSampler {
  private readonly player: Player;
  private readonly askedAtFirst: number;
  /** How often each clue and difference has led to the experiments. */
  private readonly followed = new Map<string, number>();
  private variables: Variables;
  private written: string[] = [];
  private examined = 0;

  /** `askedAtFirst` is the environment's count from before the player's instance was made. */
  constructor(player: Player, askedAtFirst: number) {
    [this.player, this.askedAtFirst] = [player, askedAtFirst];
    this.variables = new Variables(player.instance);
  }

  /** Whether play has touched anything outside the state. */
  hasClues(): boolean {
    this.written.push(...this.variables.changed());
    return this.written.length > 0 || this.player.sandbox.environment.asked > this.askedAtFirst;
  }

  /** Gives the player a new instance of the module, if play has left its mark on the old one. */
  async renew(): Promise<void> {
    this.hasClues();
    if (this.written.splice(0).length === 0) return;
    this.player.restart(await this.player.sandbox.fresh());
    this.variables = new Variables(this.player.instance);
  }

  /** Adds any faults to the player's. It must have just played `play`, checked and from its start. */
  async examine(play: Play): Promise<void> {
    const { player } = this;
    const clues = this.hasClues() ? ['any', ...this.written.map((name) => `variable ${name}`)] : [];
    for (const { askedOutside, command } of prefixesOf(play)) if (askedOutside) clues.push(`outside ${command!.type}`);
    const first = player.run(this.recordingOf(play));
    if (!first || !player.stalls.survives()) return;
    for (const fault of await this.faultsIn(caseOf(play), first, clues)) keep(player.faults, fault);
  }

  private *recordingOf(play: Play): Work<FirstPlay | undefined> {
    const { player } = this;
    const prefixes = prefixesOf(play);
    const saved = prefixes.length > 0 ? (this.examined++ === 0 ? FIRST_SAVES : 1) : 0;
    const saves = new Map<number, string>();
    for (const at of [...Array.from({ length: saved }, () => player.rng.pick(prefixes)), play]) {
      if (!(yield* player.goTo(at, true))) return undefined;
      saves.set(at.length, player.current.engine.save());
    }
    const { header } = player.current.replayer.watch;
    return { ...scriptOf(caseOf(play)), header, steps: prefixes.map(({ step }) => step!), saves };
  }

  private async faultsIn(played: Case, first: FirstPlay, clues: string[]): Promise<Fault[]> {
    const sandbox = sandboxFor(this.player.sandbox, played);
    const { steps, header } = first;
    const unexplained = (step: number, detail: string): Fault[] => {
      const chain = steps[step - 1]
        ? errorChain(steps[step - 1]!, { call: 0 })
        : [{ kind: 'setup', name: header.game }];
      return [{ ...played, cause: 'fleeting', error: mismatchAt('repeat', step, chain, detail), probe: 'repeat' }];
    };
    try {
      const world = 1 + (this.examined % (WORLDS - 1));
      const parted = sandbox.run(playUnchecked(sandbox, this.player.instance.game, first, world));
      const difference = parted === undefined ? undefined : `difference ${played.commands[parted - 1]?.type}`;
      const tries = difference ? (this.followed.get(difference) ?? 0) : MOST_TRIES;
      if (tries >= MOST_TRIES && clues.every((clue) => this.followed.has(clue))) return [];

      const found = await experiment(sandbox, played);
      for (const clue of clues) this.followed.set(clue, 1);
      if (difference) this.followed.set(difference, found.length > 0 ? MOST_TRIES : tries + 1);
      if (found.length > 0 || parted === undefined) return found;
      return unexplained(parted, 'It did so only after other games had been played in the same process.');
    } catch (thrown) {
      if (!(thrown instanceof TimedOut)) throw thrown;
      return unexplained(steps.length, 'The second time, it did not finish.');
    }
  }
}

async function experiment(sandbox: Sandbox, played: Case): Promise<Fault[]> {
  const mismatches = await findMismatches('determinism', scriptOf(played), sandbox);
  mismatches.push(...(await findMismatches('resume', scriptOf(played), sandbox)));
  return mismatches.map((error) => ({ ...played, cause: error.cause, error, probe: error.probe }));
}
