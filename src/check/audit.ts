import { listingName } from '../core/compile.ts';
import type { Declared, Gap, Listing } from './declared.ts';
import { unused, type Link, type PartKind, type Usage, type Wiring } from './wiring.ts';

export interface Part extends Usage {
  /** How it is unwired, if it is. */
  gap?: Gap | undefined;
  /** The gap, in a few words. */
  note?: string | undefined;
  /** The game lists the gap as intended, or it follows from one that the game lists. */
  intended?: true | undefined;
  /** On a reaction: the `Domain.*` keys that it is listed under. */
  wildcards?: string[] | undefined;
  /** On a reaction that is silent under only some of its triggers: those. */
  triggers?: string[] | undefined;
  /** It can lead back to itself. Parts of one cycle have the same number. */
  cycle?: number | undefined;
}

/** What was seen, beside what there is to see. */
export interface Audit {
  /** How many steps each "never" rests on. */
  steps: number;
  parts: Part[];
  /** A reaction that was never called has a link with no count. */
  links: Link[];
}

const KINDS: PartKind[] = ['command', 'effect', 'reaction', 'derive'];

const NOTES: Record<Gap, string> = {
  unsent: 'never sent',
  rejected: 'always rejected',
  unemitted: 'never emitted',
  inert: 'never changed anything',
  silent: 'never returned anything',
  unread: 'never read',
};

/** Without `declared`, as for a trace whose game is not at hand, it knows only the parts that ran. */
export function audit(wiring: Wiring, declared?: Declared): Audit {
  const parts = new Map<string, Part>();
  for (const kind of KINDS) {
    const seen = new Map(wiring.parts.filter((part) => part.kind === kind).map((part) => [part.name, part]));
    for (const name of new Set([...(declared?.parts[kind] ?? []), ...seen.keys()])) {
      const usage = seen.get(name) ?? unused(kind, name);
      const gap = gapOf(usage);
      const intended = (gap && declared?.intended[gap]?.includes(name)) || undefined;
      parts.set(usage.id, { ...usage, gap, note: gap && NOTES[gap], intended });
    }
  }
  const links = [...wiring.links];
  for (const [name, listings] of declared?.reactions ?? [])
    auditReaction(parts.get(`reaction ${name}`)!, listings, parts, links, declared!.intended.silent ?? []);
  markCycles(parts, links);
  return { steps: wiring.steps, parts: [...parts.values()], links };
}

/** A reaction has to answer under each trigger that it is listed under. Links that never ran are added to `links`. */
function auditReaction(
  part: Part,
  listings: Listing[],
  parts: Map<string, Part>,
  links: Link[],
  excused: readonly string[],
): void {
  const linkFrom = (type: string): Link => {
    const from = `effect ${type}`;
    const known = links.find((link) => link.from === from && link.to === part.id);
    return known ?? links[links.push({ from, to: part.id, count: 0, useful: 0 }) - 1]!;
  };
  const wildcards = listings.map(({ trigger }) => trigger).filter((trigger) => trigger.endsWith('.*'));
  if (wildcards.length > 0) part.wildcards = wildcards;
  const silent = listings.filter(({ types }) => {
    if (types.map(linkFrom).some(({ useful }) => useful > 0)) return false;
    // An effect that is never emitted is reported in its own right. Its reaction is too, if it has no other work.
    const effects = types.map((type) => parts.get(`effect ${type}`)!);
    return effects.some(({ gap, intended }) => gap !== 'unemitted' || (part.gap && !intended));
  });
  const unexcused = silent.filter(
    ({ trigger }) => !excused.includes(part.name) && !excused.includes(listingName(part.name, trigger)),
  );
  if (!part.gap && silent.length > 0) {
    part.gap = 'silent';
    part.triggers = (unexcused.length > 0 ? unexcused : silent).map(({ trigger }) => trigger);
    part.note = `${NOTES.silent} under ${part.triggers.join(' or ')}`;
  }
  if (part.gap && unexcused.length === 0) part.intended = true;
}

/** The parts that fail a check. */
export function unwired({ parts }: Audit): Part[] {
  return parts.filter(({ gap, intended }) => gap && !intended);
}

/** A part that a fault cut short is wired: the fault is reported in its own right. */
function gapOf({ kind, count, useful, failed }: Usage): Gap | undefined {
  if (useful > 0 || failed > 0) return undefined;
  if (kind === 'command') return count === 0 ? 'unsent' : 'rejected';
  if (kind === 'effect') return count === 0 ? 'unemitted' : 'inert';
  return kind === 'reaction' ? 'silent' : 'unread';
}

function markCycles(parts: Map<string, Part>, links: readonly Link[]): void {
  const next = new Map([...parts.keys()].map((id) => [id, [] as string[]]));
  for (const { from, to, useful } of links) if (useful > 0) next.get(from)!.push(to);
  const reach = new Map<string, Set<string>>();
  for (const [id, first] of next) {
    const reached = new Set(first);
    for (const each of reached) for (const further of next.get(each)!) reached.add(further);
    reach.set(id, reached);
  }
  let cycles = 0;
  for (const [id, part] of parts) {
    if (part.cycle || !reach.get(id)!.has(id)) continue;
    cycles++;
    for (const other of reach.get(id)!) if (reach.get(other)!.has(id)) parts.get(other)!.cycle = cycles;
  }
}
