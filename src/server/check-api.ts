import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Cursor } from '../queries/answers.ts';
import type { History } from '../history/history.ts';
import { fail } from '../values/user-error.ts';
import { parseSeed } from '../values/seed.ts';
import { audit, type Audit } from '../check/audit.ts';
import type { Checked, Phase } from '../check/check.ts';
import type { Declared } from '../check/declared.ts';
import type { Proof } from '../check/findings.ts';
import { Tally, type Occurrence } from '../check/wiring.ts';
import { decodeHeader } from '../trace/read.ts';
import type { BranchId, CheckApi } from './api.ts';
import type { Branch, Run } from './branch.ts';
import { attemptAsync } from './outcome.ts';
import { shownPath } from './picker.ts';
import { beginRun, extendRun } from './play.ts';
import { selectBranch } from './reload.ts';
import type { Session } from './session.ts';
import type { Task } from './tasks.ts';
import type { Workspace } from './workspace.ts';

interface LastCheck extends Checked {
  version: number;
  /** The branches that have been made from it, so that a second click makes no second branch. */
  opened: Map<unknown, Branch>;
}

const SLICE_MS = 10;
/** Where each phase starts on the one progress bar, and how much of it that phase takes. */
const PHASES: Record<Phase, [number, number]> = {
  Playing: [0, 0.4],
  'Playing on, for what is unreached': [0.4, 0.4],
  Shrinking: [0.8, 0.2],
};

const checks = new WeakMap<Session, LastCheck>();
const tallies = new WeakMap<History, { tally: Tally; counted: number }>();

export function checkApi(workspace: Workspace): CheckApi {
  const last = (): LastCheck => checks.get(workspace.opened()) ?? fail('BAD_INPUT', 'Run the check first.');
  const proofAt = (index: number): Proof =>
    last().proofs[index] ?? fail('BAD_INPUT', 'That finding is of an earlier check.');

  async function wiring(id: BranchId): Promise<Audit> {
    const session = workspace.opened();
    const { history } = session.branch(id);
    const seen = (await tallyOf(history)).wiring();
    // An imported trace has no changes to tell a working effect from an idle one.
    if (history.header.imported) for (const part of seen.parts) if (part.kind === 'effect') part.useful = part.count;
    const declared = await declaredOf(session);
    return audit(seen, declared && { ...declared, parts: { ...declared.parts, derive: [] } });
  }

  /** Makes a game of the check's the current branch, playing it again if the code has changed since. */
  async function show(
    session: Session,
    task: Task,
    key: unknown,
    name: string,
    make: () => Promise<Run>,
    version: number,
  ): Promise<History> {
    const { opened } = last();
    let branch = opened.get(key);
    if (!branch || !session.branches.includes(branch)) {
      opened.set(key, (branch = session.add(name, await make())));
      branch.version = version;
    }
    await selectBranch(session, task, branch);
    return branch.history;
  }

  return {
    wiring,
    runCheck: ({ seed, runs }) =>
      attemptAsync(async () => {
        const session = workspace.opened();
        const { bundle } = session.playing().stage.game;
        const { version } = session.game!;
        if (runs !== undefined && !(Number.isSafeInteger(runs) && runs > 0))
          fail('BAD_INPUT', 'Play at least one game.');
        const { checkGame } = await import('../game-host/check/check-game.ts');
        const work = ({ signal, report }: Task): Promise<Checked> =>
          checkGame(bundle.entry, bundle, {
            ...{ seed: parseSeed(seed), runs, signal, limits: workspace.limits },
            onProgress: (phase, fraction) => report(PHASES[phase][0] + fraction * PHASES[phase][1]),
          });
        const checked = await workspace.tasks.run('Checking', work, session.ended.signal);
        checks.set(session, { ...checked, version, opened: new Map() });
        return { ...checked.report, version };
      }),

    lastCheck() {
      const found = workspace.session && checks.get(workspace.session);
      return found && { ...found.report, version: found.version };
    },

    openFinding: (index) =>
      workspace.act('Opening the finding', async (session, task) => {
        const proof = proofAt(index);
        const { trace, finding } = proof;
        if (!trace)
          fail('BAD_INPUT', `The game does not start with seed ${finding.seed}, so there is no step to show.`);
        const make = async (): Promise<Run> => {
          const run = session.newRun(decodeHeader(trace[0]!));
          for (const line of trace.slice(1)) run.history.append(line);
          run.lines.flush();
          return run;
        };
        return cursorIn(await show(session, task, proof, `fault ${index + 1}`, make, last().version), finding);
      }),

    saveFinding: (index) =>
      attemptAsync(async () => {
        const { path } = workspace.opened().game!;
        const { writeProofs } = await import('../game-host/check/proof-files.ts');
        const [files] = await writeProofs([proofAt(index)], path, dirname(path), false);
        return shownPath(files!.scenario ?? files!.trace!);
      }),

    openPart: (id, branch) =>
      workspace.act('Finding an occurrence', async (session, task) => {
        const { parts } =
          branch === undefined ? last().report.wiring : (await tallyOf(session.branch(branch).history)).wiring();
        const example = parts.find((part) => part.id === id)?.example ?? fail('BAD_INPUT', 'That part never ran.');
        if (branch !== undefined) return cursorIn(session.branch(branch).history, example);
        const { start, inputs } = last().games.get(example.game)!;
        const { stage } = session.playing();
        const make = (): Promise<Run> =>
          stage.queue.run(async () => {
            const run = await beginRun(session, stage, start);
            await extendRun(stage, run, { count: example.step, inputAt: (index) => inputs[index]! }, task);
            return run;
          });
        return cursorIn(
          await show(session, task, `${example.game} ${example.step}`, id, make, session.game!.version),
          example,
        );
      }),
  };
}

/** Counts only the steps that have been added since the last time, and lets other calls in as it goes. */
async function tallyOf(history: History): Promise<Tally> {
  const kept = tallies.get(history) ?? { tally: new Tally(), counted: 0 };
  tallies.set(history, kept);
  for (let due = performance.now() + SLICE_MS; kept.counted < history.stepCount;) {
    kept.tally.add(history.step(kept.counted + 1), 0, ++kept.counted);
    if (performance.now() < due) continue;
    await setImmediate();
    due = performance.now() + SLICE_MS;
  }
  return kept.tally;
}

/** Nothing where there is no game, or its `intended` is at fault, which running the check will say. */
async function declaredOf({ game }: Session): Promise<Declared | undefined> {
  const stage = game?.running?.stage;
  return stage?.queue.run(async () => (await stage.worker()).call.declared()).catch(() => undefined);
}

function cursorIn(history: History, place: Omit<Occurrence, 'game'>): Cursor {
  const step = Math.min(place.step, history.stepCount);
  const there = step > 0 && history.step(step).effects[place.effect ?? -1];
  return there ? { step, effect: history.firstEffect(step) + place.effect! } : { step };
}
