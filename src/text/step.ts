import { sourceTree, type CauseLink, type SourceNode } from '../trace/causes.ts';
import { describeChange, describeEdit, describeRoll } from '../trace/describe.ts';
import type { PlacedStep, ShownStep } from '../trace/entries.ts';
import { lapsedRolls } from '../trace/forced-rolls.ts';
import type { Call, StepError } from '../trace/step.ts';
import type { Change } from '../values/change.ts';
import { formatPayload, formatValue, printable, describeTagged } from '../values/format.ts';

type Paint = (text: string) => string;
export type Colors = Record<'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan' | 'magenta', Paint>;

interface TextOptions {
  colors?: Colors;
  /** How many of an effect's changes are listed. */
  mostChanges?: number;
}

const same: Paint = (text) => text;
export const PLAIN: Colors = { bold: same, dim: same, red: same, green: same, yellow: same, cyan: same, magenta: same };
const ROOM = 160;
const DEEPEST_INDENT = 120;

export function changeText(change: Change, colors = PLAIN): string {
  return describeChange(change, colors, ROOM);
}

export function changeLines(changes: readonly Change[], { colors = PLAIN, mostChanges = 50 }: TextOptions): string[] {
  const lines = changes.slice(0, mostChanges).map((change) => changeText(change, colors));
  if (changes.length > mostChanges) lines.push(colors.dim(`… and ${changes.length - mostChanges} more changes`));
  return lines;
}

function stepTitle({ step, number, restoredTo }: PlacedStep, { bold, dim, red, yellow }: Colors = PLAIN): string {
  const { turn, command, edit, rejected, error } = step;
  const what = command ? describeTagged(command, ROOM) : edit && describeEdit(edit, restoredTo);
  const outcome = error
    ? red('failed, undone')
    : rejected === undefined
      ? ''
      : yellow(`rejected: ${printable(rejected)}`);
  return [bold(`Step ${number}`), dim(`turn ${turn}`), what && bold(what), outcome].filter(Boolean).join('  ');
}

export function errorLines({ code, message, chain, ...place }: StepError, { red }: Colors = PLAIN): string[] {
  const lines = `${code}: ${message}`.split('\n').map((text) => red(printable(text)));
  if (chain.length > 0) lines.push(printable(`  in ${chain.map(({ kind, name }) => `${kind} ${name}`).join(' → ')}`));
  return [...lines, ...stackLines(place)];
}

/** A line for each call of an error's stack, or else one for its place. */
export function stackLines({ file, line, stack }: Pick<StepError, 'file' | 'line' | 'stack'>): string[] {
  if (!stack) return file ? [printable(`  at ${file}${line === undefined ? '' : `:${line}`}`)] : [];
  return stack.map(({ name, file, line }) => printable(`  at ${file}:${line}${name ? ` (${name})` : ''}`));
}

/** A step's source tree with each effect's changes. Reactions that did nothing are left out. */
export function* stepLines(shown: ShownStep, options: TextOptions = {}): Generator<string> {
  const { colors = PLAIN } = options;
  const { step, firstEffect, only } = shown;
  yield stepTitle(shown, colors);
  for (const { index, value } of lapsedRolls(step))
    yield colors.yellow(`   Roll ${index + 1} was forced to ${formatValue(value)}, which no longer applies.`);
  if (step.edit) for (const line of changeLines(step.edit.changes, options)) yield `   ${line}`;

  const wanted = ({ effect, call }: CauseLink): boolean => {
    if (effect !== undefined) return only?.has(effect) ?? true;
    const made = step.calls[call!]!;
    return !only && (made.kind === 'rule' || Boolean(made.rolls ?? made.presentation) || call === step.error?.call);
  };
  // A stack, not recursion: a chain of follow-ups can be as long as the work limit.
  const stack: { node: SourceNode; indent: string; last: boolean }[] = [];
  const open = ({ children }: SourceNode, indent: string): boolean => {
    children.toReversed().forEach((node, index) => stack.push({ node, indent, last: index === 0 }));
    return children.length > 0;
  };
  open(sourceTree(step, wanted), '');
  for (let next; (next = stack.pop());) {
    const { node, indent, last } = next;
    const inner = indent.length < DEEPEST_INDENT ? indent + (last ? '   ' : '│  ') : indent;
    const lead = colors.dim(indent + (last ? '└─ ' : '├─ '));
    const margin = colors.dim(inner + (open(node, inner) ? '│ ' : '  '));
    if (node.call !== undefined) {
      yield lead + callText(step.calls[node.call]!, colors, !only);
      continue;
    }
    const { effect, changes } = step.effects[node.effect!]!;
    const id = colors.dim(`#${firstEffect + node.effect!}`);
    const parts = [
      id,
      colors.cyan(printable(effect.type)),
      formatPayload(effect, ROOM),
      step.error && colors.red('(undone)'),
    ];
    yield lead + parts.filter(Boolean).join(' ');
    for (const line of changeLines(changes, options)) yield margin + line;
  }
  if (step.error) yield* errorLines(step.error, colors);
}

function callText(call: Call, { dim, magenta, yellow }: Colors, withCues: boolean): string {
  const parts = [magenta(`${call.kind} ${printable(call.name)}`)];
  if (call.kind === 'reaction' && call.guessed) parts.push(yellow('(parent guessed)'));
  if (call.kind === 'rule' && call.command) parts.push(formatPayload(call.command), dim('(follow-up)'));
  if (call.kind === 'rule' && call.rejected !== undefined) parts.push(yellow(`rejected: ${printable(call.rejected)}`));
  if (call.rolls) {
    const more = call.rolls.length > 8 ? `, and ${call.rolls.length - 8} more` : '';
    parts.push(dim(`rolled ${call.rolls.slice(0, 8).map(describeRoll).join(', ')}${more}`));
  }
  if (withCues && call.presentation) parts.push(dim(`presented ${formatValue(call.presentation, ROOM).slice(1, -1)}`));
  return parts.filter(Boolean).join(' ');
}
