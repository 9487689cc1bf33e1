import type { Step } from '../trace/step.ts';

/** A command stands for its rule too, as each has exactly one. */
export type PartKind = 'command' | 'effect' | 'reaction' | 'derive';

/** Where something happened: the number of a game, a step from 1, and an index in that step's effects. */
export interface Occurrence {
  game: number;
  step: number;
  effect?: number | undefined;
}

/** What was seen of one part of a game. */
export interface Usage {
  /** `kind name`. */
  id: string;
  kind: PartKind;
  name: string;
  /** How often it was sent, emitted, called or computed. */
  count: number;
  /** How often it was accepted, changed state, or returned an effect, a cue or a follow-up. */
  useful: number;
  /** How often a fault cut it short. */
  failed: number;
  /** The first useful occurrence, or else the first of all. */
  example?: Occurrence | undefined;
  /** The first reason that a command was rejected with. */
  reason?: string | undefined;
}

/** A rule or reaction returned an effect or a follow-up, or an effect was offered to a reaction. */
export interface Link {
  from: string;
  to: string;
  count: number;
  /** Less than `count` only into a reaction, which may return nothing. */
  useful: number;
}

/** What ran, how often, and what led to it. */
export interface Wiring {
  steps: number;
  parts: Usage[];
  links: Link[];
}

interface Counter extends Usage {
  out: Map<Counter, Link>;
}

/** Adds steps up into a `Wiring`. It runs no game code, so a loaded trace will do. */
export class Tally {
  private steps = 0;
  private lastExampleGame: number | undefined;
  private readonly kinds: Record<PartKind, Map<string, Counter>> = {
    command: new Map(),
    effect: new Map(),
    reaction: new Map(),
    derive: new Map(),
  };

  /** Counts the step numbered `step` of the game numbered `game`. */
  add({ command, calls, effects, rejected, error }: Step, game: number, step: number): void {
    this.steps++;
    // A command that its schema refused, or that took the process down, has no call.
    if (command && calls.length === 0) this.count(this.part('command', command.type), false, game, step).failed++;
    const parents = new Set(calls.map((call) => call.kind === 'rule' && call.parent));
    const callers: Counter[] = [];
    const emitted: Counter[] = [];
    for (let index = 0; index <= calls.length; index++) {
      const call = calls[index];
      const first = emitted.length;
      const caller = call && (callers[index] = this.part(call.kind === 'rule' ? 'command' : 'reaction', call.name));
      let own = false;
      for (let i = first; i < effects.length && (effects[i]!.call ?? index) <= index; i++) {
        const { effect, changes, call: source } = effects[i]!;
        const part = this.count(this.part('effect', effect.type), changes.length > 0, game, step, i);
        if (error?.effect === i) part.failed++;
        emitted.push(part);
        if (source === null) continue;
        own = true;
        this.link(caller!, part, true);
      }
      if (!call || !caller) break;
      const failed = error?.call === index;
      if (failed) caller.failed++;
      if (call.kind === 'reaction') {
        const answered = own || call.presentation !== undefined || parents.has(index);
        this.count(caller, answered, game, step, own ? first : (call.trigger ?? undefined));
        const trigger = emitted[call.trigger ?? -1];
        if (trigger) this.link(trigger, caller, answered || failed);
      } else {
        const reason = call.parent === undefined ? rejected : call.rejected;
        this.count(caller, reason === undefined && !failed, game, step, own ? first : undefined).reason ??= reason;
        if (call.parent !== undefined) this.link(callers[call.parent]!, caller, true);
      }
    }
  }

  /** A derive is computed only when it is read. */
  computed(name: string): void {
    const part = this.part('derive', name);
    part.count++;
    part.useful++;
  }

  /** Adds what another tally saw. */
  merge({ steps, parts, links }: Wiring): this {
    this.steps += steps;
    const byId = new Map<string, Counter>();
    for (const { id, kind, name, count, useful, failed, example, reason } of parts) {
      const part = this.part(kind, name);
      if (part.useful === 0 && (useful > 0 || !part.example)) part.example = example;
      part.count += count;
      part.useful += useful;
      part.failed += failed;
      part.reason ??= reason;
      byId.set(id, part);
    }
    for (const { from, to, count, useful } of links) {
      const link = this.between(byId.get(from)!, byId.get(to)!);
      link.count += count;
      link.useful += useful;
    }
    return this;
  }

  wasRead(derive: string): boolean {
    return this.kinds.derive.has(derive);
  }

  /** `game` must be the one that was counted last. */
  hasExampleIn(game: number): boolean {
    return this.lastExampleGame === game;
  }

  wiring(): Wiring {
    const counters = Object.values(this.kinds).flatMap((named) => [...named.values()]);
    return {
      steps: this.steps,
      parts: counters.map(({ out, ...usage }) => usage),
      links: counters.flatMap(({ out }) => [...out.values()].map((link) => ({ ...link }))),
    };
  }

  private part(kind: PartKind, name: string): Counter {
    let part = this.kinds[kind].get(name);
    if (!part) this.kinds[kind].set(name, (part = { ...unused(kind, name), out: new Map() }));
    return part;
  }

  private count(part: Counter, useful: boolean, game: number, step: number, effect?: number): Counter {
    if (part.count++ === 0 || (useful && part.useful === 0)) {
      part.example = { game, step, effect };
      this.lastExampleGame = game;
    }
    if (useful) part.useful++;
    return part;
  }

  private link(from: Counter, to: Counter, useful: boolean): void {
    const link = this.between(from, to);
    link.count++;
    if (useful) link.useful++;
  }

  private between(from: Counter, to: Counter): Link {
    let link = from.out.get(to);
    if (!link) from.out.set(to, (link = { from: from.id, to: to.id, count: 0, useful: 0 }));
    return link;
  }
}

export function unused(kind: PartKind, name: string): Usage {
  return { id: `${kind} ${name}`, kind, name, count: 0, useful: 0, failed: 0, example: undefined, reason: undefined };
}
