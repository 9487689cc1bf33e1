import type { Place } from '../scenario/model.ts';
import type { WholeScenario } from '../scenario/run.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { formatPath } from '../values/path.ts';
import type { SourceLocation } from '../values/user-error.ts';
import { describeMutant, keyOf, subjectOf, type Mutant, type MutatedFunction } from './mutant.ts';
import type { Survey } from './survey.ts';
import type { Unnoticed } from './play-mutant.ts';

/** A scenario that passes. */
export interface Passing {
  file: string;
  script: WholeScenario;
  hasGolden: boolean;
}

/** `undefined` where the mutant altered nothing. */
export type MutantResult = 'caught' | Unnoticed | undefined;

/** Runs one game's code. Scenarios are named by their files. */
export interface MutantWorkers {
  mutantsOfTables(): Promise<Mutant[]>;
  survey(files: string[]): Promise<Survey[]>;
  /** Plays the scenarios in order, until one fails. A mutant that takes its process down is caught. */
  tryMutant(mutant: Mutant, files: string[]): Promise<MutantResult>;
  placeMutants(mutants: Mutant[]): Promise<SourceLocation[]>;
  /** Does a job for each item, several at a time. */
  map<T, R>(items: readonly T[], job: (item: T) => Promise<R>): Promise<R[]>;
}

/** A way to break the game that no scenario notices. */
export interface MissedMutant extends Omit<MutatedFunction, 'triggers'>, SourceLocation {
  kind: Mutant['kind'];
  /** The type of the effect that was dropped, doubled or changed. */
  effect?: string;
  field?: string;
  /** The type of the follow-up that was dropped. */
  command?: string;
  /** The key of `reactions` under which it was silenced. */
  trigger?: string;
  /** What was done, in words. */
  change: string;
  /** What it got wrong, and so what a scenario could check, or else that none reaches it. */
  evidence: string;
  /** The line of a scenario after which it first got that wrong. */
  scenario?: Place;
}

export interface MutationReport {
  caught: number;
  /** In order of file and line. */
  missed: MissedMutant[];
  /** How many were left out, because they altered nothing. */
  harmless: number;
}

interface Planned {
  mutant: Mutant;
  reaching: Passing[];
}

const SURVEYED_TOGETHER = 32;
const NEVER = { rule: 'accept a command', reaction: 'answer', handler: 'change the state' };

/** Breaks a game in every way that its scenarios show to be possible, and finds which of those they notice. */
export async function mutate(
  workers: MutantWorkers,
  scenarios: readonly Passing[],
  onProgress: (fraction: number) => void,
): Promise<MutationReport> {
  const batches: string[][] = [];
  for (let i = 0; i < scenarios.length; i += SURVEYED_TOGETHER)
    batches.push(scenarios.slice(i, i + SURVEYED_TOGETHER).map(({ file }) => file));
  const surveys = (await workers.map(batches, workers.survey)).flat();
  const planned = plan(scenarios, surveys, await workers.mutantsOfTables());

  let done = 0;
  const results = await workers.map(planned, async ({ mutant, reaching }) => {
    const result = await resultFor(workers, mutant, reaching);
    onProgress(++done / planned.length);
    return result;
  });

  const survivors = planned.flatMap(({ mutant }, i): { mutant: Mutant; unnoticed?: Unnoticed }[] => {
    const result = results[i];
    return result === 'unreached' ? [{ mutant }] : typeof result === 'object' ? [{ mutant, unnoticed: result }] : [];
  });
  const places = await workers.placeMutants(survivors.map(({ mutant }) => mutant));
  return {
    caught: results.filter((result) => result === 'caught').length,
    missed: survivors
      .map(({ mutant, unnoticed }, i) => ({ ...describe(mutant, unnoticed), ...places[i]! }))
      .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1)),
    harmless: results.filter((result) => result === undefined).length,
  };
}

/** Every mutant, with the scenarios that reach it. */
function plan(scenarios: readonly Passing[], surveys: Survey[], ofTables: Mutant[]): Planned[] {
  const planned = new Map<string, Planned>();
  const entryFor = (mutant: Mutant): Planned => getOrAdd(planned, keyOf(mutant), () => ({ mutant, reaching: [] }));
  surveys.forEach(({ mutants }, i) => mutants.forEach((mutant) => entryFor(mutant).reaching.push(scenarios[i]!)));
  const accepting = new Set(surveys.flatMap(({ rules }) => rules));
  for (const mutant of ofTables) if (mutant.kind !== 'reject' || !accepting.has(mutant.name)) entryFor(mutant);
  const textsOf = textsSeen(surveys);
  return [...planned.values()].map(({ mutant, reaching }) => ({
    mutant: mutant.kind === 'change' ? { ...mutant, texts: textsOf(mutant.effect, mutant.field) } : mutant,
    reaching,
  }));
}

/** Two texts that a field had anywhere in the suite: in effects of its own type, or failing that, of any. */
function textsSeen(surveys: Survey[]): (effect: string, field: string[]) => string[] {
  const seen = new Map<string, Set<string>>();
  const setsOf = (effect: string, field: string[]): Set<string>[] =>
    [[effect, field], field].map((parts) => getOrAdd(seen, JSON.stringify(parts), () => new Set()));
  for (const mutant of surveys.flatMap(({ mutants }) => mutants))
    if (mutant.kind === 'change')
      for (const set of setsOf(mutant.effect, mutant.field)) for (const text of mutant.texts) set.add(text);
  return (effect, field) => [...new Set(setsOf(effect, field).flatMap((set) => [...set].sort()))].slice(0, 2);
}

async function resultFor(
  workers: MutantWorkers,
  mutant: Mutant,
  reaching: Passing[],
): Promise<MutantResult | 'unreached'> {
  if (reaching.length === 0) return 'unreached';
  // A scenario reaches a mutant only if that alters its trace, so one with a golden trace is sure to fail.
  if (reaching.some(({ hasGolden }) => hasGolden)) return 'caught';
  const name = subjectOf(mutant) ?? mutant.name;
  // A scenario that names the part is the likeliest to notice, and a short one is the quickest to.
  const ranked = reaching.map(({ file, script: { steps } }) => {
    const checks = steps.flatMap(({ expect }) => expect.effects?.value ?? []);
    const named = checks.some(({ effect, from }) => effect.type === name || from === name);
    return { file, named: Number(named), length: steps.length };
  });
  const files = ranked.sort((a, b) => b.named - a.named || a.length - b.length).map(({ file }) => file);
  return workers.tryMutant(mutant, files);
}

function describe(mutant: Mutant, unnoticed: Unnoticed | undefined): Omit<MissedMutant, keyof SourceLocation> {
  const { part, name, kind } = mutant;
  return {
    name,
    part,
    kind,
    ...('effect' in mutant && { effect: mutant.effect }),
    ...(kind === 'change' && { field: formatPath(mutant.field) }),
    ...(kind === 'drop-follow-up' && { command: mutant.command }),
    ...(kind === 'silence' && { trigger: mutant.triggers![0]! }),
    change: describeMutant(mutant),
    evidence: unnoticed?.difference ?? `no scenario gets it to ${NEVER[part]}`,
    ...(unnoticed && { scenario: { file: unnoticed.file, line: unnoticed.line } }),
  };
}
