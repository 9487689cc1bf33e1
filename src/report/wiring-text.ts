import { unwired, type Audit, type Part } from '../check/audit.ts';
import type { PartKind } from '../check/wiring.ts';
import { listingName } from '../core/compile.ts';
import type { Colors } from '../text/step.ts';
import { formatValue, printable } from '../values/format.ts';
import { defined } from '../values/kind.ts';
import { plural } from '../values/plural.ts';

const HEADINGS: Record<PartKind, [string, string, string]> = {
  command: ['Commands', 'sent', 'accepted'],
  effect: ['Effects', 'emitted', 'changed'],
  reaction: ['Reactions', 'called', 'answered'],
  derive: ['Derives', 'computed', ''],
};

/** As `counted`, with the thousands marked. */
export function tallied(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${plural(amount, noun)}`;
}

/** The table of every part, and then what is unwired. `basis` is the play that it rests on, as in "3 scenarios". */
export function* wiringLines(audit: Audit, basis: string, colors: Colors): Generator<string> {
  const { bold, dim, red } = colors;
  const width = Math.min(40, Math.max(10, ...audit.parts.map(({ name }) => printable(name).length + 2)));
  const row = (name: string, count: string, useful: string): string =>
    name.padEnd(width) + count.padStart(10) + useful.padStart(10);
  for (const [kind, heading] of Object.entries(HEADINGS)) {
    const parts = audit.parts.filter((part) => part.kind === kind);
    if (parts.length > 0) yield bold(row(...heading).trimEnd());
    for (const part of parts) {
      const { name, count, useful, failed, gap, intended, cycle } = part;
      const notes = [
        gap && (intended ? dim(`${noteOf(part)}, as intended`) : red(noteOf(part))),
        failed > 0 && dim(`${failed.toLocaleString('en')} failed`),
        cycle && dim(`cycle ${cycle}`),
      ];
      const numbers = row(
        `  ${printable(name)}`,
        count.toLocaleString('en'),
        kind === 'derive' ? '' : useful.toLocaleString('en'),
      );
      yield `${numbers}  ${notes.filter(Boolean).join(', ')}`.trimEnd();
    }
  }
  yield '';
  yield* unwiredLines(audit, basis, colors);
}

export function* unwiredLines(audit: Audit, basis: string, { bold, dim, red }: Colors): Generator<string> {
  const gaps = unwired(audit);
  const play = `${tallied(audit.steps, 'step')} of ${basis}`;
  if (gaps.length === 0) return yield `Nothing was unwired in ${play}.`;
  yield bold(`Unwired in ${play}:`);
  for (const part of gaps) {
    const names = part.triggers?.map((trigger) => formatValue(listingName(part.name, trigger)));
    const excuse = `intended.${part.gap}${names ? `: ${names.join(', ')}` : ''}`;
    yield `  ${part.kind} ${bold(printable(part.name))}: ${red(noteOf(part))}${evidenceOf(part)} ${dim(`[${excuse}]`)}`;
  }
}

function noteOf({ note }: Part): string {
  return printable(note!);
}

function evidenceOf({ kind, count, reason, useful }: Part): string {
  if (count === 0 || useful > 0) return kind === 'reaction' && count === 0 ? ' (never called)' : '';
  const first = reason === undefined ? '' : `, first with ${formatValue(reason)}`;
  return ` (${HEADINGS[kind][1]} ${tallied(count, 'time')}${first})`;
}

export function wiringJson(audit: Audit): { unwired: object[]; wiring: object } {
  const plain = ({ example, ...part }: Part): object => defined(part);
  return { unwired: unwired(audit).map(plain), wiring: { ...audit, parts: audit.parts.map(plain) } };
}
