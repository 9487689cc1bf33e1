import type { Failure } from '../../scenario/model.ts';
import type { BranchId, Outcome } from './workspace.ts';

/** One scenario file. It has `failures`, if only an empty list, once it has been run or found unreadable. */
export interface ScenarioRow {
  file: string;
  name: string;
  failures?: Failure[];
  /** It got far enough to leave a trace, so `open` on its file lands on the failing step. */
  openable?: boolean;
}

/** The scenarios of the open game: those that name it, in the nearest folder above it that has a `package.json`. */
export interface ScenarioApi {
  scenarios(): Promise<Outcome<ScenarioRow[]>>;
  /** By default, all of them. */
  runScenarios(files?: string[]): Promise<Outcome<ScenarioRow[]>>;
  /** Writes a branch's first `steps` steps to a new file in `tests` beside the game, and runs it. */
  saveScenario(branch: BranchId, steps: number, name: string): Promise<Outcome<ScenarioRow>>;
}
