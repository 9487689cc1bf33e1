import type { Tagged } from '../values/tagged.ts';
import type { EffectLog } from './effect-log.ts';
import { within, type ChainLink } from './errors.ts';
import type { Failure } from './observer.ts';
import type { Decider, EffectWiring } from './wiring.ts';

/** A command that is running or waiting, with the one whose rule returned it. */
export interface Frame {
  command: Tagged;
  parent: Frame | undefined;
  parentCall: number;
}

/** An effect of the running dispatch, with its causes. */
export interface Applied {
  /** The copy that apply may keep. */
  own: Tagged;
  /** The copy that reactions and an observer read, where there are any. */
  effect: Tagged | undefined;
  wiring: EffectWiring;
  index: number;
  next: Applied | undefined;
  from: Decider;
  trigger: Applied | undefined;
  generation: number;
  frame: Frame;
}

// A runaway chain of follow-ups is told by its two ends.
const CHAIN_ENDS = 24;

/** How far one dispatch has got, and so what led to an error in it. */
export class Progress {
  readonly log: EffectLog;
  work = 0;
  calls = 0;
  /** The two ends of the list of its effects. */
  first: Applied | undefined;
  last: Applied | undefined;
  /** Follow-ups. A stack, not recursion: they may nest as deep as the work limit allows. */
  waiting: Frame[] | undefined;
  frame: Frame;
  calling: Decider | undefined;
  current: Applied | undefined;

  constructor(command: Tagged, log: EffectLog) {
    this.log = log;
    this.frame = { command, parent: undefined, parentCall: -1 };
  }

  /** The commands, rules, effects and reactions that led to `last`, or else to where the dispatch is now. */
  chain(last = this.current): ChainLink[] {
    const links: ChainLink[] = [];
    const add = ({ kind, name }: ChainLink): number => links.push({ kind, name });
    if (this.calling) add(this.calling);
    for (let link = last; link; link = link.trigger) {
      add({ kind: 'effect', name: link.wiring.type });
      add(link.from);
    }
    for (let frame: Frame | undefined = last?.frame ?? this.frame; frame; frame = frame.parent) {
      add({ kind: 'command', name: frame.command.type });
      if (frame.parent) add({ kind: 'rule', name: frame.parent.command.type });
    }
    links.splice(CHAIN_ENDS, links.length - 2 * CHAIN_ENDS);
    return links.reverse();
  }

  /** Places what was thrown: at the effect that is `blamed`, or else where the dispatch is now. */
  failure(thrown: unknown, blamed: number | undefined): Failure {
    let last = blamed === undefined ? this.current : this.first;
    while (last && last.index < (blamed ?? 0)) last = last.next;
    const error = within(this.chain(last), thrown);
    return this.calling ? { error, call: this.calls - 1 } : { error, effect: last?.index };
  }
}
