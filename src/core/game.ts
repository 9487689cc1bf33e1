import type { Rng } from './rng.ts';
import type { View } from './view.ts';

/** The types that one game is made of. Name them once and pass them to `defineGame`, `Rule`, `Reaction` and the rest. */
export interface GameTypes {
  state: object;
  command: { type: string };
  effect: { type: string };
  presentation?: unknown;
  derived?: object;
  /** What `setup` is given. */
  options?: unknown;
  /** How a finished game came out. */
  outcome?: unknown;
}

type Atom = string | number | boolean | bigint | symbol | null | undefined;
type TypedArrayWrites = 'set' | 'fill' | 'sort' | 'reverse' | 'copyWithin';
// It can still be passed as a Date, to `new Date` above all, but no setter can be called on it.
type ReadonlyDate = { [K in keyof Date]: K extends `set${string}` ? (this: never) => never : Date[K] };

declare const WRITABLE: unique symbol;
// The optional key is never there. It lets `Writable` find the way back.
type ReadonlyTyped<T> = Readonly<Omit<T, TypedArrayWrites>> & { readonly [WRITABLE]?: T };

/** Matches an array that is not a tuple. Mapping over one is eager, and never ends for a type such as JSON. */
type List<T> = T extends readonly (infer Item)[] ? (Item[] extends T ? readonly unknown[] : never) : never;

/** Differs from `T` only for a class with private members. No other type can stand for such a class. */
type PublicPart<T> = { [K in keyof T]: T[K] };

/** `T` with every write, at any depth, refused by the compiler. A class with private members stays as it is. */
export type DeepReadonly<T> = unknown extends T
  ? T
  : T extends Atom | ((...args: never[]) => unknown)
    ? T
    : T extends ReadonlyMap<infer K, infer V>
      ? ReadonlyMap<DeepReadonly<K>, DeepReadonly<V>>
      : T extends ReadonlySet<infer V>
        ? ReadonlySet<DeepReadonly<V>>
        : T extends Date
          ? ReadonlyDate
          : T extends ArrayBufferView
            ? ReadonlyTyped<T>
            : T extends List<T>
              ? readonly DeepReadonly<T[number & keyof T]>[]
              : PublicPart<T> extends T
                ? { readonly [K in keyof T]: DeepReadonly<T[K]> }
                : T;

/** `T` with every write allowed again, as in a clone. */
export type Writable<T> = unknown extends T
  ? T
  : T extends Atom | ((...args: never[]) => unknown) | ArrayBufferView | ReadonlyDate
    ? T extends ReadonlyDate
      ? Date
      : typeof WRITABLE extends keyof T
        ? NonNullable<T[typeof WRITABLE]>
        : T
    : T extends ReadonlyMap<infer K, infer V>
      ? Map<Writable<K>, Writable<V>>
      : T extends ReadonlySet<infer V>
        ? Set<Writable<V>>
        : T extends List<T>
          ? Writable<T[number & keyof T]>[]
          : PublicPart<T> extends T
            ? { -readonly [K in keyof T]: Writable<T[K]> }
            : T;

export type PresentationOf<G extends GameTypes> = 'presentation' extends keyof G ? G['presentation'] : unknown;
export type OptionsOf<G extends GameTypes> = 'options' extends keyof G ? G['options'] : unknown;
export type OutcomeOf<G extends GameTypes> = 'outcome' extends keyof G ? G['outcome'] : unknown;
type DerivedOf<G extends GameTypes> = G extends { derived: infer D } ? D : Record<string, unknown>;

/** The members of a union that can have this `type`. */
type OfType<U extends { type: string }, T> = U extends unknown ? (T & U['type'] extends never ? never : U) : never;

type CommandType<G extends GameTypes> = G['command']['type'];
type EffectType<G extends GameTypes> = G['effect']['type'];

type DomainOf<T> = T extends `${infer Domain}.${string}` ? Domain : T;

/** An effect type, or `Domain.*` for every type of a domain. */
export type Trigger<G extends GameTypes> = EffectType<G> | `${DomainOf<EffectType<G>> & string}.*`;
type Covered<T> = T extends `${infer Domain}.*` ? Domain | `${Domain}.${string}` : T;

/** What rules and reactions may read. */
export interface QueryContext<G extends GameTypes = GameTypes> {
  readonly state: DeepReadonly<G['state']>;
  readonly derived: DeepReadonly<DerivedOf<G>>;
}

/** What should happen next. */
interface Consequences<G extends GameTypes> {
  effects: readonly DeepReadonly<G['effect']>[];
  presentation?: readonly DeepReadonly<PresentationOf<G>>[];
  /** Follow-up commands, run in order once the effects and their reactions are done. */
  commands?: readonly DeepReadonly<G['command']>[];
  rejected?: undefined;
}

/** A rule's verdict: what should happen, or why nothing can. */
export type RuleOutput<G extends GameTypes = GameTypes> =
  Consequences<G> | { rejected: string; presentation?: readonly DeepReadonly<PresentationOf<G>>[] };

/** A reaction's answer: a list of effects, or effects with cues and follow-ups. */
export type ReactionOutput<G extends GameTypes = GameTypes> = Consequences<G>['effects'] | Partial<Consequences<G>>;

/** Decides what a command does, and changes nothing. */
export type Rule<G extends GameTypes, T extends CommandType<G> = CommandType<G>> = (
  this: void,
  command: DeepReadonly<OfType<G['command'], T>>,
  ctx: QueryContext<G>,
  rng: Rng,
) => RuleOutput<G>;

/** Answers an applied effect, and changes nothing. Narrow `Output` to call one that always returns a list. */
export type Reaction<G extends GameTypes, T extends Trigger<G> = EffectType<G>, Output = ReactionOutput<G>> = (
  this: void,
  effect: DeepReadonly<OfType<G['effect'], Covered<T>>>,
  ctx: QueryContext<G>,
  rng: Rng,
) => Output;

/** Writes one effect into state, using nothing but the two. */
export type Apply<G extends GameTypes, T extends EffectType<G> = EffectType<G>> = (
  this: void,
  state: G['state'],
  effect: OfType<G['effect'], T>,
) => void;

/** A rule for each command type, or for those in `T`. */
export type Rules<G extends GameTypes, T extends CommandType<G> = CommandType<G>> = { [K in T]: Rule<G, K> };

/** An apply handler for each effect type, or for those of one domain: `ApplyHandlers<Dungeon, 'Combat'>`. */
export type ApplyHandlers<G extends GameTypes, Domain extends string = string> = {
  [K in Extract<EffectType<G>, Domain | `${Domain}.${string}`>]: Apply<G, K>;
};

/** Named reactions, under what triggers them. They run in the order written, a domain's after the exact type's. */
export type Reactions<G extends GameTypes> = { [K in Trigger<G>]?: Record<string, Reaction<G, K>> };

/** A value computed from state, when it is read after a change. */
export interface Derive<G extends GameTypes, Value> {
  run: (state: DeepReadonly<G['state']>) => DeepReadonly<Value> | Value;
  /** The only effects that can change the value. Without it, every effect counts. */
  on?: readonly Trigger<G>[];
}

/** A derive for each field of the game's `derived` type. */
export type Derives<G extends GameTypes> = { [K in keyof DerivedOf<G>]: Derive<G, DerivedOf<G>[K]> };

/** Named conditions that must hold after every dispatch. */
export type Invariants<G extends GameTypes> = Record<string, (state: DeepReadonly<G['state']>) => boolean>;

/** A validator from any library that follows Standard Schema, such as Zod, Valibot or ArkType. */
export interface CommandSchema {
  readonly '~standard': {
    readonly validate: (value: unknown) => SchemaResult | Promise<SchemaResult>;
  };
}

export interface SchemaResult {
  readonly value?: unknown;
  readonly issues?:
    | readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[]
    | undefined;
}

/** A game: one plain object, and the default export of a game module. */
export type Game<G extends GameTypes = GameTypes> = GameParts<G> & Promised<G>;

/** One parameter, which a caller may leave out if it may be `undefined`. */
type Parameter<T> = undefined extends T ? [options?: T] : [options: T];

interface GameParts<G extends GameTypes> {
  name: string;
  /** `options` is a copy of what the engine was given, or `undefined`. */
  setup: (rng: Rng, ...options: Parameter<OptionsOf<G>>) => G['state'];
  rules: Rules<G>;
  apply: ApplyHandlers<G>;
  /** Without it, the turn is the number of accepted dispatches. */
  turn?: (state: DeepReadonly<G['state']>) => number;
  /** How the game came out, or `undefined` or `null` while play goes on. It refuses no command. */
  outcome?: (state: DeepReadonly<G['state']>) => DeepReadonly<OutcomeOf<G>> | null | undefined;
  /** Of the state's shape, for saves. Default 1. */
  version?: number;
  /** Brings the state of a save of version `from` up to this version. Give `state` the type that it had then. */
  migrate?(state: unknown, from: number): G['state'];
  reactions?: Reactions<G>;
  derives?: Derives<G>;
  invariants?: Invariants<G>;
  /** Each checks a command's payload: the command without its `type`. */
  schemas?: { [K in CommandType<G>]?: CommandSchema };
  /** The commands worth offering now. */
  moves?: (ctx: QueryContext<G>) => readonly DeepReadonly<G['command']>[];
  /** Words for one of the `moves`, as the debugger and the command line list it. */
  label?: (command: DeepReadonly<G['command']>, ctx: QueryContext<G>) => string;
  view?: (ctx: QueryContext<G>) => View<DeepReadonly<G['command']>>;
  /** The classes whose instances may stand in state, commands and effects. */
  classes?: Record<string, { prototype: object }>;
  /** Set it if the game writes to objects that stand at several paths, as an actor does in a list and in a scheduler. */
  sharedObjects?: boolean;
  /** Generations of reactions (default 10), and effects plus follow-ups in one dispatch (default 100,000). */
  limits?: { depth?: number; work?: number };
  /** What `vera check` would report as unwired, but is so on purpose. */
  intended?: Intended<G>;
}

/** Parts of a game that `vera check` should pass. */
export interface Intended<G extends GameTypes = GameTypes> {
  /** Commands that play never sends. */
  unsent?: readonly CommandType<G>[];
  /** Commands that are always rejected. */
  rejected?: readonly CommandType<G>[];
  /** Effects that nothing emits. */
  unemitted?: readonly EffectType<G>[];
  /** Effects that change no state. */
  inert?: readonly EffectType<G>[];
  /** Reactions that return nothing: a name, or `'scholar under Card.Discard'` for one of its triggers. */
  silent?: readonly string[];
  /** Derives that nothing reads. */
  unread?: readonly (keyof DerivedOf<G>)[];
  /** Effects that may write NaN, or turn a number into `undefined`. `'setup'` and `'migrate'` may be listed too. */
  notANumber?: readonly (EffectType<G> | 'setup' | 'migrate')[];
  /** Commands that a player can send though `moves` does not offer them. A game that lists any is never `STUCK`. */
  unoffered?: readonly CommandType<G>[];
}

/** A game whose types are not known, as tools see it. */
export interface AnyTypes extends GameTypes {
  state: Record<string, unknown>;
  command: { type: string; [field: string]: unknown };
  effect: { type: string; [field: string]: unknown };
}

/** A game whose types name derived values has to derive them. */
type Promised<G extends GameTypes> = G extends { derived: infer D }
  ? keyof D extends never
    ? unknown
    : { derives: Derives<G> }
  : unknown;

/** Gives a game its types. It returns its argument unchanged. */
export function defineGame<G extends GameTypes>(game: Game<G>): Game<G> {
  return game;
}
