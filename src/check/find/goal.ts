import type { AnyTypes, Game } from '../../core/game.ts';
import { conditionTest } from '../../history/filter/condition.ts';
import { holdsIn } from '../../history/filter/holds.ts';
import { whyImpossible } from '../../history/filter/impossible.ts';
import type { Filter } from '../../history/filter/parse.ts';
import { readBreakpoint } from '../../history/filter/resolve.ts';
import { History } from '../../history/history.ts';
import { changesOf } from '../../trace/entries.ts';
import type { Header, Step } from '../../trace/step.ts';
import { readLineBreakpoint } from '../../values/line-breakpoint.ts';
import { entriesOf } from '../../values/path.ts';
import { fail } from '../../values/user-error.ts';
import type { BlockCounter } from '../block-counter.ts';
import { lineGoal } from './line-goal.ts';
import { StepMatcher } from './step-matcher.ts';

/** What `vera find` looks for. */
export interface Goal {
  /** Whether no command is needed. */
  isMetAtStart(header: Header): boolean;
  /** How many of its conditions on the state hold, of `conditions`. */
  conditionsMet(state: unknown): number;
  conditions: number;
  /** Called before each step that `isMetBy` will be asked about. */
  beforeStep?(): void;
  /** Whether a step could miss the goal only because `moves` has computed a derived value for it already. */
  needsFreshDerives?(): boolean;
  /** `state` is as the step left it. */
  isMetBy(step: Step, state: unknown): boolean;
  /** What the text names that no step has had, such as a misspelt effect. */
  hint(): string | undefined;
  /** What to add about the last step, if that met it. */
  remark?(): string | undefined;
}

/** Reads the text of a breakpoint, for a game that starts at `header`. Throws a `UserError` if no play could meet it. */
export function readGoal(text: string, header: Header, blocks: BlockCounter, game: Game<AnyTypes>): Goal {
  const line = readLineBreakpoint(text);
  if (!line) return filterGoal(text, header, game);
  if (line.condition)
    fail('BAD_INPUT', `A search cannot test a line's condition. Give ${line.file}:${line.line} alone.`);
  return lineGoal(line, blocks);
}

function filterGoal(text: string, header: Header, game: Game<AnyTypes>): Goal {
  const start = new History(header);
  let filter = readBreakpoint(start, text);
  if (filter.some((term) => term.kind === 'number' && term.key !== 'turn'))
    fail('BAD_INPUT', 'A search cannot ask for the number of a step or an effect. Leave it out, or use turn.');
  const reason = whyImpossible(start, filter);
  if (reason) fail('BAD_INPUT', reason);
  const wantsFailure = filter.some(
    (term) => term.kind === 'is' && !term.negated && term.flags.some((flag) => flag === 'failed' || flag === 'undone'),
  );
  const known = new Map(entriesOf(header.state));
  const steps = new StepMatcher(header);
  let holds = stateTest(filter);
  const conditions = filter.flatMap((term) => stateTest([term]) ?? []);

  return {
    conditions: conditions.length,
    conditionsMet: (state) => conditions.filter((test) => test(state, 0)).length,
    isMetAtStart: ({ state }) => !filter.some(({ kind }) => kind === 'number') && (holds?.(state, 0) ?? false),

    isMetBy(step, state) {
      if (step.error && !wantsFailure) return false;
      // A name that the state did not have at the start has been taken for a field of an effect until now.
      const added =
        holds || step.error ? [] : changesOf(step).filter(({ path }) => path.length === 1 && !known.has(path[0]));
      if (added.length > 0) {
        for (const { path, after } of added) known.set(path[0], after);
        filter = readBreakpoint(new History({ ...header, state: Object.fromEntries(known) }), text);
        holds = stateTest(filter);
      }
      return holds ? holds(state, step.turn) : steps.matches(filter, step, state);
    },

    hint() {
      const hint = steps.hint(filter);
      return hint && hint + computedHint(filter, game);
    },
  };
}

/** What to add if the filter names the game's outcome or a derived value, which no step holds. */
function computedHint(filter: Filter, { outcome, derives = {} }: Game<AnyTypes>): string {
  const computed = ['derived', ...(outcome ? ['outcome'] : []), ...Object.keys(derives)];
  return filter.some((term) => term.kind === 'payload' && computed.includes(String(term.path[0])))
    ? ' A condition cannot read the outcome or a derived value. Name the state that it is computed from.'
    : '';
}

/** For a filter that is only conditions on the state: whether they all hold. Such a goal has to outlast its step. */
function stateTest(filter: Filter): ((state: unknown, turn: number) => boolean) | undefined {
  if (!filter.some(({ kind }) => kind === 'state')) return undefined;
  const tests: ((state: unknown, turn: number) => boolean)[] = [];
  for (const term of filter) {
    if (term.kind !== 'state' && term.kind !== 'number') return undefined;
    const meets = term.kind === 'state' ? holdsIn(term.path, term.condition) : conditionTest(term.condition);
    tests.push((state, turn) => meets(term.kind === 'state' ? state : turn) !== term.negated);
  }
  return (state, turn) => tests.every((test) => test(state, turn));
}
