// A step runs a line if one of its rules, reactions, apply handlers or derives does, which is how hits are counted too.
// The hooks count more than that: an invariant, a schema or `moves` may call the same helper.
import { sitesOnLine } from '../../stepping/code-map.ts';
import type { SourceLocation } from '../../values/user-error.ts';
import type { BlockCounter } from '../block-counter.ts';
import type { Goal } from './goal.ts';

/** It hears only of a game that has gone through `hooks.wrap`. */
export function lineGoal(line: SourceLocation, { hooks, totals }: BlockCounter): Goal {
  const sites = sitesOnLine(hooks.map, line);
  const first = sites[0]!;
  const place = `${line.file}:${line.line}`;
  const ranInStep = new Set<number>();
  let runsInDerive = false;

  hooks.around = (kind, _name, run) => {
    const before = sites.map((site) => hooks.counts[site]!);
    try {
      return run();
    } finally {
      for (const [index, site] of sites.entries()) if (hooks.counts[site]! > before[index]!) ranInStep.add(site);
      runsInDerive ||= kind === 'derive' && hooks.counts[first]! > before[0]!;
    }
  };

  return {
    ...{ isMetAtStart: () => false, conditionsMet: () => 0, conditions: 0 },
    beforeStep: () => ranInStep.clear(),
    isMetBy: () => ranInStep.has(first),
    needsFreshDerives: () => runsInDerive,
    hint: () =>
      totals[first]! > 0
        ? `${place} ran, but in no step. Lines of setup, moves, schemas, invariants, outcome and the view are no part of a step.`
        : undefined,
    remark: () =>
      sites.some((site) => hooks.map.sites[site]!.kind === 'statement' && !ranInStep.has(site))
        ? `Only part of ${place} ran. To search for the rest, put it on a line of its own.`
        : undefined,
  };
}
