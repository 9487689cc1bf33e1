import { dirname } from 'node:path';
import type { Checked, Phase, Report } from '../check/check.ts';
import type { FindResult } from '../check/find/find.ts';
import type { CheckOptions } from '../check/plan.ts';
import type { Repro } from '../check/repro/repro.ts';
import type { Occurrence } from '../check/wiring.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { parseSeed } from '../values/seed.ts';
import type { Cursor } from '../queries/answers.ts';
import type { History } from '../history/history.ts';
import type { Operation } from '../session/activity.ts';
import { action } from '../session/api.ts';
import { append } from '../session/append.ts';
import type { Branch, BranchId, CodeVersion } from '../session/branch.ts';
import { prepareToPlay } from '../session/fork.ts';
import { playAfter, untilFailure } from '../session/play.ts';
import { selectBranch } from '../session/reload.ts';
import type { Session } from '../session/session.ts';
import { begin } from '../session/start.ts';
import { wiring } from '../session/wiring.ts';
import { decodeHeader } from '../trace/read.ts';
import { fail } from '../values/user-error.ts';
import { shownPath } from './picker.ts';
import type { Workspace } from './workspace.ts';

/** `version` is that of the game that was checked. */
export type CheckResult = Report & { version: CodeVersion };

export type FoundPlay = Omit<FindResult, 'trace'> & { cursor: Cursor };

/** Where each phase starts on the one progress bar, and how much of it that phase takes. */
const PHASES: Record<Phase, [number, number]> = {
  Playing: [0, 0.4],
  'Playing on, for what is unreached': [0.4, 0.4],
  Shrinking: [0.8, 0.2],
};

/** Each session's last check, with the branches made from it, so that a second click makes no second branch. */
const checks = new WeakMap<Session, Checked & { report: CheckResult; shown: Map<unknown, Branch> }>();

const progress = new WeakMap<Session, { running: number; finished: number }>();

/** How many of a session's checks are running and have finished. It tells a page when to ask for `lastCheck`. */
export function checkProgress(session: Session): { running: number; finished: number } {
  return getOrAdd(progress, session, () => ({ running: 0, finished: 0 }));
}

export function checkApi(workspace: Workspace) {
  const {
    opened,
    activity,
    gameOptions: { limits },
  } = workspace;
  const last = () => checks.get(opened()) ?? fail('BAD_INPUT', 'Run the check first.');
  const reproAt = (index: number): Repro =>
    last().repros[index] ?? fail('BAD_INPUT', 'That finding is of an earlier check.');

  /** Makes a game of the check's the current branch, playing it again if the code has changed since. */
  async function show(op: Operation, key: unknown, place: Omit<Occurrence, 'game'>, add: () => Promise<Branch>) {
    const [session, { shown }] = [opened(), last()];
    if (!session.branches.includes(shown.get(key)!)) shown.set(key, await add());
    await selectBranch(session, op, shown.get(key)!.id);
    return cursorIn(session.current.history, place);
  }

  return {
    /** Runs beside whatever else the user does, from the options or the save that the current branch began with. */
    async runCheck({ seed, runs, search }: Pick<CheckOptions, 'seed' | 'runs' | 'search'>): Promise<CheckResult> {
      const session = opened();
      const { client, version } = session.playing();
      const { bundle } = client;
      if (runs !== undefined && !(Number.isSafeInteger(runs) && runs > 0)) fail('BAD_INPUT', 'Play at least one game.');
      const { checkGame } = await import('../game-host/check-game.ts');
      const { history } = session.current;
      const { from, options } = history.header;
      const origin = from === 'save' ? { save: await client.queries.ask(history, { step: 0 }, 'save') } : { options };
      const work = ({ signal, report }: Operation): Promise<Checked> =>
        checkGame(bundle.entry, client, {
          ...{ seed: parseSeed(seed), origin, runs, search, signal, limits },
          onProgress: (phase, fraction) => report(PHASES[phase][0] + fraction * PHASES[phase][1]),
        });
      const counts = checkProgress(session);
      counts.running++;
      const checked = await activity.run('Checking', (op) => work(op).finally(() => counts.running--), session.closed);
      const report = { ...checked.report, version };
      checks.set(session, { ...checked, report, shown: new Map() });
      counts.finished++;
      workspace.publish();
      return report;
    },

    /**
     * Searches on from the step `after` of the current branch, by default the last, for a play that meets a breakpoint's
     * text. One that has commands becomes the current branch, and `cursor` is where it ends.
     */
    findPlay: action(
      opened,
      'Searching',
      async (session, op, condition: string, after?: number): Promise<FoundPlay> => {
        const { client, version } = session.playing();
        await session.current.loading;
        const step = after ?? session.current.history.stepCount;
        session.current.history.positionOf({ step });
        // The search has to start from the state that the running code gives.
        if (session.current.version !== version) await prepareToPlay(session, op, step, `from step ${step}`);
        const origin = { save: await client.queries.ask(session.current.history, { step }, 'save') };
        const { findInGame } = await import('../game-host/check-game.ts');
        const { signal, report: onProgress } = op;
        const { trace, ...result } = await findInGame(client, { condition, origin, limits, signal, onProgress });
        if (result.commands.length === 0) return { ...result, cursor: { step } };
        const end = await playAfter(session, op, step, untilFailure(result.commands), {
          name: `reaches ${condition}`,
          apart: true,
        });
        return { ...result, cursor: { step: end.step } };
      },
    ),

    lastCheck: (): CheckResult | undefined => checks.get(opened())?.report,

    openFinding: action(opened, 'Opening the finding', async (session, op, index: number) => {
      const { trace, finding } = reproAt(index);
      if (!trace) fail('BAD_INPUT', `The game does not start with seed ${finding.seed}, so there is no step to show.`);
      // The message of a fault at the start is on an empty first step.
      return show(op, finding, { ...finding, step: Math.max(1, finding.step) }, async () => {
        const history = session.store.create(decodeHeader(trace[0]!));
        for (const line of trace.slice(1)) history.append(line);
        session.store.flush(history);
        return session.add(`fault ${index + 1}`, history, {
          version: last().report.version,
          origin: { kind: 'check' },
        });
      });
    }),

    /** Writes a finding's scenario and trace beside the game, and gives the scenario's path. */
    async saveFinding(index: number) {
      const path = opened().game!.client.bundle.entry;
      const { writeRepros } = await import('../node/repro-files.ts');
      const [files] = await writeRepros([reproAt(index)], path, dirname(path), false);
      return shownPath(files!.scenario ?? files!.trace!);
    },

    /** Where a part of the wiring ran: in `branch`, or without one in the last check. */
    openPart: action(opened, 'Finding an occurrence', async (session, op, id: string, branch?: BranchId) => {
      const { parts } = branch === undefined ? last().report.wiring : await wiring(session, branch);
      const example = parts.find((part) => part.id === id)?.example ?? fail('BAD_INPUT', 'That part never ran.');
      if (branch !== undefined) return cursorIn(session.branch(branch).history, example);
      return show(op, `${example.game} ${example.step}`, example, async () => {
        const { start, inputs } = last().games.get(example.game)!;
        const { client } = session.playing();
        const history = await begin(session, client, start);
        await append(session, op, client, history, { count: example.step, inputAt: (index) => inputs[index]! });
        return session.add(id, history, { origin: { kind: 'check' } });
      });
    }),
  };
}

function cursorIn(history: History, place: Omit<Occurrence, 'game'>): Cursor {
  const step = Math.min(place.step, history.stepCount);
  const there = step > 0 && history.step(step).effects[place.effect ?? -1];
  return there ? { step, effect: history.firstEffect(step) + place.effect! } : { step };
}
