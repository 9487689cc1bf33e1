import type { StepError } from '../trace/step.ts';
import type { Script } from '../sandbox/sandbox.ts';
import type { CodeMap } from '../stepping/code-map.ts';
import { codeCoverage, type LineRange } from './coverage.ts';
import { audit, unwired, type Audit, type Part } from './audit.ts';
import type { Declared } from './declared.ts';
import { keep, type Fault } from './fault.ts';
import { confirm, prove, type Finding, type ReproWorkers, type Repro } from './findings.ts';
import type { Explored, LaneJob } from './lane.ts';
import { planOf, type CheckOptions } from './plan.ts';
import { Tally } from './wiring.ts';

/** The processes that run the game. They take work as they come free, and no answer depends on which gave it. */
export interface CheckWorkers extends ReproWorkers {
  declared: Declared;
  codeMap: CodeMap;
  explore(job: LaneJob, played: (games: number) => void): Promise<Explored>;
}

export interface Report {
  game: string;
  seed: string;
  ok: boolean;
  /** The random games that were played, and their commands. A shard counts its own. */
  runs: number;
  commands: number;
  scenarios: number;
  faults: Finding[];
  unwired: Part[];
  wiring: Audit;
  /** The lines that no play reached. Files are named from the game module's folder. */
  unreached: LineRange[];
}

export interface Checked {
  report: Report;
  /** One for each of the report's faults. */
  repros: Repro[];
  /** The games that the wiring's examples are from. */
  games: Map<number, Script>;
}

export type Phase = 'Playing' | 'Playing on, for what is unreached' | 'Shrinking';

/** `scenarios` is what the game's own scenarios reach. */
export async function check(
  workers: CheckWorkers,
  options: CheckOptions,
  scenarios: Promise<Explored>,
  onProgress: (phase: Phase, fraction: number) => void,
): Promise<Checked> {
  const { declared } = workers;
  const plan = planOf(options);
  const tally = new Tally();
  const games = new Map<number, Script>();
  const faults = new Map<string, Fault>();
  const truths = new Map<string, StepError | undefined>();
  const counts = new Float64Array(workers.codeMap.sites.length);
  let runs = 0;
  let commands = 0;

  function add(explored: Explored): void {
    tally.merge(explored.wiring);
    explored.counts?.forEach((count, site) => (counts[site]! += count));
    for (const [number, script] of explored.games) games.set(number, script);
  }

  async function play(jobs: LaneJob[], played: (games: number) => void): Promise<void> {
    const lanes = await Promise.all(jobs.map((job) => workers.explore(job, played)));
    for (const patient of [false, true]) {
      const stalls = new Map<string, Fault>();
      for (const lane of lanes)
        for (const fault of lane.faults) if (fault.stall && !truths.has(fault.cause)) keep(stalls, fault);
      await Promise.all([...stalls].map(async ([cause, stall]) => truths.set(cause, await confirm(workers, stall))));
      if (patient) break;
      // Code that was only slow has cut these lanes short.
      await Promise.all(
        jobs.map(async (job, i) => {
          const slow = lanes[i]!.faults.some(({ stall, cause }) => stall && !truths.get(cause));
          if (slow) lanes[i] = await workers.explore({ ...job, patient: true }, () => {});
        }),
      );
      for (const [cause, truth] of truths) if (!truth) truths.delete(cause);
    }
    lanes.forEach((lane, i) => {
      add(lane);
      if (!plan.owns(jobs[i]!)) return;
      runs += lane.runs;
      commands += lane.wiring.steps;
      for (const fault of lane.faults) keep(faults, fault);
    });
  }

  function counter(phase: Phase, total: number): (more?: number) => void {
    let done = 0;
    onProgress(phase, 0);
    return (more = 1) => onProgress(phase, Math.min(1, (done += more) / total));
  }

  const runsOf = (jobs: LaneJob[]): number => jobs.reduce((sum, job) => sum + job.runs, 0);
  const [followed] = await Promise.all([scenarios, play(plan.own, counter('Playing', runsOf(plan.own)))]);
  add(followed);
  let played: ((games: number) => void) | undefined;
  for (const wave of plan.further) {
    if (unwired(audit(tally.wiring(), declared)).length === 0) break;
    await play(wave, (played ??= counter('Playing on, for what is unreached', runsOf(plan.further.flat()))));
  }

  const hurry = [...truths.values()].some(Boolean);
  const proved = counter('Shrinking', faults.size);
  const repros = distinct(
    await Promise.all(
      [...faults.values()].map((fault) =>
        prove(workers, fault, { truth: truths.get(fault.cause), hurry, schemaTypes: declared.schemas }).finally(proved),
      ),
    ),
  );
  const wiring = audit(tally.wiring(), declared);
  const gaps = unwired(wiring);
  const summary = { game: declared.name, seed: options.seed, ok: repros.length + gaps.length === 0, runs, commands };
  const findings = repros.map(({ finding }) => finding);
  return {
    report: {
      ...summary,
      scenarios: followed.runs,
      faults: findings,
      unwired: gaps,
      wiring,
      unreached: codeCoverage(workers.codeMap, counts).unreached,
    },
    repros,
    games,
  };
}

/** Stalls that looked different may have turned out the same. The shortest of each comes first. */
function distinct(repros: Repro[]): Repro[] {
  const key = ({ finding, cause }: Repro): string => `${finding.code} ${cause}`;
  const length = ({ finding }: Repro): number => finding.commands.length;
  // What would not show again is most likely the work of a fault that makes the game unrepeatable.
  const unrepeatable = repros.some(({ finding, verify }) => finding.reproduced && verify.includes('determinism'));
  const explained = ({ finding, verify }: Repro): boolean => unrepeatable && !finding.reproduced && verify.length > 0;
  const sorted = repros
    .filter((repro) => !explained(repro))
    .sort((a, b) => (key(a) === key(b) ? length(a) - length(b) : key(a) < key(b) ? -1 : 1));
  return sorted.filter((repro, i) => i === 0 || key(repro) !== key(sorted[i - 1]!));
}
