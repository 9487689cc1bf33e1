import type { Step } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import type { Case, GameStart } from './fault.ts';

/** A start and the commands that were sent since. Plays that begin alike share their beginning, so they form a tree. */
export interface Play {
  start: GameStart;
  /** The same play without its last command. */
  before: Play | undefined;
  command: Tagged | undefined;
  length: number;
  /** How many changes its steps have made in all. */
  changes: number;
  /** Whether the last command was rejected. */
  rejected: boolean;
  /** Whether the last command drew from the generator. */
  rolled: boolean;
  /** Whether the last command asked `Math.random` or the clock. */
  askedOutside: boolean;
  /** The last step, once a checked engine has played it. */
  step: Step | undefined;
}

export function emptyPlay(start: GameStart): Play {
  return {
    start,
    before: undefined,
    command: undefined,
    length: 0,
    changes: 0,
    rejected: false,
    rolled: false,
    askedOutside: false,
    step: undefined,
  };
}

/** The play after each of its commands, in order. */
export function prefixesOf(play: Play): Play[] {
  const prefixes: Play[] = [];
  for (let at = play; at.before; at = at.before) prefixes.push(at);
  return prefixes.reverse();
}

/** How many changes an engine undoes and redoes to get from one play to another of the same start. */
export function changesBetween(first: Play, second: Play): number {
  let [a, b] = [first, second];
  while (a !== b && a.length + b.length > 0) {
    if (a.length > b.length) a = a.before!;
    else b = b.before!;
  }
  return first.changes + second.changes - 2 * a.changes;
}

/** `next` is one more command. */
export function caseOf(play: Play, next?: Tagged): Case {
  const commands = prefixesOf(play).map(({ command }) => command!);
  return { ...play.start, commands: next ? [...commands, next] : commands };
}
