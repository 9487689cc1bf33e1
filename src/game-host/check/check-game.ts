import { check, type Checked, type Phase } from '../../check/check.ts';
import type { CheckOptions } from '../../check/plan.ts';
import type { Bundle } from '../bundle.ts';
import { fail } from '../../values/user-error.ts';
import { withCrew, type CrewOptions } from './crew.ts';
import { playScenarios } from './scenarios.ts';

interface CheckGameOptions extends CheckOptions, CrewOptions {
  /** A folder whose scenarios do not count, as they are the check's own. */
  ignore?: string;
  onProgress: (phase: Phase, fraction: number) => void;
}

const NOTHING_TO_PLAY = `The game has neither "moves" nor "schemas", so there is no way to tell what to send. Add either:
  moves: (ctx) => [{ type: 'EndTurn' }, …],      the commands worth offering now
  schemas: { Move: z.object({ dx: z.int() }) },  each command's payload, in any Standard Schema library`;

/** Checks a game. Throws a `UserError` where it cannot be loaded or played, or is cancelled. */
export function checkGame(
  module: string,
  bundling: Bundle | Promise<Bundle>,
  options: CheckGameOptions,
): Promise<Checked> {
  return withCrew(bundling, options, async (crew) => {
    if (!crew.declared.hasMoves && crew.declared.schemas.length === 0) fail('BAD_INPUT', NOTHING_TO_PLAY);
    return check(crew, options, playScenarios(module, options).then(crew.follow), options.onProgress);
  });
}
