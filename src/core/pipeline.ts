import { presentationList, returnedList, ruleOutput, taggedAt, validated } from './boundary.ts';
import { VeraError } from './errors.ts';
import type { GameData } from './game-data.ts';
import type { AnyTypes, Game, QueryContext } from './game.ts';
import type { Observer } from './observer.ts';
import type { Applied, Frame, Progress } from './progress.ts';
import type { Dice } from './rng.ts';
import type { Store } from './store.ts';
import { openOutlet, unknownCommand, type Decider, type Wiring } from './wiring.ts';

/** What a dispatch gives back. */
export interface DispatchResult<P = unknown> {
  presentation: P[];
  /** The rule's reason, where it turned the command down. */
  rejected?: string;
}

/** Runs one command with its reactions and follow-ups. Committing or undoing the writes is the caller's job. */
export class Pipeline {
  observer: Observer | undefined;
  private readonly wiring: Wiring;
  private readonly store: Store;
  private readonly data: GameData;
  private readonly dice: Dice;
  private readonly ctx: QueryContext;
  private readonly maxDepth: number;
  private readonly maxWork: number;

  constructor(game: Game<AnyTypes>, wiring: Wiring, store: Store, data: GameData, dice: Dice) {
    this.wiring = wiring;
    this.store = store;
    this.data = data;
    this.dice = dice;
    this.ctx = Object.freeze({ state: store.state, derived: store.derived });
    this.maxDepth = game.limits?.depth ?? 10;
    this.maxWork = game.limits?.work ?? 100_000;
  }

  run(now: Progress): DispatchResult {
    const first = now.frame;
    const result: DispatchResult = { presentation: [] };
    for (let frame: Frame | undefined = first; frame; frame = now.waiting?.pop()) this.runRule(now, frame, result);
    now.frame = first;
    return result;
  }

  private runRule(now: Progress, frame: Frame, result: DispatchResult): void {
    const { command } = frame;
    const { type } = command;
    now.frame = frame;
    const rule = this.wiring.rules.get(type) ?? unknownCommand(type, this.wiring.rules, 'Cannot run');
    const input = rule.schema ? validated(command, rule.schema) : command;
    const call = now.calls++;
    const position = this.dice.position;
    now.calling = rule;
    this.observer?.rule(command, frame.parentCall);
    const output = ruleOutput(rule.run(this.store.lend(input, 'command'), this.ctx, this.dice.rng), rule);
    const { effects, presentation, commands, rejected } = output;

    const shown = presentation === undefined ? undefined : presentationList(presentation, rule, this.data);
    this.observer?.ruled(rejected, shown);
    // A follow-up that is skipped shows nothing.
    if (shown && (rejected === undefined || !frame.parent)) for (const cue of shown) result.presentation.push(cue);
    if (rejected !== undefined) {
      this.dice.position = position;
      if (!frame.parent) result.rejected = rejected;
    } else {
      const first = this.take(now, effects ?? [], rule, undefined);
      if (commands !== undefined) this.queue(now, commands, rule, call);
      this.applyFrom(now, first);
      // The list grows while it is walked, which makes the walk breadth-first.
      for (let link = first; link; link = link.next) if (link.wiring.reactions.length > 0) this.react(now, link);
    }
    now.calling = now.current = undefined;
  }

  private queue(now: Progress, returned: unknown, rule: Decider, parentCall: number): void {
    const list = returnedList(returned, rule);
    this.spend(now, list.length);
    for (let i = list.length; i-- > 0;) {
      const command = this.data.copyCommand(taggedAt(list, i, 'command', rule));
      (now.waiting ??= []).push({ command, parent: now.frame, parentCall });
    }
  }

  private react(now: Progress, trigger: Applied): void {
    const { reactions } = trigger.wiring;
    for (let i = 0; i < reactions.length; i++) {
      const reaction = reactions[i]!;
      now.calls++;
      now.calling = reaction;
      now.current = trigger;
      this.observer?.reaction(reaction.name, trigger.index);
      const returned = reaction.run(this.store.lend(trigger.effect!, 'effect'), this.ctx, this.dice.rng);
      const first = this.take(now, returned, reaction, trigger);
      if (first && trigger.generation >= this.maxDepth) {
        const detail = `Reactions ran more than ${this.maxDepth} generations deep. Break the loop, or raise limits.depth.`;
        throw new VeraError('CASCADE_LIMIT', detail);
      }
      this.applyFrom(now, first);
    }
  }

  /** Copies all that a call returned before any of it is applied. Gives the first. */
  private take(now: Progress, returned: unknown, from: Decider, trigger: Applied | undefined): Applied | undefined {
    const list = returnedList(returned, from);
    const { log, frame } = now;
    const generation = trigger ? trigger.generation + 1 : 0;
    let first: Applied | undefined;
    this.spend(now, list.length);
    for (let i = 0; i < list.length; i++) {
      const given = taggedAt(list, i, 'effect', from);
      const { type } = given;
      const outlet = from.outlets.get(type) ?? openOutlet(from, type, this.wiring);
      const { wiring } = outlet;
      const { last } = now;
      const index = last ? last.index + 1 : 0;
      const kept = log.add(given, outlet, trigger ? index - trigger.index : 0);
      const own = kept ? this.data.copy(kept, 'effect') : wiring.copy(given);
      const effect = kept ?? (this.observer || wiring.reactions.length > 0 ? wiring.copy(given) : undefined);
      const link = { own, effect, wiring, index, next: undefined, from, trigger, generation, frame };
      if (last) last.next = link;
      else now.first = link;
      now.last = link;
      first ??= link;
    }
    return first;
  }

  private applyFrom(now: Progress, first: Applied | undefined): void {
    for (let link = first; link; link = link.next) {
      now.calling = undefined;
      now.current = link;
      this.observer?.effect(link.effect!);
      this.store.apply(link.wiring, link.own);
      this.observer?.written();
    }
  }

  private spend(now: Progress, work: number): void {
    now.work += work;
    if (now.work <= this.maxWork) return;
    const detail = `One dispatch made over ${this.maxWork} effects and follow-ups. Break the loop, or raise limits.work.`;
    throw new VeraError('WORK_LIMIT', detail);
  }
}
