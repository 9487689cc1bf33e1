import type { Tagged } from '../values/tagged.ts';
import { presentationList, ruleOutput, taggedList, validated } from './boundary.ts';
import { VeraError, within, type ChainLink } from './errors.ts';
import type { GameData } from './game-data.ts';
import type { AnyTypes, Game, QueryContext } from './game.ts';
import type { Failure, Observer } from './observer.ts';
import type { Dice } from './rng.ts';
import type { Store } from './store.ts';
import type { TraceEntry } from './trace.ts';
import { unknownCommand, unknownEffect, type Decider, type EffectWiring, type Wiring } from './wiring.ts';

/** What a dispatch gives back. */
export interface DispatchResult<P = unknown> {
  presentation: P[];
  /** The rule's reason, where it turned the command down. */
  rejected?: string;
}

/** A command that is running or waiting, with the one whose rule returned it. */
interface Frame {
  command: Tagged;
  parent: Frame | undefined;
  parentCall: number;
}

/** An effect of the running dispatch, with its causes. */
interface Applied {
  effect: Tagged;
  wiring: EffectWiring;
  index: number;
  from: Decider;
  trigger: Applied | undefined;
  generation: number;
  frame: Frame;
}

// A runaway chain of follow-ups is told by its two ends.
const CHAIN_ENDS = 24;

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

  private applied: Applied[] = [];
  private work = 0;
  private calls = 0;
  // Where the dispatch has got to, for an error's chain.
  private frame: Frame | undefined;
  private calling: Decider | undefined;
  private current: Applied | undefined;

  constructor(game: Game<AnyTypes>, wiring: Wiring, store: Store, data: GameData, dice: Dice) {
    this.wiring = wiring;
    this.store = store;
    this.data = data;
    this.dice = dice;
    this.ctx = Object.freeze({ state: store.state, derived: store.derived });
    this.maxDepth = game.limits?.depth ?? 10;
    this.maxWork = game.limits?.work ?? 100_000;
  }

  begin(command: Tagged): void {
    this.applied = [];
    this.work = this.calls = 0;
    this.frame = { command, parent: undefined, parentCall: -1 };
    this.calling = this.current = undefined;
  }

  run(): DispatchResult {
    const first = this.frame!;
    const result: DispatchResult = { presentation: [] };
    // A stack, not recursion: follow-ups may nest as deep as the work limit allows.
    const waiting: Frame[] = [];
    for (let frame: Frame | undefined = first; frame; frame = waiting.pop()) this.runRule(frame, result, waiting);
    this.frame = first;
    return result;
  }

  private runRule(frame: Frame, result: DispatchResult, waiting: Frame[]): void {
    const { command } = frame;
    this.frame = frame;
    const rule = this.wiring.rules.get(command.type) ?? unknownCommand(command.type, this.wiring.rules, 'Cannot run');
    const input = rule.schema ? validated(command, rule.schema) : command;
    const call = this.calls++;
    const position = this.dice.position;
    this.calling = rule;
    this.observer?.rule(command, frame.parentCall);
    const output = ruleOutput(rule.run(this.store.lend(input, 'command'), this.ctx, this.dice.rng), rule);

    const shown =
      output.presentation === undefined ? undefined : presentationList(output.presentation, rule, this.data);
    this.observer?.ruled(output.rejected, shown);
    if (output.rejected !== undefined) {
      this.dice.position = position;
      if (!frame.parent) result.rejected = output.rejected;
    }
    // A follow-up that is skipped shows nothing.
    if (shown && (output.rejected === undefined || !frame.parent))
      for (const cue of shown) result.presentation.push(cue);
    if (output.rejected === undefined) {
      const effects = taggedList(output.effects ?? [], 'effect', rule, this.data);
      if (output.commands !== undefined) {
        const commands = taggedList(output.commands, 'command', rule, this.data);
        this.spend(commands.length);
        for (let i = commands.length; i-- > 0;)
          waiting.push({ command: commands[i]!, parent: frame, parentCall: call });
      }
      const start = this.applied.length;
      this.applyAll(effects, rule, undefined);
      // The list grows while it is walked, which makes the walk breadth-first.
      for (let i = start; i < this.applied.length; i++) this.react(this.applied[i]!);
    }
    this.calling = this.current = undefined;
  }

  private react(trigger: Applied): void {
    const { reactions } = trigger.wiring;
    for (let i = 0; i < reactions.length; i++) {
      const reaction = reactions[i]!;
      this.calls++;
      this.calling = reaction;
      this.current = trigger;
      this.observer?.reaction(reaction.name, trigger.index);
      const returned = reaction.run(this.store.lend(trigger.effect, 'effect'), this.ctx, this.dice.rng);
      const effects = taggedList(returned, 'effect', reaction, this.data);
      if (effects.length > 0 && trigger.generation >= this.maxDepth) {
        const detail = `Reactions ran more than ${this.maxDepth} generations deep. Break the loop, or raise limits.depth.`;
        throw new VeraError('CASCADE_LIMIT', detail);
      }
      this.applyAll(effects, reaction, trigger);
    }
  }

  private applyAll(effects: Tagged[], from: Decider, trigger: Applied | undefined): void {
    this.spend(effects.length);
    const table = this.wiring.effects;
    const generation = trigger ? trigger.generation + 1 : 0;
    for (let i = 0; i < effects.length; i++) {
      const effect = effects[i]!;
      const wiring = table.get(effect.type);
      const applied = {
        effect,
        wiring: wiring!,
        index: this.applied.length,
        from,
        trigger,
        generation,
        frame: this.frame!,
      };
      this.applied.push(applied);
      this.calling = undefined;
      this.current = applied;
      this.observer?.effect(effect);
      this.store.apply(wiring ?? unknownEffect(effect.type, table, `The ${from.kind} ${from.name} returned`), effect);
      this.observer?.written();
    }
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work <= this.maxWork) return;
    const detail = `One dispatch made over ${this.maxWork} effects and follow-ups. Break the loop, or raise limits.work.`;
    throw new VeraError('WORK_LIMIT', detail);
  }

  /** Adds the finished dispatch to a trace's entries. */
  traceInto(entries: TraceEntry[], turn: number): void {
    const base = entries.length;
    for (const { effect, index, from, trigger } of this.applied) {
      const { name } = from;
      entries.push({
        id: base + index,
        turn,
        effect,
        parent: trigger ? base + trigger.index : null,
        source: trigger ? { kind: 'reaction', name, trigger: trigger.effect } : from.source,
      });
    }
  }

  /** The commands, rules, effects and reactions that led to `last`, or else to where the dispatch is now. */
  chain(last = this.current): ChainLink[] {
    const links: ChainLink[] = [];
    const add = ({ kind, name }: ChainLink): number => links.push({ kind, name });
    if (this.calling) add(this.calling);
    for (let link = last; link; link = link.trigger) {
      add({ kind: 'effect', name: link.effect.type });
      add(link.from);
    }
    for (let frame = last?.frame ?? this.frame; frame; frame = frame.parent) {
      add({ kind: 'command', name: frame.command.type });
      if (frame.parent) add({ kind: 'rule', name: frame.parent.command.type });
    }
    links.splice(CHAIN_ENDS, links.length - 2 * CHAIN_ENDS);
    return links.reverse();
  }

  /** Places what was thrown: at the effect that is `blamed`, or else where the dispatch is now. */
  failure(thrown: unknown, blamed: number | undefined): Failure {
    const last = blamed === undefined ? this.current : this.applied[blamed];
    const error = within(this.chain(last), thrown);
    return this.calling ? { error, call: this.calls - 1 } : { error, effect: last?.index };
  }
}
