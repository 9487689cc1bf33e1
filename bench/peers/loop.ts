import type { Rng } from 'vera-kit';
import { validated } from '../../src/core/boundary.ts';
import { covers, reactionsTo } from '../../src/core/compile.ts';
import type { AnyTypes, Game } from '../../src/core/game.ts';
import type { Tagged } from '../../src/values/tagged.ts';

export type State = AnyTypes['state'];

/** How a contender turns writes into the next state. It is called once for each batch of effects. */
export type Write = (state: State, recipe: (draft: State) => void) => State;

interface Loop {
  run(state: State, command: Tagged): State;
  forgetDerived(): void;
  effects: number;
}

/** VERA's pipeline as someone would write it by hand: the game's schemas, but no copies, limits or rollback. Every peer runs this. */
export function createLoop(game: Game<AnyTypes>, rng: Rng, write?: Write): Loop {
  const cache = new Map<string, unknown>();
  const derives = Object.entries(game.derives ?? {});
  const types = Object.keys(game.apply);
  const reactions = new Map(types.map((type) => [type, reactionsTo(game, type).map(({ run }) => run)]));
  const stale = new Map(
    types.map((type) => [
      type,
      derives.filter(([, { on }]) => !on || on.some((each) => covers(each, type))).map(([name]) => name),
    ]),
  );
  const ctx = { state: {} as State, derived: {} };
  for (const [name, { run }] of derives) {
    const get = (): unknown => (cache.has(name) ? cache : cache.set(name, run(ctx.state))).get(name);
    Object.defineProperty(ctx.derived, name, { get });
  }

  function applyTo(state: State, effects: readonly Tagged[]): void {
    for (const effect of effects) {
      game.apply[effect.type]!(state, effect);
      if (cache.size > 0) for (const name of stale.get(effect.type)!) cache.delete(name);
    }
  }

  function apply(effects: readonly Tagged[]): void {
    loop.effects += effects.length;
    if (!write) applyTo(ctx.state, effects);
    else if (effects.length > 0) ctx.state = write(ctx.state, (draft) => applyTo(draft, effects));
  }

  function dispatch(command: Tagged): void {
    const schema = game.schemas?.[command.type];
    const output = game.rules[command.type]!(schema ? validated(command, schema) : command, ctx, rng);
    if (output.rejected !== undefined) return;
    let queue = output.effects;
    let followUps = output.commands;
    apply(queue);
    for (let i = 0; i < queue.length; i++) {
      for (const reaction of reactions.get(queue[i]!.type)!) {
        const answer = reaction(queue[i]!, ctx, rng) as Tagged[] | Partial<typeof output>;
        const more = Array.isArray(answer) ? answer : answer.effects;
        if (!Array.isArray(answer) && answer.commands) followUps = [...(followUps ?? []), ...answer.commands];
        if (!more?.length) continue;
        apply(more);
        queue = queue.concat(more);
      }
    }
    followUps?.forEach(dispatch);
  }

  const loop: Loop = {
    effects: 0,
    forgetDerived: () => cache.clear(),
    run(state, command) {
      ctx.state = state;
      dispatch(command);
      return ctx.state;
    },
  };
  return loop;
}
