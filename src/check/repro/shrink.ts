import type { Header, Step } from '../../trace/step.ts';
import { formatValue } from '../../values/format.ts';
import type { Tagged } from '../../values/tagged.ts';
import type { Case } from '../fault.ts';

/** What came of playing a case. */
export interface Attempt {
  /** Present if it showed what is looked for, with the step that did so. */
  shown?: { step: number } | undefined;
  /** The indexes of the commands that were rejected. */
  rejected: number[];
  /** Whether another seed might play differently. */
  rolled: boolean;
  /** What it took beyond its commands, counted in commands. */
  cost?: number;
}

/** A game whose `setup` failed has no header. */
export function attemptOf(header: Header | undefined, steps: readonly Step[]): Attempt {
  const last = steps.at(-1);
  const drew = header && ((last ?? header).rng > 0 || !!last?.calls.some(({ rolls }) => rolls));
  return {
    rejected: steps.flatMap(({ rejected }, index) => (rejected === undefined ? [] : [index])),
    rolled: !header || (header.from !== 'save' && !!drew),
  };
}

// In commands played, so that where it runs out does not depend on the machine.
const BUDGET = 30_000;
const ATTEMPT_COST = 15;
const SHORT = 12;
const OTHER_SEEDS = 12;

/**
 * The smallest case to be found that still shows a fault. With any one command left out it no longer does, unless the
 * budget ran out first. `known` is what came of `first`. Only commands of `schemaTypes` have their numbers made
 * smaller, as others might become something that the game never offers.
 */
export async function shrink(
  first: Case,
  known: Attempt,
  test: (candidate: Case) => Promise<Attempt>,
  schemaTypes: readonly string[],
): Promise<Case> {
  let best = first;
  let latest = known;
  let budget = BUDGET;

  async function attempt(commands: Tagged[], seed = best.seed): Promise<boolean> {
    if ((budget -= commands.length + ATTEMPT_COST) < 0) return false;
    const result = await test({ ...first, seed, commands });
    budget -= result.cost ?? 0;
    if (!result.shown) return false;
    [best, latest] = [{ ...first, seed, commands }, result];
    await tidy();
    return true;
  }

  /** Drops what came after the fault, and what was rejected. */
  async function tidy(): Promise<void> {
    const reached = best.commands.slice(0, latest.shown!.step);
    const accepted = reached.filter((_, index) => !latest.rejected.includes(index));
    if (accepted.length < reached.length && (await attempt(accepted))) return;
    if (reached.length < best.commands.length) await attempt(reached);
  }

  const dropping = (drop: (command: Tagged, index: number) => boolean): Tagged[] =>
    best.commands.filter((command, index) => !drop(command, index));

  async function dropTypes(): Promise<void> {
    for (const type of new Set(best.commands.map((command) => command.type))) {
      const rest = dropping((command, index) => command.type === type && index < best.commands.length - 1);
      if (rest.length < best.commands.length - 1) await attempt(rest);
    }
  }

  async function dropRuns(): Promise<void> {
    for (let size = Math.ceil(best.commands.length / 2); size > 0; size = size > 4 ? Math.ceil(size / 2) : size - 1) {
      for (let at = 0; at < best.commands.length;) {
        if (!(await attempt(dropping((_, index) => index >= at && index < at + size)))) at += size > 4 ? size : 1;
      }
    }
  }

  /** Commands that undo each other can only go together, and one that only moves the generator on needs another seed. */
  async function dropHarder(): Promise<void> {
    const { length } = best.commands;
    for (let a = 0; a < length && length <= 2 * SHORT; a++)
      for (let b = a + 2; b < length; b++)
        if (await attempt(dropping((_, index) => index === a || index === b))) return;
    for (let seed = 0; seed < OTHER_SEEDS && latest.rolled; seed++) {
      const cuts = length <= SHORT ? best.commands.map((_, at) => dropping((_, index) => index === at)) : [];
      for (const commands of [...cuts, best.commands.slice(-1), best.commands.slice(length >> 1)])
        if (commands.length < length && (await attempt(commands, String(seed)))) return;
    }
  }

  /** One command can often do the work of several, as when it is the largest of the amounts. */
  async function replaceCommands(): Promise<void> {
    const { length } = best.commands;
    for (let a = 0; a < length && length <= SHORT; a++) {
      for (const other of stock.filter(({ type }) => type === best.commands[a]!.type).slice(0, SHORT)) {
        const changed = best.commands.map((command) => (command.type === other.type ? other : command));
        if (await attempt(changed.toSpliced(a, 1))) return;
      }
    }
  }

  async function simplifyNumbers(): Promise<void> {
    for (let at = 0; at < best.commands.length && best.commands.length <= SHORT; at++) {
      if (!schemaTypes.includes(best.commands[at]!.type)) continue;
      for (const [key, value] of Object.entries(best.commands[at]!)) {
        if (typeof value !== 'number' || value === 0) continue;
        const holds = async (simpler: number): Promise<boolean> => {
          const command = best.commands[at];
          return command?.[key] !== undefined && attempt(best.commands.with(at, { ...command, [key]: simpler }));
        };
        if ((await holds(0)) || Math.abs(value) <= 1 || (await holds(1)) || !Number.isSafeInteger(value)) continue;
        for (let [sound, faulty] = [0, value]; Math.abs(faulty - sound) > 1;) {
          const middle = Math.trunc((sound + faulty) / 2);
          if (await holds(middle)) faulty = middle;
          else sound = middle;
        }
      }
    }
  }

  const stock = [...new Map(first.commands.map((command) => [formatValue(command, 200), command])).values()];
  await tidy();
  await dropTypes();
  for (const simplify of [false, true]) {
    const before = best;
    if (simplify) await simplifyNumbers();
    for (let length = simplify && best === before ? 0 : Infinity; best.commands.length < length;) {
      length = best.commands.length;
      for (const pass of [dropRuns, dropHarder, replaceCommands]) if (best.commands.length === length) await pass();
    }
  }
  if (best.seed !== '0') await attempt(best.commands, '0');
  return best;
}
