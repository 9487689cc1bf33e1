/**
 * Every question that can be asked of a history, for the command line and the window alike.
 *
 * A question is one function. It takes a `History`, then text and numbers, and gives plain data. It reads its own paths
 * and filters, so no front end can read them differently. One that can take long is async and works in slices, or gives
 * what it has found so far, marked `partial`. A path that cannot be read, or a step that is not there, is a `UserError`.
 *
 * To add one, export it here, and give it a line in `queryApi` for the window and in `src/cli` for the command line.
 * The window is sent previews in place of whole values (`previews.ts`), and `json.ts` has the shapes of `--json`.
 */
export { checkBreakpoint, nextBreak } from './breakpoints.ts';
export { changes } from './changes.ts';
export { compare, compareAt, compareState, diff, diffReplay, playedDifferently } from './compare.ts';
export { checkFilter, isFilterSettled, matchesIn, matchingStep, show, timeline } from './filters.ts';
export { cursorFor, move } from './move.ts';
export { children, plot, search, series, value, watch } from './state.ts';
export { rowOf, step, steps } from './steps.ts';
export { why, whyAtMoment } from './why.ts';
export { changedPaths } from './changed-paths.ts';
