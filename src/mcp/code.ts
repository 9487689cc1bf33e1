// The code that an agent would ask for next, as part of another answer. Each part is short, and "lines" has the rest.
import { callLines } from '../game-client/line-queries.ts';
import type { Stepper } from '../game-client/stepper.ts';
import { callText, stackText, wayText, type Sources } from '../report/code-text.ts';
import { askLines, linesText, sourcesOf } from '../report/lines.ts';
import { PLAIN } from '../text/step.ts';
import { UserError } from '../values/user-error.ts';
import type { Context } from './context.ts';
import { excerpt, type Lines } from './pages.ts';

const CODE_ROOM = 1200;

/** There is none to give without the game, or if it now runs the step differently. */
async function ifRunnable(
  { session }: Context,
  remedy: string,
  ask: (stepper: Stepper, sources: Sources) => Promise<Lines>,
): Promise<string[]> {
  try {
    const stepper = await session.playing().client.stepper();
    return await excerpt(await ask(stepper, sourcesOf(stepper)), CODE_ROOM, remedy);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** The variables where a step failed. */
export function failingCode(context: Context, step: number): Promise<string[]> {
  return ifRunnable(context, `"lines" has all of step ${step}.`, async (stepper, sources) => {
    const { stack = [] } = await askLines(stepper, context.branch.history, { step, failed: true });
    return stackText(stack, sources, PLAIN);
  });
}

/** The lines that were running when an effect was made. */
export function makingCode(context: Context, effect: number): Promise<string[]> {
  return ifRunnable(context, `"lines" has all of effect ${effect}.`, async (stepper, sources) =>
    wayText(await callLines(stepper, context.branch.history, { made: effect }, true), effect, sources),
  );
}

/** The apply handler of an effect, as it ran. */
export function applyingCode(context: Context, effect: number): Promise<string[]> {
  return ifRunnable(context, `"lines" has all of effect ${effect}.`, async (stepper, sources) =>
    callText(await callLines(stepper, context.branch.history, { effect }, true), sources, PLAIN),
  );
}

/** An effect's apply handler, and then the lines that made it. This was asked for, so a reason not to give it is told. */
export async function effectCode(context: Context, effect: number): Promise<string[]> {
  const stepper = await context.game.client.stepper();
  const [sources, { history }] = [sourcesOf(stepper), context.branch];
  return [
    ...callText(await callLines(stepper, history, { effect }, true), sources, PLAIN),
    ...wayText(await callLines(stepper, history, { made: effect }, true), effect, sources),
  ];
}

/** The runs of one rule or reaction in a step. */
export function namedCode(context: Context, step: number, name: string): Promise<string[]> {
  if (!context.branch.history.step(step).calls.some((call) => call.name === name))
    return Promise.resolve([`Step ${step} did not call ${name}.`]);
  return ifRunnable(context, `"lines" has all of ${name}.`, async (stepper, sources) =>
    linesText(await askLines(stepper, context.branch.history, { step, name }), sources, PLAIN),
  );
}
