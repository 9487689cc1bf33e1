import type { Rng } from 'vera-kit';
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

/** VERA's pipeline as someone would write it by hand: no copies, checks, limits or rollback. Every peer runs this. */
export function createLoop(game: Game<AnyTypes>, rng: Rng, write?: Write): Loop {
  const cache = new Map<string, unknown>();
  const derives = Object.entries(game.derives ?? {});
  const reactions = new Map(Object.entries(game.reactions ?? {}).map(([type, table]) => [type, Object.values(table!)]));
  const ctx = { state: {} as State, derived: {} };
  for (const [name, { run }] of derives) {
    const get = (): unknown => (cache.has(name) ? cache : cache.set(name, run(ctx.state))).get(name);
    Object.defineProperty(ctx.derived, name, { get });
  }

  function applyTo(state: State, effects: readonly Tagged[]): void {
    for (const effect of effects) {
      game.apply[effect.type]!(state, effect);
      for (const [name, { on }] of derives) if (!on || on.includes(effect.type)) cache.delete(name);
    }
  }

  function apply(effects: readonly Tagged[]): void {
    loop.effects += effects.length;
    if (!write) applyTo(ctx.state, effects);
    else if (effects.length > 0) ctx.state = write(ctx.state, (draft) => applyTo(draft, effects));
  }

  function dispatch(command: Tagged): void {
    const output = game.rules[command.type]!(command, ctx, rng);
    if (output.rejected !== undefined) return;
    let queue = output.effects;
    apply(queue);
    for (let i = 0; i < queue.length; i++) {
      const answers = reactions.get(queue[i]!.type);
      if (!answers) continue;
      for (const reaction of answers) {
        const more = reaction(queue[i]!, ctx, rng);
        if (more.length === 0) continue;
        apply(more);
        queue = queue.concat(more);
      }
    }
    output.commands?.forEach(dispatch);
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
