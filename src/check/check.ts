import type { StepError } from '../trace/step.ts';
import type { Script } from '../sandbox/lab.ts';
import { audit, unwired, type Audit, type Part } from './audit.ts';
import type { Declared } from './declared.ts';
import { keep, type Fault } from './fault.ts';
import { confirm, prove, type Finding, type Court, type Proof } from './findings.ts';
import type { Explored, LaneJob } from './lane.ts';
import { planOf, type CheckOptions } from './plan.ts';
import { Tally } from './wiring.ts';

/** The processes that run the game. They take work as they come free, and no answer depends on which gave it. */
export interface Crew extends Court {
  declared: Declared;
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
}

export interface Checked {
  report: Report;
  /** One for each of the report's faults. */
  proofs: Proof[];
  /** The games that the wiring's examples are from. */
  games: Map<number, Script>;
}

export type Phase = 'Playing' | 'Playing on, for what is unreached' | 'Shrinking';

/** `scenarios` is what the game's own scenarios reach. */
export async function check(
  crew: Crew,
  options: CheckOptions,
  scenarios: Promise<Explored>,
  onProgress: (phase: Phase, fraction: number) => void,
): Promise<Checked> {
  const { declared } = crew;
  const plan = planOf(options);
  const tally = new Tally();
  const games = new Map<number, Script>();
  const faults = new Map<string, Fault>();
  const truths = new Map<string, StepError | undefined>();
  let runs = 0;
  let commands = 0;

  function add(explored: Explored): void {
    tally.merge(explored.wiring);
    for (const [number, script] of explored.games) games.set(number, script);
  }

  async function play(jobs: LaneJob[], played: (games: number) => void): Promise<void> {
    const lanes = await Promise.all(jobs.map((job) => crew.explore(job, played)));
    for (const patient of [false, true]) {
      const stalls = new Map<string, Fault>();
      for (const lane of lanes)
        for (const fault of lane.faults) if (fault.stall && !truths.has(fault.cause)) keep(stalls, fault);
      await Promise.all([...stalls].map(async ([cause, stall]) => truths.set(cause, await confirm(crew, stall))));
      if (patient) break;
      // Code that was only slow has cut these lanes short.
      await Promise.all(
        jobs.map(async (job, i) => {
          const slow = lanes[i]!.faults.some(({ stall, cause }) => stall && !truths.get(cause));
          if (slow) lanes[i] = await crew.explore({ ...job, patient: true }, () => {});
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
  const proofs = distinct(
    await Promise.all(
      [...faults.values()].map((fault) =>
        prove(crew, fault, { truth: truths.get(fault.cause), hurry, schemaTypes: declared.schemas }).finally(proved),
      ),
    ),
  );
  const wiring = audit(tally.wiring(), declared);
  const gaps = unwired(wiring);
  const summary = { game: declared.name, seed: options.seed, ok: proofs.length + gaps.length === 0, runs, commands };
  const findings = proofs.map(({ finding }) => finding);
  return { report: { ...summary, scenarios: followed.runs, faults: findings, unwired: gaps, wiring }, proofs, games };
}

/** Stalls that looked different may have turned out the same. The shortest of each comes first. */
function distinct(proofs: Proof[]): Proof[] {
  const key = ({ finding, cause }: Proof): string => `${finding.code} ${cause}`;
  const length = ({ finding }: Proof): number => finding.commands.length;
  // What would not show again is most likely the work of a fault that makes the game unrepeatable.
  const unrepeatable = proofs.some(({ finding, verify }) => finding.reproduced && verify.includes('determinism'));
  const explained = ({ finding, verify }: Proof): boolean => unrepeatable && !finding.reproduced && verify.length > 0;
  const sorted = proofs
    .filter((proof) => !explained(proof))
    .sort((a, b) => (key(a) === key(b) ? length(a) - length(b) : key(a) < key(b) ? -1 : 1));
  return sorted.filter((proof, i) => i === 0 || key(proof) !== key(sorted[i - 1]!));
}
