import type { Instance, Lab } from '../sandbox/lab.ts';
import type { JsonSchema } from './from-json-schema.ts';

/** A lab, with what else a check needs from the host. */
export interface Rig extends Lab {
  /** Each command's schema, where it can be given as JSON Schema. */
  readonly forms: ReadonlyMap<string, JsonSchema | undefined>;
  /** Whether this is what `run` throws when the time is up. */
  isTimeout(thrown: unknown): thrown is Error;
}

/** Waiting out the whole time limit for each endless loop would take minutes, so that is done once for each cause. */
export const HURRIED_MS = 200;

/** The same rig, for a game without some of its invariants. */
export function ignoring(rig: Rig, names: readonly string[]): Rig {
  if (names.length === 0) return rig;
  return { ...rig, fresh: async (world) => without(await rig.fresh(world), names) };
}

export function without(instance: Instance, names: readonly string[]): Instance {
  if (names.length === 0) return instance;
  const kept = Object.entries(instance.game.invariants ?? {}).filter(([name]) => !names.includes(name));
  return { ...instance, game: { ...instance.game, invariants: Object.fromEntries(kept) } };
}
