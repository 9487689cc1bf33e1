import type { Change } from '../values/change.ts';
import type { Tagged } from '../values/tagged.ts';
import type { EffectHandler, Handler } from './compile.ts';
import { within, type ChainLink } from './errors.ts';
import type { Failure } from './observer.ts';

/** Who returned an effect or a follow-up: a rule, or a reaction to `trigger`, while `frame` was running. */
interface Returned {
  from: Handler;
  trigger: Applied | undefined;
  frame: Frame;
}

/** A command that is running or waiting. */
export interface Frame {
  command: Tagged;
  /** On a follow-up. `call` counts rule and reaction calls from the start of the dispatch. */
  origin: (Returned & { call: number }) | undefined;
}

/** An effect of the running dispatch, with its causes. */
export interface Applied extends Returned {
  /** The copy that reactions, the trace and listeners read. */
  effect: Tagged;
  handler: EffectHandler;
  index: number;
  generation: number;
  changes: Change[] | undefined;
}

// A runaway chain of follow-ups is told by its two ends.
const CHAIN_ENDS = 24;

/** How far one dispatch has got, and so what led to an error in it. */
export class DispatchState {
  work = 0;
  calls = 0;
  readonly effects: Applied[] = [];
  /** Follow-ups. A stack, not recursion: they may nest as deep as the work limit allows. */
  waiting: Frame[] | undefined;
  frame: Frame;
  calling: Handler | undefined;
  current: Applied | undefined;

  constructor(command: Tagged) {
    this.frame = { command, origin: undefined };
  }

  /** The commands, rules, effects and reactions that led to `last`, or else to where the dispatch is now. */
  chain(last = this.current): ChainLink[] {
    const links: ChainLink[] = [];
    const add = ({ kind, name }: ChainLink): number => links.push({ kind, name });
    if (this.calling) add(this.calling);
    for (let frame: Frame | undefined = last?.frame ?? this.frame; frame; frame = frame.origin?.frame) {
      for (; last; last = last.trigger) {
        add({ kind: 'effect', name: last.handler.type });
        add(last.from);
      }
      add({ kind: 'command', name: frame.command.type });
      if (frame.origin) add(frame.origin.from);
      last = frame.origin?.trigger;
    }
    links.splice(CHAIN_ENDS, links.length - 2 * CHAIN_ENDS);
    return links.reverse();
  }

  /** Places what was thrown: at the effect that is `blamed`, or else where the dispatch is now. */
  failure(thrown: unknown, blamed: number | undefined): Failure {
    const last = blamed === undefined ? this.current : this.effects[blamed];
    const error = within(this.chain(last), thrown);
    return this.calling ? { error, call: this.calls - 1 } : { error, effect: last?.index };
  }
}
