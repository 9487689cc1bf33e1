import type { AnyTypes, Game } from '../core/game.ts';
import type { CallLines } from './answers.ts';
import type { CodeMap } from './code-map.ts';

type Getter = () => unknown;

/** Hears what the functions that are watched do. */
export interface FrameWatcher {
  /** The frame has come to its `site`, and is about to run it. */
  reached(frame: LiveFrame): void;
  /** `variables` index `CodeMap.variables`. */
  set?(frame: LiveFrame, variables: number[], values: unknown[]): void;
  changed?(frame: LiveFrame, variables: number[], values: unknown[]): void;
  /** An object was built that may be an effect. */
  made?(frame: LiveFrame, object: object, line: number): void;
  returned?(frame: LiveFrame, value: unknown): void;
  /** A pass of a `for…of` or `for…in` is over. Until the next site, it is the loop that reads, for its next item. */
  passEnded?(frame: LiveFrame): void;
  /** Told by each frame and each `try` that the error passes through. */
  threw?(frame: LiveFrame, error: unknown): void;
  /** The function has ended, or a generator has paused. */
  left?(frame: LiveFrame): void;
}

/** One run of a watched function. Its methods are the hooks that game-host/instrument writes calls of. */
export class LiveFrame {
  site = -1;
  /** The values of the site's `locals`. */
  locals: unknown[] = [];
  private readonly watcher: FrameWatcher;
  private readonly topLevel: () => Getter[];
  private readonly outer: () => Getter[];

  constructor(watcher: FrameWatcher, topLevel: () => Getter[], outer: () => Getter[]) {
    this.watcher = watcher;
    this.topLevel = topLevel;
    this.outer = outer;
  }

  at(site: number, locals: unknown[]): void {
    this.site = site;
    this.locals = locals;
    this.watcher.reached(this);
  }

  set(variables: number[], values: unknown[]): void {
    this.watcher.set?.(this, variables, values);
  }

  changed(variables: number[], values: unknown[]): void {
    this.watcher.changed?.(this, variables, values);
  }

  made(object: object, line: number): void {
    this.watcher.made?.(this, object, line);
  }

  returned(value: unknown): void {
    this.watcher.returned?.(this, value);
  }

  passEnded(): void {
    this.watcher.passEnded?.(this);
  }

  threw(error: unknown): void {
    this.watcher.threw?.(this, error);
  }

  leave(): void {
    this.watcher.left?.(this);
  }

  /** The value of a variable that can be named here. Throws for an outer one that has not been given a value yet. */
  read({ sites, functions, files }: CodeMap, variable: number): unknown {
    const { fn, locals } = sites[this.site]!;
    const { outer, file } = functions[fn]!;
    if (locals.includes(variable)) return this.locals[locals.indexOf(variable)];
    return (this.outer()[outer.indexOf(variable)] ?? this.topLevel()[files[file]!.variables.indexOf(variable)]!)();
  }
}

/** Who hears of the code that is running. */
export interface Listening {
  /** For each site, how often it has run. */
  counts: Float64Array;
  /** For each function, 1 if it tells `watcher`. */
  watched: Uint8Array;
  watcher: FrameWatcher | undefined;
}

/** Runs one call that the engine makes of the game's code. */
export type AroundCall = (kind: CallLines['kind'], name: string, run: () => unknown) => unknown;

/** What a stepping bundle calls. There is one in a process. */
export class Hooks implements Listening {
  counts: Float64Array;
  watched: Uint8Array;
  watcher: FrameWatcher | undefined;
  around: AroundCall | undefined;
  readonly map: CodeMap;
  /** Its counts are never read. */
  readonly nobody: Listening;
  readonly everyFunction: Uint8Array;

  constructor(map: CodeMap) {
    this.map = map;
    this.counts = new Float64Array(map.sites.length);
    this.watched = new Uint8Array(map.functions.length);
    this.nobody = { counts: this.counts, watched: this.watched, watcher: undefined };
    this.everyFunction = this.watched.map(() => 1);
  }

  enter(topLevel: () => Getter[], outer: () => Getter[]): LiveFrame {
    return new LiveFrame(this.watcher!, topLevel, outer);
  }

  /** Gives a function back the name that it has in the source. */
  rename(fn: object, name: string): void {
    Object.defineProperty(fn, 'name', { value: name });
  }

  listen({ counts, watched, watcher }: Listening): void {
    this.counts = counts;
    this.watched = watched;
    this.watcher = watcher;
  }

  during<T>(listening: Listening, run: () => T): T {
    const { counts, watched, watcher } = this;
    this.listen(listening);
    try {
      return run();
    } finally {
      this.listen({ counts, watched, watcher });
    }
  }

  /** The same game, with each rule, reaction, apply handler and derive going through `around`. */
  wrap(game: Game<AnyTypes>): Game<AnyTypes> {
    type Code = (...args: unknown[]) => unknown;
    const each = <T>(table: object | undefined, change: (value: T, name: string) => unknown): object =>
      Object.fromEntries(Object.entries(table ?? {}).map(([name, value]) => [name, change(value as T, name)]));
    const wrapped =
      (kind: CallLines['kind']) =>
      (code: Code, name: string): Code =>
      (...args) =>
        this.around ? this.around(kind, name, () => code(...args)) : code(...args);
    return {
      ...game,
      rules: each(game.rules, wrapped('rule')),
      apply: each(game.apply, wrapped('apply')),
      reactions: each<object>(game.reactions, (table) => each(table, wrapped('reaction'))),
      derives: each<{ run: Code }>(game.derives, (derive, name) => ({
        ...derive,
        run: wrapped('derive')(derive.run, name),
      })),
    } as Game<AnyTypes>;
  }
}
