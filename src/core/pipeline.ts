import { clone, isFlat } from '../values/clone.ts';
import type { Tagged } from '../values/tagged.ts';
import { handlerOutput, taggedAt, validated } from './boundary.ts';
import { missingHandler, unknownCommand, type CompiledGame, type Handler } from './compile.ts';
import type { Applied, DispatchState, Frame } from './dispatch-state.ts';
import { VeraError } from './errors.ts';
import type { AnyTypes, Game, QueryContext } from './game.ts';
import type { Observer } from './observer.ts';
import type { RngController } from './rng.ts';
import type { Store } from './store/store.ts';

/** What a dispatch gives back. */
export interface DispatchResult<P = unknown> {
  presentation: P[];
  /** The rule's reason, where it turned the command down. */
  rejected?: string;
}

/** Runs one command with its reactions and follow-ups. Committing or undoing the writes is the caller's job. */
export class Pipeline {
  observer: Observer | undefined;
  readonly ctx: QueryContext;
  readonly #game: CompiledGame;
  readonly #store: Store;
  readonly #random: RngController;
  readonly #maxDepth: number;
  readonly #maxWork: number;

  constructor({ limits }: Game<AnyTypes>, compiled: CompiledGame, store: Store, random: RngController) {
    this.#game = compiled;
    this.#store = store;
    this.#random = random;
    this.ctx = Object.freeze({ state: store.state, derived: store.derived });
    this.#maxDepth = limits?.depth ?? 10;
    this.#maxWork = limits?.work ?? 100_000;
  }

  /** `kept` says that the effects will be read afterwards. */
  run(now: DispatchState, kept: boolean): DispatchResult {
    const { frame: first, effects } = now;
    const result: DispatchResult = { presentation: [] };
    for (let frame: Frame | undefined = first; frame; frame = now.waiting?.pop()) {
      const { command } = (now.frame = frame);
      const { rules } = this.#game;
      const rule = rules.get(command.type) ?? unknownCommand(command.type, rules, 'Cannot run');
      const input = rule.schema ? validated(command, rule.schema) : command;
      const waited = now.waiting?.length ?? 0;
      let next = effects.length;
      this.observer?.rule(command, frame.origin?.call ?? -1);
      this.#call(now, rule, input, undefined, result, kept);
      // The list grows while it is walked, which makes the walk breadth-first.
      for (; next < effects.length; next++) {
        const trigger = effects[next]!;
        for (const reaction of trigger.handler.reactions) {
          this.observer?.reaction(reaction.name, trigger.index);
          this.#call(now, reaction, trigger.effect, trigger, result, kept);
        }
      }
      now.calling = now.current = undefined;
      // The stack is taken from its end, and these must run in the order in which they were returned.
      if (now.waiting) for (const followUp of now.waiting.splice(waited).reverse()) now.waiting.push(followUp);
    }
    now.frame = first;
    return result;
  }

  /** Runs a rule or a reaction, copies all that it returned, and only then applies its effects. */
  #call(
    now: DispatchState,
    from: Handler,
    input: Tagged,
    trigger: Applied | undefined,
    result: DispatchResult,
    kept: boolean,
  ): void {
    const store = this.#store;
    const { frame } = now;
    const { position, rng } = this.#random;
    const call = now.calls++;
    now.calling = from;
    now.current = trigger;
    const output = from.run(store.readOnlyView(input, trigger ? 'effect' : 'command'), this.ctx, rng);
    const { effects, presentation, commands, rejected } = handlerOutput(output, from);

    const cues = presentation?.map((cue) => store.data.copy(cue, 'cue'));
    this.observer?.returned(rejected, cues);
    // A follow-up that is skipped shows nothing.
    if (cues && (rejected === undefined || !frame.origin)) for (const cue of cues) result.presentation.push(cue);
    if (rejected !== undefined) {
      this.#random.position = position;
      if (!frame.origin) result.rejected = rejected;
      return;
    }

    now.work += (effects?.length ?? 0) + (commands?.length ?? 0);
    if (now.work > this.#maxWork) {
      const detail = `One dispatch made over ${this.#maxWork} effects and follow-ups. Break the loop, or raise limits.work.`;
      throw new VeraError('WORK_LIMIT', detail);
    }
    const first = now.effects.length;
    const generation = trigger ? trigger.generation + 1 : 0;
    for (let i = 0; effects && i < effects.length; i++) {
      const effect = store.data.copy(taggedAt(effects, i, 'effect', from), 'effect');
      const handler = this.#game.effects.get(effect.type) ?? missingHandler(effect.type, from, this.#game);
      now.effects.push({ effect, handler, index: first + i, from, trigger, generation, frame, changes: undefined });
    }
    for (let i = 0; commands && i < commands.length; i++) {
      const command = store.data.copy(taggedAt(commands, i, 'command', from), 'command');
      (now.waiting ??= []).push({ command, origin: { from, trigger, frame, call } });
    }
    if (generation > this.#maxDepth && effects?.length) {
      const detail = `Reactions ran more than ${this.#maxDepth} generations deep. Break the loop, or raise limits.depth.`;
      throw new VeraError('CASCADE_LIMIT', detail);
    }

    for (let i = first; i < now.effects.length; i++) {
      const applied = (now.current = now.effects[i]!);
      const { effect, handler } = applied;
      now.calling = undefined;
      this.observer?.effect(effect);
      // The handler may write to its effect, so it gets one that nothing else will read.
      const own = !kept && handler.reactions.length === 0 ? effect : isFlat(effect) ? { ...effect } : clone(effect);
      applied.changes = store.apply(handler, own);
      this.observer?.written(applied.changes);
    }
  }
}
