import { setTimeout } from 'node:timers/promises';
import type { CheckResult, ScenarioRow, ServerApi } from '../server/api.ts';
import { stringify } from '../values/encode.ts';
import type { Context } from './context.ts';

type Options = Parameters<ServerApi['runCheck']>[0];

interface Checked {
  report: CheckResult;
  rows: ScenarioRow[];
}

const LONGEST_WAIT = 86_400;

/** The check that a call has left running. `key` tells what it is a check of. */
const running = new WeakMap<Context, { key: string; report: Promise<CheckResult> }>();

/**
 * Checks the open game, and then runs its scenarios. After `seconds` it gives nothing, and the next call goes on waiting,
 * unless the code or the options are different by then.
 */
export async function waitForCheck(context: Context, options: Options, seconds: number): Promise<Checked | undefined> {
  const { api, session, game, branch } = context;
  const { options: setup, from } = branch.history.header;
  const key = stringify([session.id, game.version, options, setup, from && branch.id]);
  let check = running.get(context);
  if (check?.key !== key) {
    if (check) api.cancel();
    await check?.report.catch(() => {});
    const started = (check = { key, report: api.runCheck(options) });
    running.set(context, started);
    started.report.catch(() => running.get(context) === started && running.delete(context));
  }
  const late = setTimeout(1000 * Math.min(seconds, LONGEST_WAIT), undefined, { ref: false });
  const report = await Promise.race([check.report, late]);
  if (!report) return undefined;
  running.delete(context);
  return { report, rows: await api.runScenarios() };
}
