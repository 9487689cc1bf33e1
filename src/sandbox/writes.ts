import type { AnyTypes, Game } from '../core/game.ts';
import type { Tagged } from '../values/tagged.ts';
import { record, type Instance, type Sandbox, type Script, type Work } from './sandbox.ts';
import { chainOf, type Mismatch } from './mismatch.ts';
import { Variables } from './variables.ts';

/** Finds the apply handlers that write to the module's variables `names`: the first for each variable. */
export function* findWrites(sandbox: Sandbox, instance: Instance, script: Script, names: string[]): Work<Mismatch[]> {
  const variables = new Variables(instance, names);
  /** Each variable's first writer, by its place among all the effects that were applied. */
  const writers = new Map<string, number>();
  let applied = 0;
  const apply = Object.entries(instance.game.apply).map(([type, handler]) => {
    const watched = (state: AnyTypes['state'], effect: Tagged): unknown => {
      const index = applied++;
      if (writers.size === names.length) return handler(state, effect);
      variables.changed();
      const result: unknown = handler(state, effect);
      for (const name of variables.changed()) if (!writers.has(name)) writers.set(name, index);
      return result;
    };
    return [type, watched];
  });
  const game: Game<AnyTypes> = { ...instance.game, apply: Object.fromEntries(apply) as Game<AnyTypes>['apply'] };
  const { steps } = yield* record(sandbox, game, script);
  const places = steps.flatMap(({ effects }, step) => effects.map((_, effect) => ({ step, effect })));

  return [...writers].flatMap(([name, index]): Mismatch[] => {
    const { step, effect } = places[index] ?? {};
    if (step === undefined || effect === undefined) return [];
    const { type } = steps[step]!.effects[effect]!.effect;
    const message =
      `The apply handler of ${type} wrote to ${name}, which belongs to the game's module and so outlives the game. ` +
      `Keep what changes in the state, and store clone(…) of a constant, never the constant itself.`;
    const chain = chainOf(steps[step]!, { effect });
    return [{ code: 'IMPURE_APPLY', message, chain, effect, probe: 'writes', cause: name, step: step + 1 }];
  });
}
