// Game code runs in a process of its own, so that an endless loop, a crash or a full heap costs one step. This file
// declares all that passes between that process and the tools. `GameCalls` is what the tools may ask, and `GameEvents`
// is what the process reports unasked. Arguments and results are game data, and errors arrive as `UserError`s.
import type { Declared } from '../check/declared.ts';
import type { Fault } from '../check/fault.ts';
import type { FindJob, FindResult } from '../check/find/find.ts';
import type { Batch, BatchResult } from '../check/batch.ts';
import type { ReproOptions, ReproResult } from '../check/repro/reproduce.ts';
import type { View } from '../core/view.ts';
import type { Mutant } from '../mutate/mutant.ts';
import type { MutantResult } from '../mutate/mutate.ts';
import type { Survey } from '../mutate/survey.ts';
import type { Cursor, Page, ValueRow } from '../queries/answers.ts';
import type { Start, StepInput } from '../sandbox/replay.ts';
import type { Script } from '../sandbox/sandbox.ts';
import type { Run } from '../scenario/model.ts';
import type { WholeScenario } from '../scenario/run.ts';
import type { Hit } from '../stepping/answers.ts';
import type { CodeMap } from '../stepping/code-map.ts';
import type { ProbeQuery } from '../stepping/probe.ts';
import type { RerunAnswer, RerunQuery } from '../stepping/rerun.ts';
import type { StepPlace } from '../stepping/running-call.ts';
import type { Read, Step, StepError } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import type { Path } from '../values/path.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Problem, SourceLocation } from '../values/user-error.ts';

/** A result's `bulk` is text that is JSON already, which a transport may send without escaping it again. */
export interface GameCalls extends CheckCalls, MutantCalls, SteppingCalls {
  /** Chooses the game that later calls are about. */
  load(bundle: Bundle): Promise<void>;
  outline(): Promise<GameOutline>;
  declared(): Promise<Declared>;
  locations(): Promise<GameLocations>;
  /** Needs no game to be loaded. Gives nothing where the project's Vite is not installed. */
  viteSettings(configFile: string): Promise<ViteSettings | undefined>;

  /** Puts a new engine in a slot. */
  start(slot: SlotName, start: Start): Promise<void>;
  /** Takes a slot's engine to another moment by applying changes. No game code runs. */
  shift(slot: SlotName, changes: Change[], rng: number, dispatches: number): Promise<void>;
  /** The header line of a trace that begins where the `play` engine was started. */
  header(): Promise<{ bulk: string }>;
  play(batch: InputBatch): Promise<Played>;
  /** The move that random play makes next, if the game offers any. */
  randomMove(random: RandomPlay): Promise<{ input: StepInput | undefined; drawn: number }>;
  /** What the next step would record if it failed at once. */
  standing(): Promise<Pick<Step, 'turn' | 'rng'>>;

  /** Calls one of a slot's `EngineQuestions`. */
  ask(slot: SlotName, name: keyof EngineQuestions, args: unknown[]): Promise<unknown>;
  /** Plays an input on the mirror. Gives its step's line, and a page of each call's reads. */
  reads(input: StepInput, start: number, count: number): Promise<{ bulk: string; pages: ReadsPage[] }>;

  /** Stops after the first that fails. */
  runScenarios(jobs: ScenarioJob[]): Promise<TimedRun[]>;
  /** Runs them all on a stepping bundle, and gives how often each of its sites ran. */
  countScenarios(scripts: WholeScenario[]): Promise<{ counts: number[] }>;
}

/** The calls of `vera check`, for a process that has loaded a stepping bundle. */
export interface CheckCalls {
  /** Plays a part of a check. With `counting`, it leaves a note of the count before each call of game code. */
  playBatch(batch: Batch, counting: boolean): Promise<BatchResult>;
  /** Searches for a play that meets a condition. `counting` is as for `playBatch`. */
  findPlay(job: FindJob, counting: boolean): Promise<FindResult>;
  /** What these games reach. They are numbered below zero, apart from the random ones. */
  follow(scripts: Script[]): Promise<BatchResult>;
  reproduce(fault: Fault, options: ReproOptions): Promise<ReproResult>;
  /** The last of the game's functions that a stall enters. It leaves a note of each before entering it. */
  findCrashSite(fault: Fault): Promise<StepError | undefined>;
}

/** What a Vite config says about how modules are loaded. Folders are absolute paths. */
export interface ViteSettings {
  root: string;
  base: string;
  publicDir: string;
  envDir: string | false;
  envPrefixes: string[];
  aliases: { find: string | { source: string; flags: string }; replacement: string }[];
  /** The code that replaces each global name. */
  define: Record<string, string>;
  /** The project's own files that the config imports. */
  configImports: string[];
}

/** For a process that has loaded a stepping bundle. A `bulk` has the lines of the steps that were played. */
export interface SteppingCalls {
  /** Plays an input on the mirror. `error` is that of the step in the trace. */
  rerunStep(
    input: StepInput,
    place: StepPlace,
    error: StepError | undefined,
    query: RerunQuery,
  ): Promise<RerunAnswer & { bulk: string }>;
  /** `bulk` is a `RerunAnswer` as text, which spares a search of its thousands of stops for shared objects. */
  rerunDerive(name: string, at: Cursor, query: RerunQuery): Promise<{ bulk: string }>;
  /** Plays inputs for a few milliseconds. If it `hung` in the step after the last line, nothing else is given. */
  scan(
    slot: SlotName,
    inputs: StepInput[],
    first: StepPlace,
    query: ProbeQuery,
  ): Promise<{ bulk: string; hung: boolean; counts: number[]; hits: Hit[]; skipped: number[] }>;
}

/** The calls of `vera test --mutate`. */
export interface MutantCalls {
  /** Scenarios by their files, by which the other calls name them. */
  keepScenarios(scripts: Map<string, WholeScenario>): Promise<void>;
  mutantsOfTables(): Promise<Mutant[]>;
  survey(files: string[]): Promise<Survey[]>;
  tryMutant(mutant: Mutant, files: string[]): Promise<MutantResult>;
  placeMutants(mutants: Mutant[]): Promise<(SourceLocation | undefined)[]>;
}

/** What can be asked of an engine, about the moment where it stands. */
export interface EngineQuestions {
  view(): View<Tagged>;
  moves(most: number): { moves: Tagged[]; moveCount: number };
  label(commands: Tagged[]): Omit<Move, 'command'>[];
  /** `null` while play goes on, and for a game that has no `outcome`. */
  outcome(): unknown;
  save(): string;
  derivedChildren(path: Path, start: number, count: number): Page<ValueRow>;
  derivedValue(path: Path): unknown;
}

export interface GameEvents {
  printed(line: Printed): void;
  /** Game code threw outside any call, as from a timer. */
  strayError(problem: Problem): void;
  fileRead(path: string): void;
  /** How much of the batch with this index has been played, and the causes of its faults so far. */
  progressed(index: number, fraction: number, causes: string[]): void;
}

/** A running process, as its parent sees it. */
export interface GameProcess {
  /** Once the process is gone, each waiting and later call rejects with its `death`. */
  readonly call: GameCalls;
  readonly death: Death | undefined;
  /** The last note that a call left. Unlike a result, a note arrives even if the process dies just afterwards. */
  readonly lastNote: unknown;
  /** Ends it at once, and resolves after the last of its output. */
  stop(): Promise<void>;
}

/** Why a process is gone. `file` and `line` come from samples of the stack, and `start` is where that function starts. */
export type Death = Problem & { start?: SourceLocation | undefined };

/**
 * The code of a death that is nobody's fault: the time limit went off because the process had been stopped for a while,
 * as by Ctrl+Z or a laptop's lid. Its job is run again, and the user never hears of it.
 */
export const SUSPENDED = 'SUSPENDED';

/** Whether a step ended in a way that leaves its engine, or its whole process, unusable. */
export function isFatal(error: { code: string } | undefined): boolean {
  return error !== undefined && ['TIMEOUT', 'OUT_OF_MEMORY', 'CRASH'].includes(error.code);
}

/** A game with all that it imports, but for the modules that it shares with its process. */
export interface Bundle {
  /** The game module's absolute path. */
  entry: string;
  /** An ES module whose default export runs the game's top level afresh each time that it is called. */
  code: string;
  /** A source map in JSON, whose sources are relative to the module's folder. */
  map: string;
  /** The addresses of the entry points of vera-kit that the game imports. */
  imports: string[];
  /** Only on a stepping bundle, whose code has hooks. */
  codeMap?: CodeMap;
}

/** The `play` engine stays at the end of the history. `mirror` follows the cursor, so looking back disturbs nothing. The rest are for replays on a stepping bundle. */
export type SlotName = 'play' | 'mirror' | 'breaks' | `scan ${0 | 1 | 2 | 3 | 4 | 5 | 6 | 7}`;

/**
 * A restore to a mark that the engine never took gives the `target` state, in place of its recorded changes. An edit with
 * `landmarks` is played only if the state still has them. Otherwise the batch ends before it.
 */
export type Input = StepInput & { target?: unknown; landmarks?: unknown[] };

/** Random moves follow from the game's seed. The process keeps nothing about them, so another can carry on from here. */
export interface RandomPlay {
  /** The position in the stream that the choices are drawn from. */
  drawn: number;
  /** No move is made once the game has an outcome. */
  untilOutcome: boolean;
}

/** Inputs for the `play` engine. It plays for a few milliseconds, so it may answer before it has taken them all. */
interface InputBatch {
  inputs: Input[] | (RandomPlay & { count: number });
  /** How many steps came before these. */
  before: number;
  /** Without it, steps are only counted. */
  record: boolean;
}

/** What came of a batch. */
export interface Played {
  /** The steps' lines, joined by line breaks. */
  bulk: string;
  steps: number;
  effects: number;
  rejected: number;
  /** After random moves, the next `RandomPlay.drawn`. */
  drawn?: number;
  /** The next input is an edit whose landmarks have moved, so it must be given again once these steps are known. */
  awaitsEdit?: true;
  /**
   * The error of the last step, since a failure ends a batch. After `TIMEOUT` the engine must be started again.
   * A hang's line here is sampled and can differ between runs, so the recorded step has the first line of its function.
   */
  error?: StepError;
}

export interface ScenarioJob {
  script: WholeScenario;
  /** Without it, a run that passes comes back with no header or steps. */
  keepSteps: boolean;
}

export type TimedRun = Run & { ms: number };

export interface Printed {
  level: 'log' | 'warn' | 'error';
  text: string;
  /** The step that was running, where one was. */
  step?: number | undefined;
}

/** What a loaded game offers. */
export interface GameOutline {
  name: string;
  commands: CommandInfo[];
  derives: string[];
  hasMoves: boolean;
  hasLabel: boolean;
  hasView: boolean;
  hasOutcome: boolean;
}

interface CommandInfo {
  type: string;
  /** JSON Schema (draft 2020-12) of the payload, where the schema's library can give one. It may list `type` too. */
  schema?: Record<string, unknown>;
}

/** A command that the game offers. If the game has a `label`, it comes with its words or with why there are none. */
export interface Move {
  command: Tagged;
  label?: string;
  labelProblem?: Problem;
}

/** What only the game can say about one moment. `view`, `moves` and `outcome` fail apart. */
export interface Scene {
  /** At the cursor. */
  view?: View<Tagged>;
  viewProblem?: Problem;
  /** At the end of the cursor's step, which is where a command would be sent from. The first 500. */
  moves: Move[];
  moveCount: number;
  movesProblem?: Problem;
  /** At the cursor. It is `null` while play goes on. */
  outcome?: unknown;
  outcomeProblem?: Problem;
}

/** Where each of the game's functions is written. */
export interface GameLocations {
  rules: Map<string, SourceLocation>;
  /** By the type of each effect that they answer, then by name. */
  reactions: Map<string, Map<string, SourceLocation>>;
  apply: Map<string, SourceLocation>;
  invariants: Map<string, SourceLocation>;
  derives: Map<string, SourceLocation>;
}

/** One page of what a rule or reaction read. */
export interface ReadsPage {
  total: number;
  reads: Read[];
}
