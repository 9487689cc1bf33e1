export { createEngine, type DispatchOptions, type Engine, type EngineOptions, type ForkOptions } from './engine.ts';
export { VeraError, type ChainLink, type ErrorCode } from './errors.ts';
export { clone } from './game-data.ts';
export {
  defineGame,
  type Apply,
  type ApplyHandlers,
  type CommandSchema,
  type DeepReadonly,
  type Derive,
  type Derives,
  type Game,
  type GameTypes,
  type Intended,
  type Invariants,
  type QueryContext,
  type Reaction,
  type ReactionOutput,
  type Reactions,
  type Rule,
  type RuleOutput,
  type Rules,
  type Trigger,
  type Writable,
} from './game.ts';
export type { Mark } from './machine.ts';
export type { DispatchResult } from './pipeline.ts';
export { createRng, type Rng } from './rng.ts';
export type { EngineStep, StateChange } from './subscribers.ts';
export { Trace, type TraceEntry, type TraceSource } from './trace.ts';
export type { GridCell, GridView, Shape, ShapesView, TileLook, View, ViewStat, ZoneItem, ZonesView } from './view.ts';
