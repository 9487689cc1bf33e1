// `vera check`, as the parent process runs it. The play is divided into batches (plan.ts), which the game's processes
// take in any order (batch.ts). A batch is either whole random games on a checked engine (random-games.ts), or a search
// that goes back by the engine's marks to wherever play reached something new (search/). Each fault is then shrunk and
// recorded (repro/), and what ran is compared with what the game declares (audit.ts, coverage.ts).
import type { Script } from '../sandbox/sandbox.ts';
import type { CodeMap } from '../stepping/code-map.ts';
import { UserError } from '../values/user-error.ts';
import { audit, unwired, type Audit, type Part } from './audit.ts';
import type { Batch, BatchResult } from './batch.ts';
import { codeCoverage, type LineRange } from './coverage.ts';
import type { Declared } from './declared.ts';
import { keep, type Fault } from './fault.ts';
import { OutcomeTally, type OutcomeCount } from './outcomes.ts';
import { planOf, type CheckOptions } from './plan.ts';
import { findRepro, type Finding, type Repro, type ReproWorkers } from './repro/repro.ts';
import { Tally } from './wiring.ts';
import { outOfTime } from './work.ts';

/** The processes that run the game. They take work as they come free, and no answer depends on which gave it. */
export interface CheckWorkers extends ReproWorkers {
  declared: Declared;
  codeMap: CodeMap;
  playBatch(batch: Batch, progress: (fraction: number, causes: string[]) => void): Promise<BatchResult>;
}

export interface Report {
  game: string;
  seed: string;
  ok: boolean;
  /** The random games that were played, and their commands. A shard counts its own. */
  runs: number;
  commands: number;
  /** The commands that the search tried. */
  searched: number;
  scenarios: number;
  faults: Finding[];
  unwired: Part[];
  wiring: Audit;
  /** The lines that no play reached. Files are named from the game module's folder. */
  unreached: LineRange[];
  /** None for a game that has no `outcome`. */
  outcomes: OutcomeCount[];
  /** Each way in which the speed of the machine cut the check short, in words. With none, every machine reports the same. */
  cutShort: string[];
}

export interface Checked {
  report: Report;
  /** One for each of the report's faults. */
  repros: Repro[];
  /** The games that the wiring's examples are from. */
  games: Map<number, Script>;
}

export type Phase = 'Playing' | 'Playing on, for what is unreached' | 'Shrinking';

export interface CheckListener {
  onProgress(phase: Phase, fraction: number): void;
  /** Hears the cause of each fault soon after play first meets it, before it is confirmed or shrunk. */
  onFault?(cause: string): void;
}

// On the progress bar, a search stands for this many batches of random games.
const SEARCH_WEIGHT = 8;

/** `scenarios` is what the game's own scenarios reach. */
export async function check(
  workers: CheckWorkers,
  options: CheckOptions,
  scenarios: Promise<BatchResult>,
  { onProgress, onFault }: CheckListener,
): Promise<Checked> {
  const { declared, codeMap } = workers;
  const plan = planOf(options);
  const [tally, outcomes] = [new Tally(), new OutcomeTally()];
  const counts = new Float64Array(codeMap.sites.length);
  const games = new Map<number, Script>();
  const faults = new Map<string, Fault>();
  const seen = new Set<string>();
  const stalling: string[] = [];
  const cutShort: string[] = [];
  const played = { runs: 0, commands: 0, searched: 0 };

  function addReached(result: BatchResult): void {
    tally.merge(result.wiring);
    result.counts.forEach((count, site) => (counts[site]! += count));
    for (const [number, script] of result.games) games.set(number, script);
  }

  async function play(phase: Phase, waves: Batch[][], isNeeded = (): boolean => true): Promise<void> {
    const weightOf = (batch: Batch): number => ('runs' in batch ? 1 : SEARCH_WEIGHT);
    const total = waves.flat().reduce((sum, batch) => sum + weightOf(batch), 0);
    let done = 0;
    const playOne = (batch: Batch, last = 0): Promise<BatchResult> =>
      workers.playBatch({ ...batch, stalling: [...stalling] }, (fraction, causes) => {
        for (const cause of causes) if (!seen.has(cause) && seen.add(cause)) onFault?.(cause);
        done += Math.max(0, fraction - last) * weightOf(batch);
        last = Math.max(last, fraction);
        onProgress(phase, Math.min(1, done / total));
      });
    for (const wave of waves) {
      if (!isNeeded()) return;
      onProgress(phase, done / (total || 1));
      for (const [i, result] of (await Promise.all(wave.map((batch) => playOne(batch)))).entries()) {
        addReached(result);
        if (result.stoppedAt !== undefined) cutShort.push(outOfTime(result.stoppedAt));
        if (!plan.owns(wave[i]!)) continue;
        played.runs += result.runs;
        played['runs' in wave[i]! ? 'commands' : 'searched'] += result.wiring.steps;
        for (const count of result.outcomes) outcomes.add(count);
        for (const fault of result.faults) keep(faults, fault);
        stalling.push(...result.faults.flatMap(({ stalled }) => stalled ?? []));
      }
    }
  }

  const [followed] = await Promise.all([scenarios, play('Playing', plan.own)]);
  // Options that the game refuses are a mistake in what the check was given, and no fault of the game's.
  for (const { error } of faults.values()) if (error.code === 'INVALID_OPTIONS') throw new UserError(error);
  addReached(followed);
  await play(
    'Playing on, for what is unreached',
    plan.further,
    () => unwired(audit(tally.wiring(), declared)).length > 0,
  );

  let shrunk = 0;
  onProgress('Shrinking', 0);
  const finding = [...faults.values()].map((fault) =>
    findRepro(workers, fault, stalling, declared.schemas).finally(() =>
      onProgress('Shrinking', ++shrunk / faults.size),
    ),
  );
  const found = await Promise.all(finding);
  const repros = distinct(found.filter((repro) => repro !== undefined));
  for (const [i, { stalled }] of [...faults.values()].entries())
    if (!found[i])
      cutShort.push(
        `Play left out some of ${stalled}, which ran out of time once but not when played alone. Raise --timeout.`,
      );
  const wiring = audit(tally.wiring(), declared);
  const gaps = unwired(wiring);
  const report: Report = {
    ...{ game: declared.name, seed: options.seed, ok: repros.length + gaps.length === 0, ...played },
    ...{ scenarios: followed.runs, faults: repros.map(({ finding }) => finding), unwired: gaps, wiring },
    ...{ unreached: codeCoverage(codeMap, counts, declared).unreached, outcomes: outcomes.list(), cutShort },
  };
  return { report, repros, games };
}

/** Stalls that looked different may have turned out the same. The shortest of each is kept. */
function distinct(repros: Repro[]): Repro[] {
  const key = ({ finding, cause }: Repro): string => `${finding.code} ${cause}`;
  const length = ({ finding }: Repro): number => finding.commands.length;
  // What would not show again is most likely the work of a fault that makes the game unrepeatable.
  const unrepeatable = repros.some(
    ({ finding, verify }) => finding.reproduced && (verify.includes('determinism') || verify.includes('resume')),
  );
  const sorted = repros
    .filter(({ finding }) => finding.reproduced || !unrepeatable)
    .sort((a, b) => (key(a) === key(b) ? length(a) - length(b) : key(a) < key(b) ? -1 : 1));
  return sorted.filter((repro, i) => i === 0 || key(repro) !== key(sorted[i - 1]!));
}
