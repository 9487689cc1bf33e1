import type { Fields } from '../values/kind.ts';
import type { Tagged } from '../values/tagged.ts';
import type { EffectLog } from './effect-log.ts';
import type { EffectWiring } from './wiring.ts';

/** Holds the state, and can undo all that was written since the last commit. */
export interface Store {
  /** What rules and outside code see. */
  readonly state: Fields;
  /** The same state with no guard round it. */
  readonly raw: Fields;
  readonly derived: Fields;
  /** A dispatch or an edit starts. Gives the log that its effects go into. */
  begin(): EffectLog;
  /** A command or an effect as a rule or reaction may see it. */
  lend(input: Tagged, label: 'command' | 'effect'): Tagged;
  /** `effect` is the handler's to keep. */
  apply(wiring: EffectWiring, effect: Tagged): void;
  edit(write: (state: Fields) => void): void;
  /** Makes the writes final, or throws and leaves them for `rollback`. Invariants apply to an `accepted` dispatch. */
  commit(accepted: boolean): void;
  /** Returns the index, among the effects since the last commit, of the one to blame for a failed commit. */
  rollback(): number | undefined;
}
