import type { Instance, Sandbox } from '../sandbox/sandbox.ts';

/** The same sandbox, for a game without some of its invariants. */
export function ignoring(sandbox: Sandbox, names: readonly string[]): Sandbox {
  if (names.length === 0) return sandbox;
  return { ...sandbox, fresh: async (world) => without(await sandbox.fresh(world), names) };
}

export function without(instance: Instance, names: readonly string[]): Instance {
  if (names.length === 0) return instance;
  const kept = Object.entries(instance.game.invariants ?? {}).filter(([name]) => !names.includes(name));
  return { ...instance, game: { ...instance.game, invariants: Object.fromEntries(kept) } };
}
