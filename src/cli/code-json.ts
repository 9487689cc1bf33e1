// The shapes of `vera ask … lines --json`.
import type { CallLines, NamedValue, ShownValue, StackEntry, Stop, ValuePlace } from '../stepping/answers.ts';
import { defined } from '../values/kind.ts';
import { formatPath } from '../values/path.ts';
import type { Sources } from '../report/code-text.ts';

/** What is not game data, or is too large, is given as its line of text. */
export function plainValue(shown: ShownValue): unknown {
  return 'value' in shown ? shown.value : shown.text;
}

const placeJson = ({ from, path }: ValuePlace): object => ({ from, path: formatPath(path) });
const readJson = (read: ShownValue): object => ({ ...placeJson(read.place!), value: plainValue(read) });
const some = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
const valuesOf = (list: NamedValue[]): object => Object.fromEntries(list.map((each) => [each.name, plainValue(each)]));

function placesOf(list: NamedValue[]): object | undefined {
  const placed = some(list.flatMap(({ name, place }) => (place ? [[name, placeJson(place)] as const] : [])));
  return placed && Object.fromEntries(placed);
}

export function callJson(call: CallLines, { nameOf }: Sources): object {
  const { kind, name, frames, cut, failure, moreReads } = call;
  const fromHere = <T extends { file: string }>(place: T): T => ({ ...place, file: nameOf(place.file) });
  const entered = new Set<number>();

  function lineJson({ file, line, depth, frame, notes, moreNotes, pass }: Stop): object {
    const named = (wanted: string): NamedValue[] =>
      notes.flatMap((note) => (note.kind === wanted && 'name' in note ? { ...note.value, name: note.name } : []));
    const texts = (wanted: string): string[] =>
      notes.flatMap((note) => (note.kind === wanted && 'text' in note ? note.text : []));
    const args = entered.has(frame) ? undefined : frames[frame]!.args;
    const returned = notes.find((note) => note.kind === 'returned');
    entered.add(frame);
    return {
      ...{ file: nameOf(file), line, depth, values: valuesOf(named('set')) },
      ...defined({
        function: args && frames[frame]!.name,
        args: args && valuesOf(args),
        paths: placesOf([...(args ?? []), ...named('set')]),
        changed: some(named('changed')) && valuesOf(named('changed')),
        pass: pass && { number: pass.number, of: call.loops[pass.loop]!.total },
        reads: some(notes.flatMap((note) => (note.kind === 'read' ? [readJson(note.value)] : []))),
        writes: some(
          notes.flatMap((note) =>
            note.kind === 'wrote' ? { path: formatPath(note.place.path), change: note.text } : [],
          ),
        ),
        rolls: some(texts('rolled')),
        threw: texts('threw').at(-1),
        more: moreNotes,
      }),
      ...(returned && { returned: plainValue(returned.value) }),
    };
  }

  return defined({
    ...{ kind, name, ...call.call, lines: call.stops.map(lineJson), files: call.files.map(fromHere) },
    made: some(call.made.map(fromHere)),
    wrote: some(call.wrote.map((each) => ({ ...fromHere(each), path: formatPath(each.path) }))),
    ...(kind === 'derive' && { reads: call.reads.map(readJson), moreReads }),
    cut,
    failure: failure && fromHere(failure),
  });
}

export function stackJson(stack: StackEntry[], { nameOf }: Sources): object[] {
  return stack.map(({ name, file, line, stop, variables }) =>
    defined({
      function: name,
      file: nameOf(file),
      line,
      stop,
      variables: valuesOf(variables),
      paths: placesOf(variables),
    }),
  );
}
