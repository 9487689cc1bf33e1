// `vera find`, as the game's process runs it: the check's search, until a step meets a goal. That play is then played
// again on a checked engine, and shrunk as a fault is.
import type { DeriveCache } from '../../core/derives.ts';
import { machineOf } from '../../core/engine.ts';
import type { AnyTypes, Game } from '../../core/game.ts';
import { MAKERS_OF_A_START } from '../../sandbox/not-a-number.ts';
import { TimedOut, type Sandbox, type Work } from '../../sandbox/sandbox.ts';
import type { Hooks } from '../../stepping/hooks.ts';
import type { Header, Step } from '../../trace/step.ts';
import { encodeHeader, encodeStep } from '../../trace/write.ts';
import { readLineBreakpoint } from '../../values/line-breakpoint.ts';
import type { Tagged } from '../../values/tagged.ts';
import { UserError } from '../../values/user-error.ts';
import { playerFor, type Job, type JobEvents } from '../batch.ts';
import type { Case } from '../fault.ts';
import { caseOf, emptyPlay } from '../play.ts';
import type { Player } from '../player.ts';
import { Playthrough } from '../playthrough.ts';
import { attemptOf, shrink, type Attempt } from '../repro/shrink.ts';
import { Search, type SearchPlan } from '../search/search.ts';
import { outOfTime } from '../work.ts';
import { readGoal, type Goal } from './goal.ts';
import { SeedSurvey } from './seed-survey.ts';

export interface FindJob extends Job, SearchPlan {
  /** The text of a breakpoint. */
  condition: string;
  seeds: NonNullable<SearchPlan['seeds']>;
}

export interface FindResult {
  found: boolean;
  /** That of the game which was found, or else of the first that was tried. */
  seed: string;
  commands: Tagged[];
  /** The lines of the play's trace, if one was found. */
  trace: string[] | undefined;
  /** The commands that the search tried. */
  searched: number;
  /** What the user should know of this answer, such as a likely reason for finding nothing. */
  notes: string[];
}

type Replayed = Attempt & { header: Header | undefined; steps: Step[] };

const MOST_UNCONFIRMED = 200;
/** The share of the work that goes to running `setup` with other seeds, and how much of the budget passes between goes. */
const SURVEY_SHARE = 0.2;
const SURVEY_STRETCH = 0.02;
const FAILURES = 'Some commands failed, and play cannot go on through those. vera check lists them.';
const NO_COMMANDS = 'There was nothing to send at the start. Commands come from the game\'s "moves" and "schemas".';
const OUTSIDE = 'The game calls Math.random or the clock, so this play may go differently when it is played again.';

export async function findPlay(given: Sandbox, hooks: Hooks, job: FindJob, events: JobEvents): Promise<FindResult> {
  const isLine = readLineBreakpoint(job.condition) !== undefined;
  const sandbox = withGame(given, (game) => allowingNaN(isLine ? hooks.wrap(game) : game));
  const player = await playerFor(sandbox, hooks, job, events);
  const first: Case = { seed: job.seeds.first, origin: job.origin, ignoring: [], commands: [] };
  const header = player.run(headerOf(player, first));
  if (!header) throw new UserError([...player.faults.values()][0]!.error);
  const goal = readGoal(job.condition, header, player.blocks, player.instance.game);
  const attempt = (candidate: Case): Promise<Replayed> =>
    job.seeds.only && candidate.seed !== first.seed
      ? Promise.resolve({ rejected: [], rolled: false, header, steps: [] })
      : replay(player, goal, candidate);

  const candidates = goal.isMetAtStart(header) ? [first] : [];
  const notes = new Set<string>();
  player.onSuspect = () => void notes.add(FAILURES);
  player.onSending = () => {
    goal.beforeStep?.();
    if (goal.needsFreshDerives?.()) derivesOf(player.current).reset();
  };
  player.onSent = ({ step, error }, from) => {
    const played = error && !step.error ? { ...step, error } : step;
    if (goal.isMetBy(played, player.current.state)) candidates.push(caseOf(from, step.command));
  };
  const isSeeded = !job.seeds.only && header.from !== 'save' && header.rng > 0;
  const survey = isSeeded
    ? new SeedSurvey(player, goal, player.current.replayer.revive(header.options), first.seed, header.state)
    : undefined;
  const isSurveyDue = (): boolean =>
    !!survey && !survey.stalled && survey.work < SURVEY_SHARE * (player.work - SURVEY_STRETCH * job.work);
  const deadline = events.seconds() + job.mostSeconds;
  const isLate = (): boolean => events.seconds() > deadline;
  const searchFrom = (seed: string): Search =>
    new Search(
      player,
      { ...job, seeds: { ...job.seeds, first: seed }, mostSeconds: deadline - events.seconds() },
      {
        pickSeed: survey?.pick,
        *roundEnded() {
          yield;
          return candidates.length > 0 || isSurveyDue();
        },
      },
    );
  let search = searchFrom(first.seed);

  /** Searches, and surveys seeds in between, until there is a candidate or no more to do. Gives what `Search.run` does. */
  async function lookForCandidate(): Promise<number | undefined> {
    while (candidates.length === 0) {
      const stoppedAt = await search.run(events);
      if (stoppedAt !== undefined || candidates.length > 0 || !survey || survey.stalled) return stoppedAt;
      // A search that ends early leaves the survey the rest of its share, if a better start could still be found.
      const isOver = !isSurveyDue() || isLate();
      if (isOver && survey.best.met === goal.conditions) break;
      if (survey.goOn(SURVEY_SHARE * (isOver ? job.work : player.work), isLate)) {
        const { seed, state } = survey.best;
        if (goal.isMetAtStart({ ...header!, state })) candidates.push({ ...first, seed });
        search = searchFrom(seed);
      } else if (isOver) break;
    }
    return undefined;
  }

  for (let unconfirmed = 0; unconfirmed < MOST_UNCONFIRMED; unconfirmed++) {
    const stoppedAt = await lookForCandidate();
    const [candidate] = candidates.splice(0);
    if (stoppedAt !== undefined && !candidate) notes.add(outOfTime(stoppedAt));
    if (!candidate) break;
    const known = await attempt(candidate);
    // Without guards, a game can do what a checked engine refuses.
    search.checked ||= !known.shown;
    if (!known.shown) continue;
    const shortest = await shrink(candidate, known, attempt, Object.keys(player.instance.game.schemas ?? {}));
    const { asked } = sandbox.environment;
    const { header, steps } = await attempt(shortest);
    const failure = isLine ? steps.at(-1)?.error : undefined;
    return {
      ...{ found: true, seed: header!.seed, commands: steps.map(({ command }) => command!) },
      ...{ trace: [encodeHeader(header!), ...steps.map(encodeStep)], searched: player.tally.wiring().steps },
      notes: [
        goal.remark?.() ?? [],
        failure ? `The last step runs the line, and fails with ${failure.code}.` : [],
        sandbox.environment.asked > asked ? OUTSIDE : [],
      ].flat(),
    };
  }
  if (player.faults.size > 0) notes.add(FAILURES);
  const hint = goal.hint();
  const searched = player.tally.wiring().steps;
  if (searched === 0) notes.add(NO_COMMANDS);
  return {
    found: false,
    seed: header.seed,
    commands: [],
    trace: undefined,
    searched,
    notes: hint ? [hint, ...notes] : [...notes],
  };
}

function* headerOf(player: Player, start: Case): Work<Header | undefined> {
  return (yield* player.goTo(emptyPlay(start), true)) ? player.current.replayer.watch.header : undefined;
}

/** Plays a case in a module of its own, up to the step that meets the goal. Only what a player could send is sent. */
async function replay({ sandbox, stalls, blocks }: Player, goal: Goal, candidate: Case): Promise<Replayed> {
  const options = { checked: true, around: stalls.around };
  const playthrough = new Playthrough(sandbox, await sandbox.fresh(), emptyPlay(candidate), options);
  const steps: Step[] = [];

  function* play(): Work<boolean> {
    if (playthrough.begin()) return false;
    if (goal.isMetAtStart(playthrough.replayer.watch.header)) return true;
    for (const command of candidate.commands) {
      yield;
      const isAllowed = goal.needsFreshDerives?.() ? allowsAside(playthrough, command) : playthrough.allows(command);
      if (!isAllowed) return false;
      goal.beforeStep?.();
      const { step } = playthrough.send(command);
      steps.push(step);
      if (goal.isMetBy(step, playthrough.state)) return true;
      if (step.error) return false;
    }
    return false;
  }

  let [isMet, cost] = [false, 0];
  try {
    isMet = sandbox.run(play());
  } catch (thrown) {
    if (!(thrown instanceof TimedOut)) throw thrown;
    blocks.hooks.listen(blocks.hooks.nobody);
    cost = Infinity;
  }
  const header = playthrough.replayer?.watch.header;
  return { ...attemptOf(header, steps), shown: isMet ? { step: steps.length } : undefined, cost, header, steps };
}

/** Asks with a cache of its own, so that the step computes the same derived values as when its trace is replayed. */
function allowsAside(playthrough: Playthrough, command: Tagged): boolean {
  const derives = derivesOf(playthrough);
  const cached = derives.checkpoint();
  derives.reset();
  const isAllowed = playthrough.allows(command);
  derives.reset(cached);
  return isAllowed;
}

function derivesOf({ engine }: Playthrough): DeriveCache {
  return machineOf(engine).store.derives;
}

/** The engine itself lets NaN through, so a play may have it, and may be looked for. */
function allowingNaN(game: Game<AnyTypes>): Game<AnyTypes> {
  const notANumber = [...MAKERS_OF_A_START, ...Object.keys(game.apply)];
  return { ...game, intended: { ...game.intended, notANumber } };
}

function withGame(sandbox: Sandbox, change: (game: Game<AnyTypes>) => Game<AnyTypes>): Sandbox {
  return {
    ...sandbox,
    async fresh(world) {
      const instance = await sandbox.fresh(world);
      return { ...instance, game: change(instance.game) };
    },
  };
}
