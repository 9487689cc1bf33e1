import type { View } from '../core/view.ts';
import type { Read } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Problem, SourceLocation } from '../values/user-error.ts';

/** What a loaded game offers. */
export interface GameOutline {
  name: string;
  commands: CommandInfo[];
  derives: string[];
  hasMoves: boolean;
  hasView: boolean;
}

export interface CommandInfo {
  type: string;
  /** JSON Schema (draft 2020-12) of the payload, where the schema's library can give one. It may list `type` too. */
  schema?: Record<string, unknown>;
}

/** What only the game can say about one moment. `view` and `moves` fail apart. */
export interface Scene {
  /** At the cursor. */
  view?: View<Tagged>;
  viewProblem?: Problem;
  /** At the end of the cursor's step, which is where a command would be sent from. The first 500. */
  moves: Tagged[];
  moveCount: number;
  movesProblem?: Problem;
}

/** Where each of the game's functions is written. */
export interface GameLocations {
  rules: Map<string, SourceLocation>;
  /** By trigger type, then by name. */
  reactions: Map<string, Map<string, SourceLocation>>;
  apply: Map<string, SourceLocation>;
  invariants: Map<string, SourceLocation>;
  derives: Map<string, SourceLocation>;
}

/** One page of what a rule or reaction read. */
export interface ReadsPage {
  total: number;
  reads: Read[];
}
