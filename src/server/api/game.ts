import type { GameLocations, ReadsPage, Scene } from '../../game-host/game-answers.ts';
import type { SourceLocation } from '../../values/user-error.ts';
import type { Path } from '../../values/path.ts';
import type { Tagged } from '../../values/tagged.ts';

export type { GameLocations, ReadsPage, Scene, SourceLocation };

/** The lines round a location, as they were when the game was loaded. */
export interface SourceExcerpt extends SourceLocation {
  firstLine: number;
  lines: string[];
}

/** A change to the past. The steps after it are recomputed on a new branch. */
export type Revision =
  | { kind: 'skip'; step: number }
  | { kind: 'command'; step: number; command: Tagged }
  /** `rolls` holds a result for each draw of the step, in order; `null` leaves a draw alone. */
  | { kind: 'rolls'; step: number; rolls: unknown[] }
  /** An edit step is put after `step`. At the end of a branch it is only added, and no branch is made. */
  | { kind: 'value'; step: number; path: Path; value: unknown };

/** Where the cursor should go after an action. */
export interface Landing {
  branch: number;
  step: number;
}
