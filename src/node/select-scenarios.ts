import { didYouMean } from '../values/suggest.ts';
import type { GoldenMode } from './golden.ts';
import type { ScenarioPlan } from './plan-scenarios.ts';

/** The options of `vera test` that say which scenarios run, and what becomes of their golden traces. */
interface Choice {
  filter?: string | undefined;
  shard?: { index: number; count: number };
  mutate?: boolean;
  update?: boolean;
}

export interface Selection {
  names: string[];
  matching: number;
  chosen: number;
  /** Those chosen, where they are needed again. */
  plans: ScenarioPlan[];
}

/** Scenarios start to run while later files are still unread, so `selection` is filled in as it goes. */
export function* select(
  all: Iterable<ScenarioPlan>,
  { filter = '', shard, mutate }: Choice,
  selection: Selection,
): Generator<ScenarioPlan, void> {
  const { index = 1, count = 1 } = shard ?? {};
  for (const plan of all) {
    selection.names.push(plan.name);
    if (![plan.name, plan.file].some((text) => text.toLowerCase().includes(filter.toLowerCase()))) continue;
    if (selection.matching++ % count !== index - 1) continue;
    selection.chosen++;
    if (mutate) selection.plans.push(plan);
    yield plan;
  }
}

export function whyNone({ names, matching }: Selection, paths: string[], { filter = '', shard }: Choice): string {
  if (names.length === 0)
    return `No tests found in ${paths.join(', ')}. Scenarios are files named NAME.scenario.yaml or NAME.scenario.json.`;
  if (matching > 0)
    return `No tests found in shard ${shard!.index}/${shard!.count}: there are only ${matching}. Use fewer shards.`;
  const words = names.flatMap((name) => [name, ...name.split(' ')]);
  const hint = didYouMean(filter.toLowerCase(), words);
  return `No tests found: none of the ${names.length} scenarios has "${filter}" in its name or path.${hint}`;
}

export function goldenMode({ update, mutate }: Choice): GoldenMode {
  if (mutate) return 'compare';
  if (update) return 'update';
  return ['', '0', 'false'].includes(process.env.CI ?? '') ? 'create' : 'compare';
}
