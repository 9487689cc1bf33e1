import { hintAbout } from '../../history/filter/hints.ts';
import { compileFilter } from '../../history/filter/match.ts';
import type { Filter } from '../../history/filter/parse.ts';
import { History } from '../../history/history.ts';
import { changesOf } from '../../trace/entries.ts';
import type { Header, Step } from '../../trace/step.ts';
import { encodeStep } from '../../trace/write.ts';
import { invertChange } from '../../values/change.ts';
import { Draft } from '../../values/draft.ts';

const MOST_STEPS = 4096;

/**
 * Tests a filter on steps that do not follow one another. Filters work on a history, and making one for a step costs as
 * much as ten commands. So each step is first added, without its changes, to a history of them all. That settles the
 * terms that are about effects alone, and only a step that passes those gets a history of its own.
 */
export class StepMatcher {
  private readonly header: Header;
  // Only the latest step is ever read, and few filters read it, so its text is written when one does.
  private readonly store = { add(): void {}, line: (): string => encodeStep(this.latest) };
  private all: History;
  private latest!: Step;

  constructor(header: Header) {
    this.header = header;
    this.all = new History(header, this.store);
  }

  /** `state` is as the step left it. */
  matches(filter: Filter, step: Step, state: unknown): boolean {
    this.latest = step;
    if (this.all.stepCount >= MOST_STEPS) this.all = this.all.fork(0, this.store);
    this.all.addToIndex({ ...step, effects: step.effects.map((each) => ({ ...each, changes: [] })) }, 0);
    if (!matchesLastStep(this.all, filter.filter(isAboutEffects))) return false;

    const changes = changesOf(step);
    for (const term of filter) {
      const field = term.kind === 'changed' && !term.negated ? term.path[0] : undefined;
      if (typeof field === 'string' && !changes.some(({ path }) => String(path[0]) === field)) return false;
    }
    const before = new Draft(state);
    if (!step.error) for (const change of changes.toReversed()) before.apply(invertChange(change));
    const own = new History({ ...this.header, state: before.root }, this.store);
    own.addToIndex(step, 0);
    return matchesLastStep(own, filter);
  }

  /** What the filter names that none of the steps has had. */
  hint(filter: Filter): string | undefined {
    return hintAbout(this.all, filter.filter(isAboutEffects));
  }
}

function isAboutEffects(term: Filter[number]): boolean {
  return term.kind !== 'state' && term.kind !== 'changed' && !(term.kind === 'is' && term.flags.includes('noop'));
}

function matchesLastStep(history: History, filter: Filter): boolean {
  const { stepCount: step, positionCount } = history;
  const matches = compileFilter(history, filter);
  for (let position = history.positionOf({ step: step - 1 }) + 1; position < positionCount; position++)
    if (matches(position, step)) return true;
  return false;
}
