// Answers in the shapes that `--json` prints. Each path is text that `vera state` and `vera why` take.
import { effectAndCauses, entryOf, type Entry, type PlacedStep, type ShownStep } from '../trace/entries.ts';
import type { Change } from '../values/change.ts';
import { formatValue } from '../values/format.ts';
import { defined } from '../values/kind.ts';
import { formatPath } from '../values/path.ts';
import type { Located, TraceDiff, WhyWithCauses, Writer } from './answers.ts';

export function changeJson({ at, ...change }: Change): object {
  return { ...change, path: formatPath(change.path) };
}

function entryJson(entry: Entry): object {
  return { ...entry, changes: entry.changes.map(changeJson) };
}

export function effectsJson(shown: ShownStep): object[] {
  return [...(shown.only ?? shown.step.effects.keys())].map((index) => entryJson(entryOf(shown, index)));
}

export function locatedJson({ path, value }: Located): object {
  return { path: formatPath(path), value };
}

/** `null` on a restore whose mark was taken outside the trace, and `undefined` on any other step. */
export function restoredToJson({ step, restoredTo }: PlacedStep): number | null | undefined {
  return step.edit?.restore === undefined ? undefined : (restoredTo ?? null);
}

export function writerName({ kind, name }: Writer): string {
  return kind === 'effect' ? name : kind === 'edit' ? `the edit ${formatValue(name)}` : `the ${name}`;
}

function marksJson({ from, amongTwins, undone }: Writer): object {
  return defined({ from: from && formatPath(from), amongTwins, undone });
}

export function whyJson({ path, cause, writes, undone }: WhyWithCauses, withWrites: boolean): object {
  const writeJson = (write: (typeof writes)[number]): object => {
    const { step, effect: id = null } = write.cursor;
    return { step, turn: write.turn, id, by: writerName(write), ...changeJson(write.change), ...marksJson(write) };
  };
  return {
    path: formatPath(path),
    step: cause?.number ?? 0,
    command: cause?.step.command ?? null,
    chain: [...(cause?.only ?? [])].flatMap((index) => effectAndCauses(cause!, index).map(entryJson)),
    ...(cause?.step.edit && { edit: cause.step.edit.label }),
    ...(writes[0]?.kind === 'restore' && { restoredTo: restoredToJson(cause!) }),
    ...(writes[0] && marksJson(writes[0])),
    ...(undone && { undoneWrite: writeJson(undone) }),
    ...(withWrites && { writes: writes.map(writeJson) }),
  };
}

export function diffJson(answer: TraceDiff): object {
  if (answer.same) return { same: true, steps: answer.steps };
  const { sides, a, b, state, ...found } = answer;
  const side = (value: unknown): unknown =>
    value && found.kind === 'change' ? changeJson(value as Change) : (value ?? null);
  return { ...found, a: side(a), b: side(b), state: state.map(changeJson) };
}
