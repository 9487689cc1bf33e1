/**
 * A game POSTs lines of a trace to `ADDRESS?run=ID&from=N`, where `N` counts the steps that it took, since it attached,
 * before the first of those lines. A header line gives the whole state at that count: it starts a run, or ends a gap.
 * It may have a last field, `turn`, to say which turn the gap ends in.
 * Lines that arrive twice are passed over. An empty body says that the game is still there, and `&last` that it is not.
 */

/** The answer to lines that do not follow on from what the debugger has. */
export const OUT_OF_STEP = 409;
/** The answer to lines that can never be taken. */
export const UNUSABLE = 422;

export const HEARTBEAT_MS = 1000;
/** In bytes. A step or a state is never split, so neither can be larger. */
export const LARGEST_REQUEST = 64 * 2 ** 20;
