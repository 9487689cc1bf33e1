import { existsSync } from 'node:fs';
import { hasFailed, runSuite, type ScenarioResult } from '../game-host/suite.ts';
import { Planner, type ScenarioPlan } from '../node/plan-scenarios.ts';
import { goldenMode, select, whyNone, type Selection } from '../node/select-scenarios.ts';
import { findScenarios } from '../node/find-scenarios.ts';
import { counted } from '../values/plural.ts';
import { fail, throwIfCancelled, UserError } from '../values/user-error.ts';
import type { Context } from './context.ts';

const MOST_NAMED = 3;

/** The scenarios that failed when they were last run, and the version of the game that was open then. */
const failed = new WeakMap<Context, { files: string[]; game: string; version: string }>();

/** Runs the scenarios in some files, folders or globs. A run that is `unasked` leaves a missing golden trace unwritten. */
export async function runScenarios(
  context: Context,
  paths: string[],
  { filter, unasked }: { filter?: string | undefined; unasked?: boolean },
): Promise<{ results: ScenarioResult[]; notes: string[] }> {
  const notes: string[] = [];
  const selection: Selection = { names: [], matching: 0, chosen: 0, plans: [] };
  const files = await findScenarios(paths, (note) => notes.push(note));
  const plans = [...select(new Planner().plan(files), { filter }, selection)];
  if (plans.length === 0) fail('BAD_INPUT', [whyNone(selection, paths, { filter }), ...notes].join('\n'));
  const goldens = goldenMode({});
  const jobs = unasked && goldens === 'create' ? plans.map(withoutMissingGolden) : plans;
  const results = await context.withProgress('Running scenarios', async ({ signal, report }) => {
    let done = 0;
    const onResult = (): void => report(++done / plans.length);
    const all = await runSuite(jobs.values(), { ...context.workspace.gameOptions, goldens, signal, onResult });
    throwIfCancelled(signal);
    return all;
  });
  return { results, notes };
}

function withoutMissingGolden(plan: ScenarioPlan): ScenarioPlan {
  return !plan.failure && plan.golden && !existsSync(plan.golden.value) ? { ...plan, golden: undefined } : plan;
}

export function noteFailed(context: Context, failing: { file: string }[]): void {
  const [game, files] = [context.workspace.session?.game, failing.map(({ file }) => file)];
  if (game && files.length > 0) failed.set(context, { files, game: game.host.path, version: game.version });
  else failed.delete(context);
}

/** Once the game has changed, runs the scenarios that failed again, and says in a line how that went. */
export async function rerunFailed(context: Context): Promise<string[]> {
  const [before, game] = [failed.get(context), context.workspace.session?.game];
  if (!before || !game || game.problem || game.host.path !== before.game || game.version === before.version) return [];
  failed.delete(context);
  try {
    const { results } = await runScenarios(context, before.files, { unasked: true });
    const failing = results.filter(hasFailed);
    noteFailed(context, failing);
    const files = failing.map(({ file }) => file);
    const rerun = `Ran the ${counted(results.length, 'scenario')} that had failed again`;
    const named = [...files.slice(0, MOST_NAMED), ...(files.length > MOST_NAMED ? ['…'] : [])].join(', ');
    return [files.length === 0 ? `${rerun}: none fails now.` : `${rerun}: ${files.length} still failing (${named}).`];
  } catch (error) {
    if (error instanceof UserError) return ['The scenarios that had failed could not be run again. Call "test".'];
    throw error;
  }
}
