// Lines and counts as annotated source.
import type {
  CallFrame,
  CallLines,
  CodeFile,
  LineCounts,
  LineNote,
  NamedValue,
  ShownValue,
  SourceRange,
  StackEntry,
  Stop,
  ValuePlace,
} from '../stepping/answers.ts';
import type { Colors } from '../text/step.ts';
import { printable } from '../values/format.ts';
import { formatPath } from '../values/path.ts';
import { counted } from '../values/plural.ts';

/** How many runs of one line are listed. */
const MOST_RUNS = 12;
const LONGEST_LINE = 200;

/** The game's files: their lines, and their names as paths from the working folder. */
export interface Sources {
  linesOf(file: string): string[];
  nameOf(file: string): string;
}

const placeText = ({ from, path }: ValuePlace): string =>
  from === 'derived' ? `derived ${formatPath(path)}`.trimEnd() : formatPath(path) || 'state';

/** An object of the state is told by its path. */
function valueText({ text, place, kind }: ShownValue): string {
  if (!place) return text;
  return kind === 'atom' ? `${text} (${placeText(place)})` : formatPath([place.from, ...place.path]);
}

const namedText = (value: NamedValue): string => `${value.name} = ${valueText(value)}`;
const readText = ({ place, text }: ShownValue): string => `${placeText(place!)} ${text}`;

function noteText(note: LineNote): string {
  switch (note.kind) {
    case 'set':
      return `${note.name} ${note.before === undefined ? '=' : `${note.before} →`} ${valueText(note.value)}`;
    case 'changed':
      return `${note.name} is now ${note.value.text}`;
    case 'read':
      return `read ${readText(note.value)}`;
    case 'wrote':
      return `wrote ${placeText(note.place)} ${note.text}`;
    case 'returned':
      return `returned ${valueText(note.value)}`;
    default:
      return `${note.kind} ${note.text}`;
  }
}

const cutLine = (text = ''): string => (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text);

function sourceLine(gutter: string, line: number, text = ''): string {
  const shown = cutLine(text);
  return `${gutter.padStart(7)} ${String(line).padStart(4)}  ${printable(shown.replaceAll('\t', '  '))}`.trimEnd();
}

/** Gives what tells the values of one stop: a function's arguments, if it is the first there, and what the line did. */
function runDescriber({ stops, frames, loops }: CallLines): (index: number, stop: Stop) => string {
  const firstStops = new Map(stops.map(({ frame }, index) => [frame, index] as const).reverse());
  return (index, { notes, moreNotes, pass, frame }) => {
    const loop = pass && loops[pass.loop]!;
    // `state = state` says nothing.
    const args =
      firstStops.get(frame) === index
        ? frames[frame]!.args.filter((arg) => !arg.place || valueText(arg) !== arg.name)
        : [];
    // A read that a variable took is told with that variable.
    const taken = new Set(
      notes.flatMap((note) => (note.kind === 'set' && note.value.place ? placeText(note.value.place) : [])),
    );
    return [
      ...(loop ? [`${loop.kind === 'loop' ? 'pass' : 'call'} ${pass.number} of ${loop.total}`] : []),
      ...(args.length > 0 ? [`(${args.map(namedText).join(', ')})`] : []),
      ...notes.filter((note) => note.kind !== 'read' || !taken.has(placeText(note.value.place!))).map(noteText),
      ...(moreNotes ? [`and ${moreNotes} more`] : []),
    ].join(' · ');
  };
}

/** Only the lines that were running when a call made an effect, outermost first, each with the values that it took. */
export function* wayText(call: CallLines, effect: number, { nameOf, linesOf }: Sources): Generator<string> {
  const { stops, frames } = call;
  const way: number[] = [];
  for (let at = call.focus; at !== undefined; at = frames[stops[at]!.frame]!.caller) way.unshift(at);
  if (way.length > 0) yield `#${effect} was made by ${call.kind} ${printable(call.name)}, through:`;
  const runText = runDescriber(call);
  let previous = '';
  for (const index of way) {
    const stop = stops[index]!;
    const place = `${nameOf(stop.file)}:${stop.line}`;
    if (place !== previous) yield printable(`  ${place}  ${cutLine(linesOf(stop.file)[stop.line - 1]?.trim())}`);
    previous = place;
    // What each returned is the effect, over and over.
    const values = runText(index, { ...stop, notes: stop.notes.filter(({ kind }) => kind !== 'returned') });
    if (values) yield `    ${values}`;
  }
}

/** The functions that were running at a stop, outermost first. */
function framesAt({ stops, frames }: CallLines, stop: number | undefined): CallFrame[] {
  const running: CallFrame[] = [];
  for (let at = stop; at !== undefined; at = running[0]!.caller) running.unshift(frames[stops[at]!.frame]!);
  return running;
}

/**
 * Each function that the call ran, once, with the number of each stop and what it did. If it is `narrow`, and an effect
 * was asked for, only the functions on the way to the line that made it.
 */
export function* callText(call: CallLines, sources: Sources, colors: Colors, narrow = false): Generator<string> {
  const { frames, stops, cut, failure } = call;
  const at = ({ file, line }: { file: string; line: number }): string => printable(`${sources.nameOf(file)}:${line}`);
  const which = 'call' in call.call ? `call ${call.call.call}` : 'effect' in call.call ? `#${call.call.effect}` : '';
  yield `${colors.bold(`${call.kind} ${printable(call.name)}`)}  ${colors.dim(which)}`.trimEnd();
  const runs = new Map<string, [number, Stop][]>();
  for (const run of stops.entries()) if (!runs.get(at(run[1]))?.push(run)) runs.set(at(run[1]), [run]);
  const runText = runDescriber(call);

  const shown: CallFrame[] = [];
  const isShown = ({ file, line, endLine }: CallFrame): boolean =>
    shown.some((other) => other.file === file && other.line <= line && endLine <= other.endLine);
  const isNarrowed = narrow && 'call' in call.call && call.focus !== undefined && !failure;
  for (const frame of isNarrowed ? framesAt(call, call.focus) : frames) {
    const { file, line: first, endLine } = frame;
    if (isShown(frame)) continue;
    shown.push(frame);
    const { ran, notRun } = call.files.find((each) => each.file === file) ?? { ran: [], notRun: [] };
    const text = sources.linesOf(file);
    yield colors.dim(`  ${printable(frame.name)}  ${at(frame)}`);
    for (let line = first; line <= endLine; line++) {
      const here = runs.get(at({ file, line })) ?? [];
      const count = ran.find((each) => each.line === line)?.count;
      const skipped = notRun.filter((range) => range.line <= line && line <= range.endLine);
      const times = count || here.length;
      // A line in the middle of a statement has no count. It ran, unless what did not run starts with it.
      const isSkipped = (range: SourceRange): boolean =>
        range.line < line || /^[\s?:&|]*$/.test(text[line - 1]!.slice(0, range.column));
      if (!times && (skipped.length === 0 || skipped.some(isSkipped))) {
        yield colors.dim(sourceLine(skipped.length > 0 ? 'not run' : '', line, text[line - 1]));
        continue;
      }
      yield sourceLine(times ? `${times}×` : '', line, text[line - 1]);
      const margin = ' '.repeat(14 + /^\s*/.exec(text[line - 1]!.replaceAll('\t', '  '))![0].length);
      for (const [index, stop] of here.slice(0, MOST_RUNS))
        yield `${margin}${colors.dim(`[${index}]`)} ${colors.cyan(runText(index, stop))}`.trimEnd();
      if (here.length > MOST_RUNS) yield colors.dim(`${margin}… and ${counted(here.length - MOST_RUNS, 'more stop')}`);
      for (const range of skipped.filter((each) => each.line === line)) {
        const part = text[line - 1]!.slice(range.column, range.endLine === line ? range.endColumn : undefined);
        yield colors.dim(`${margin}not run: ${printable(part.slice(0, LONGEST_LINE))}`);
      }
    }
  }
  const others = new Set(frames.filter((frame) => !isShown(frame)).map(({ name }) => printable(name)));
  if (others.size > 0)
    yield colors.dim(`  It also ran ${[...others].join(', ')}. Ask for ${which} of its step to see them.`);
  if (frames.length === 0 && !cut) yield colors.dim("  It is not in the game's own files.");
  if (cut)
    yield colors.yellow(
      `  Cut after ${counted(cut.limit, 'stop')}. The counts are of all ${counted(cut.statements, 'statement')}.`,
    );
  for (const made of call.made) yield `  made #${made.effect} at ${at(made)}`;
  for (const wrote of call.wrote) yield `  wrote ${formatPath(wrote.path)} at ${at(wrote)}`;
  if (call.kind === 'derive') for (const read of call.reads) yield `  read ${readText(read)}`;
  if (call.kind === 'derive' && call.moreReads) yield colors.dim('  … and more');
  if (failure) yield colors.red(`  ${failure.kind} at ${at(failure)}: ${failure.message}`);
}

export function* stackText(stack: StackEntry[], { nameOf }: Sources, colors: Colors): Generator<string> {
  for (const { name, file, line, variables } of stack) {
    yield `${colors.bold(printable(name))}  ${printable(nameOf(file))}:${line}`;
    for (const { name, text, place } of variables)
      yield `  ${name} = ${text}${place ? colors.dim(`  ${placeText(place)}`) : ''}`;
  }
}

export function* countsText(
  { file }: CodeFile,
  { counts, skipped, partial }: LineCounts,
  { linesOf }: Sources,
  colors: Colors,
): Generator<string> {
  const byLine = new Map(counts.map(({ line, count }) => [line, count]));
  const lines = linesOf(file);
  for (const [index, text] of (lines.at(-1) ? lines : lines.slice(0, -1)).entries()) {
    const count = byLine.get(index + 1);
    // It may have run in a step that was left out.
    const isNever = count === 0 && skipped.length === 0 && !partial;
    const times = isNever ? 'never' : `${partial ? '≥' : ''}${count}×`;
    const shown = sourceLine(count === undefined ? '' : times, index + 1, text);
    yield isNever ? colors.yellow(shown) : shown;
  }
}
