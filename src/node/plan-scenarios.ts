import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ScenarioError, type ScenarioFailure, type Place, type Placed, type Scenario } from '../scenario/model.ts';
import { checksSomething, readScenario, stemOf } from '../scenario/read.ts';
import type { WholeScenario } from '../scenario/run.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { UserError } from '../values/user-error.ts';
import type { Start } from '../sandbox/replay.ts';
import { whyNotSave } from './save-file.ts';
import { fileError } from './file-error.ts';
import { findScenarios, isSameFile, isWithin, searchFolderOf, shown } from './find-scenarios.ts';

const LARGEST_MB = 32;
const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** A scenario that is ready to run, or else the reason why it cannot. `game` and `golden` are absolute paths. */
export type ScenarioPlan = { file: string; name: string; game?: string } & (
  | { game: string; script: WholeScenario; golden: Placed<string> | undefined; failure?: undefined }
  | { failure: ScenarioFailure }
);

/** Reads scenarios and those that they extend, each file once. */
export class Planner {
  /** Every file that was asked for, as `shown` gives it. */
  readonly files = new Set<string>();
  /** The golden traces that these name, as absolute paths. */
  readonly goldens = new Set<string>();
  private readonly read = new Map<string, Scenario>();
  private readonly extended = new Set<string>();
  /** The files that have no check of their own. */
  private readonly idle = new Set<string>();

  /** Reads each file when its plan is asked for. One that only sets the scene for others among these is left out. */
  *plan(files: readonly string[]): Generator<ScenarioPlan, void> {
    const possibleBases: ScenarioPlan[] = [];
    for (const file of files) {
      const plan = this.planOne(file);
      if (this.idle.has(file)) possibleBases.push(plan);
      else yield plan;
    }
    yield* possibleBases.filter(({ file }) => !this.extended.has(file));
  }

  private planOne(file: string): ScenarioPlan {
    const known: { file: string; name: string; game?: string } = { file, name: stemOf(file) };
    try {
      const top = { file, line: 1 };
      const own = this.scenario(file, top);
      known.name = own.name;
      if (own.golden) this.goldens.add(pathOf(own.golden));
      const chain = this.runOrder(own);
      const named = chain.findLast(({ game }) => game)?.game;
      if (named) known.game = pathOf(named);
      if (!checksSomething(own)) {
        this.idle.add(file);
        const remedy = `Add an "expect" to a step${own.extends ? ' of its own' : ''}, or "verify" or "golden".`;
        throw new ScenarioError(`This scenario checks nothing. ${remedy}`, own.steps.at(-1)?.at ?? top);
      }
      if (!named) throw new ScenarioError('The scenario names no game. Add a line such as "game: ../game.ts".', top);
      const steps = chain.flatMap((scenario) => scenario.steps);
      if (steps.length === 0) throw new ScenarioError('This scenario has no "steps", so it checks nothing.', top);
      const start = this.startOf(chain, named.at);
      const golden = own.golden && { ...own.golden, value: pathOf(own.golden) };
      const verify = [...new Map(chain.flatMap((each) => each.verify).map((each) => [each.value, each])).values()];
      return { ...known, game: pathOf(named), script: { start, steps, verify, at: named.at }, golden };
    } catch (error) {
      if (!(error instanceof ScenarioError)) throw error;
      return { ...known, failure: error.failure };
    }
  }

  /** Each of `seed`, `options` and `from` is the last that the chain gives. A save replaces the two others. */
  private startOf(chain: Scenario[], gameAt: Place): Placed<Start> {
    const from = chain.findLast((each) => each.from)?.from;
    const later = from ? chain.slice(chain.findLastIndex((each) => each.from)) : chain;
    const seed = later.findLast((each) => each.seed)?.seed;
    const options = later.findLast((each) => each.options)?.options;
    if (!from) return { value: { seed: seed?.value ?? '0', options: options?.value }, at: options?.at ?? gameAt };
    const unused = seed ?? options;
    if (unused)
      throw new ScenarioError(`A save has its own seed, and "setup" does not run. Remove this, or "from".`, unused.at);
    const file = shown(pathOf(from));
    this.files.add(file);
    const save = textOf(file, from.at);
    const complaint = whyNotSave(save, file);
    if (complaint) throw new ScenarioError(complaint, from.at);
    return { value: { save }, at: from.at };
  }

  /** From the first to run to `own`. */
  private runOrder(own: Scenario): Scenario[] {
    const chain = [own];
    for (let link = own.extends; link; link = chain[0]!.extends) {
      const base = this.scenario(shown(pathOf(link)), link.at);
      this.extended.add(base.file);
      if (chain.some(({ file }) => realpathSync(file) === realpathSync(base.file))) {
        const cycle = [base, ...chain].map(({ file }) => file).reverse();
        throw new ScenarioError(`"extends" runs in a cycle: ${cycle.join(' → ')}.`, link.at);
      }
      chain.unshift(base);
    }
    return chain;
  }

  private scenario(file: string, askedAt: Place): Scenario {
    this.files.add(file);
    return getOrAdd(this.read, file, () => readScenario(textOf(file, askedAt), file));
  }
}

/** The scenarios in a game's project that name it. One that cannot be read names no game, so it counts if it lies beside this one. */
export async function scenariosOf(game: string, planner = new Planner()): Promise<ScenarioPlan[]> {
  const files = await findScenarios([searchFolderOf(game)]);
  return [...planner.plan(files)].filter((plan) =>
    plan.game ? isSameFile(plan.game, game) : isWithin(dirname(game), plan.file),
  );
}

function pathOf({ value, at }: Placed<string>): string {
  return resolve(dirname(at.file), value.replaceAll('\\', '/'));
}

function textOf(file: string, askedAt: Place): string {
  try {
    if (statSync(file).size > LARGEST_MB * 2 ** 20) throw new UserError(`${file} is over ${LARGEST_MB} MB. Split it.`);
    return UTF8.decode(readFileSync(file));
  } catch (error) {
    const undecoded = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    if (undecoded) throw new ScenarioError(`${file} is not UTF-8 text. Save it as UTF-8.`, askedAt);
    const refusal = fileError(error, 'read', file);
    throw refusal instanceof UserError ? new ScenarioError(refusal.message, askedAt) : refusal;
  }
}
