import type { StepError } from '../trace/step.ts';
import type { Start, StepInput } from './replay.ts';
import { record, type Sandbox, type Question, type Script } from './sandbox.ts';
import { errorChain, mismatchAt, type ReplayMismatch, type Probe } from './mismatch.ts';
import { WORLDS } from './fake-environment.ts';
import { askThroughout } from './questions.ts';
import { playAgain, playResumed } from './play-again.ts';
import { playUnchecked } from './unchecked.ts';
import { Variables } from './variables.ts';

/** What a scenario's `verify` can ask for. */
export type Property = 'determinism' | 'resume' | 'numbers' | Question;

/** One mismatch to look for again. */
type Target = Pick<ReplayMismatch, 'probe' | 'cause'>;

// While a module's variables go on changing, a game is played again until this many steps or games have been.
const REPEATED_STEPS = 3000;
const MOST_REPEATS = 500;

/** The first thing that shows a game to lack the property, on these inputs. It throws what `setup` throws. */
export async function verify(
  property: Property,
  start: Start,
  inputs: readonly StepInput[],
  sandbox: Sandbox,
): Promise<(StepError & { step: number }) | undefined> {
  if (property !== 'determinism' && property !== 'resume')
    return sandbox.run(askThroughout(sandbox, await sandbox.fresh(), { start, inputs }, property));
  return (await findMismatches(property, { start, inputs }, sandbox))[0];
}

/** The first mismatch of each cause. Every experiment has a module of its own. `only` saves looking for others. */
export async function findMismatches(
  property: 'determinism' | 'resume',
  script: Script,
  sandbox: Sandbox,
  only?: Target,
): Promise<ReplayMismatch[]> {
  const found = await (property === 'resume' ? testResume(script, sandbox) : testDeterminism(script, sandbox, only));
  const firsts = new Map<string, ReplayMismatch>();
  for (const mismatch of found) if (!firsts.has(mismatch.cause)) firsts.set(mismatch.cause, mismatch);
  return [...firsts.values()];
}

async function testResume(script: Script, sandbox: Sandbox): Promise<ReplayMismatch[]> {
  const first = sandbox.run(record(sandbox, (await sandbox.fresh()).game, script, true));
  return sandbox.run(playResumed(sandbox, (await sandbox.fresh()).game, first));
}

async function testDeterminism(script: Script, sandbox: Sandbox, only: Target | undefined): Promise<ReplayMismatch[]> {
  const wanted = (probe: Probe): boolean => (only?.probe ?? probe) === probe;
  const { asked } = sandbox.environment;
  const instance = await sandbox.fresh();
  const variables = new Variables(instance);
  const first = sandbox.run(record(sandbox, instance.game, script));
  const written = variables.changed();
  const clue = written.length > 0 ? ` Of the module's variables, play changed ${written.join(', ')}.` : '';
  const found: ReplayMismatch[] = [];

  if (wanted('world') && sandbox.environment.asked > asked) {
    for (let world = 1; world < WORLDS; world++)
      found.push(...sandbox.run(playAgain(sandbox, (await sandbox.fresh(world)).game, first, 'world', world)));
  }
  if (wanted('repeat')) {
    const most = Math.min(MOST_REPEATS, Math.max(2, REPEATED_STEPS / (script.inputs.length + 1)));
    // One variable may tell at once and another only on the hundredth use, so a first mismatch does not end this.
    for (let repeats = 0; repeats < most && !found.some(({ cause }) => cause === only?.cause); repeats++) {
      const mismatches = sandbox.run(playAgain(sandbox, instance.game, first, 'repeat', 0));
      found.push(...mismatches.map((mismatch) => ({ ...mismatch, message: mismatch.message + clue })));
      if (repeats > 0 && variables.changed().length === 0) break;
    }
  }
  const step =
    wanted('unchecked') && found.length === 0
      ? sandbox.run(playUnchecked(sandbox, instance.game, first, 0))
      : undefined;
  if (step !== undefined) {
    const parted = first.steps[step - 1];
    const chain = parted ? errorChain(parted, { call: 0 }) : [{ kind: 'setup', name: first.header.game }];
    found.push(mismatchAt('unchecked', step, chain, 'The game as shipped is not the game as tested.'));
  }
  return found.sort((a, b) => a.step - b.step);
}
