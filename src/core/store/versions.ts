import { undo, type WriteRecord } from './journal.ts';

/**
 * A state that the game has been in. Versions form a tree in which each points towards the present one, and holds the
 * writes that lead from it to the next. Nothing points away from the present, so once no mark leads to a version, the
 * garbage collector frees it with its writes.
 */
export interface Version {
  next: Version | undefined;
  writes: WriteRecord[] | undefined;
}

export function newVersion(): Version {
  return { next: undefined, writes: undefined };
}

/** Makes `goal` the present, turning round each link on the way. Gives the writes that this took, in order. */
export function travelTo(goal: Version): WriteRecord[] {
  const path: Version[] = [];
  for (let version = goal; version.next; version = version.next) path.push(version);
  // Undone in one go, so that an object's keys are put in order only once.
  const writes: WriteRecord[] = [];
  for (const version of path) for (const write of version.writes!) writes.push(write);
  for (const version of path.reverse()) {
    const next = version.next!;
    next.writes = version.writes!.reverse();
    next.next = version;
    version.next = version.writes = undefined;
  }
  return undo(writes);
}
