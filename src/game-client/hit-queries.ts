import type { History } from '../history/history.ts';
import { Buckets } from '../history/timeline.ts';
import type { CodeTarget, Hit, HitQuery, HitsPage, LineCounts } from '../stepping/answers.ts';
import { fileNumber, sitesByLine, sitesOnLine, variablesAt } from '../stepping/code-map.ts';
import { siteFor } from '../stepping/evaluate.ts';
import type { ProbeQuery } from '../stepping/probe.ts';
import { equal } from '../values/equal.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { assertPlayable } from './input-source.ts';
import type { SlotName } from './protocol.ts';
import { Scan } from './scan.ts';
import type { Stepper } from './stepper.ts';

const MOST_LISTED = 200_000;
/** Each scan that is kept has an engine in the game's process. */
const MOST_SCANS = 8;

/** A scan with what it has found, kept so that the next question goes on from there. */
interface KeptScan {
  scan: Scan;
  history: History;
  /** The query, in JSON. */
  key: string;
  slot: SlotName;
  hits: Hit[];
  total: number;
}

const kept = new WeakMap<Stepper, KeptScan[]>();

/** The site and the expression that a question is about. Refuses a line that has no statement, and a bad expression. */
export async function probeFor(stepper: Stepper, { file, line, column, expression }: HitQuery): Promise<ProbeQuery> {
  const { map } = stepper;
  const sites = sitesOnLine(map, { file, line }, column);
  if (!expression?.trim()) return { site: sites[0] };
  const read = await stepper.readExpression(
    expression,
    sites.flatMap((site) => [...variablesAt(map, site).keys()]),
  );
  return { site: siteFor(map, sites, read), expression: read };
}

function keptScan(stepper: Stepper, history: History, query: ProbeQuery): KeptScan {
  assertPlayable(history);
  const key = JSON.stringify(query);
  const scans = getOrAdd(kept, stepper, () => []);
  const index = scans.findIndex((each) => each.history === history && each.key === key);
  // The one that was used last comes last.
  if (index >= 0) return (scans.push(...scans.splice(index, 1)), scans.at(-1)!);
  const slot = scans.length < MOST_SCANS ? (`scan ${scans.length}` as SlotName) : scans.shift()!.slot;
  const scan = new Scan(stepper.client, slot, history, query, (hits) => {
    entry.total += hits.length;
    for (const hit of hits.slice(0, MOST_LISTED - entry.hits.length)) entry.hits.push(hit);
  });
  const entry: KeptScan = { scan, history, key, slot, hits: [], total: 0 };
  scans.push(entry);
  return entry;
}

/** How often each line of a file has run, after a little more replaying, up to step `last`. One replay serves every file. */
export async function lineCounts(stepper: Stepper, history: History, file: string, last?: number): Promise<LineCounts> {
  const lines = sitesByLine(stepper.map, fileNumber(stepper.map, file));
  const { scan } = keptScan(stepper, history, {});
  await scan.advance(last);
  return { ...scan.progress, counts: [...lines].map(([line, [site]]) => ({ line, count: scan.counts[site!] ?? 0 })) };
}

/** A page of the times that a line ran, in order, after a little more replaying, up to step `last`. */
export async function hits(
  stepper: Stepper,
  history: History,
  query: HitQuery,
  start: number,
  count: number,
  near?: { step: number; target?: CodeTarget | undefined },
  last?: number,
): Promise<HitsPage> {
  const found = keptScan(stepper, history, await probeFor(stepper, query));
  await found.scan.advance(last);
  return {
    ...found.scan.progress,
    total: found.total,
    listed: found.hits.length,
    rows: found.hits.slice(start, start + count),
    nearest: near && found.scan.progress.scanned >= near.step ? nearest(found.hits, near.step, near.target) : undefined,
  };
}

/** One step may have many hits, so the one that `target` stands for comes before the step's first. */
function nearest(listed: Hit[], step: number, target: CodeTarget | undefined): number {
  const own = listed.findIndex((hit) => hit.step === step && equal(hit.target, target));
  const next = own >= 0 ? own : listed.findIndex((hit) => hit.step >= step);
  return next >= 0 ? next : Math.max(0, listed.length - 1);
}

/**
 * Where the hits that `hits` has listed so far lie on the timeline: how many are in each bucket of `timeline`, given
 * the same `from`, `to` and `buckets`. It replays nothing.
 */
export async function hitBuckets(
  stepper: Stepper,
  history: History,
  query: HitQuery,
  from: number,
  to: number,
  buckets: number,
): Promise<number[]> {
  const counts = new Array<number>(new Buckets(from, to, buckets).count).fill(0);
  for (const { cursor } of keptScan(stepper, history, await probeFor(stepper, query)).hits) {
    const effect = cursor.effect ?? Math.min(history.firstEffect(cursor.step), history.effectCount - 1);
    if (effect >= from && effect < to) counts[Math.floor(((effect - from) / (to - from)) * counts.length)]!++;
  }
  return counts;
}
