import type { CodeMap } from '../stepping/code-map.ts';
import type { ReadExpression } from '../stepping/evaluate.ts';
import type { GameClient } from './game-client.ts';
import type { Reruns } from './reruns.ts';

/** A game on its stepping bundle, in a process of its own, so that nothing asked of it can harm or hold up play. */
export interface Stepper {
  client: GameClient;
  reruns: Reruns;
  map: CodeMap;
  /** The text of one of the map's files, as it was loaded. */
  textOf(file: string): string;
  /** Throws a `UserError` with the code `BAD_EXPRESSION`. */
  /** `variables` are the names in scope, which hide any constant of the bundler's. */
  readExpression(text: string, variables: readonly string[]): Promise<ReadExpression>;
}
