<!-- @component What a check found. -->
<script lang="ts">
  import type { CheckResult } from '../../../src/server/api.ts';
  import { formatValue, printable } from '../../../src/values/format.ts';
  import { count } from '../../state/words.ts';
  import Section from '../../widgets/Section.svelte';
  import SourceLink from '../../widgets/SourceLink.svelte';
  import type { Checking } from '../../state/checking.svelte.ts';
  import { describePart } from './part-words.ts';
  import UnreachedLines from './UnreachedLines.svelte';

  const MOST_OUTCOMES = 20;

  let { result, checking, outdated }: { result: CheckResult; checking: Checking; outdated: boolean } = $props();
  const { faults, unwired, wiring, runs, scenarios, seed, ok, searched, outcomes, cutShort } = $derived(result);
</script>

<p class="summary" role="status">
  <strong class={ok ? 'good' : 'bad'}>
    {ok
      ? 'No faults, and nothing unwired'
      : `${count(faults.length, 'fault')} and ${count(unwired.length, 'unwired part')}`}
  </strong>
  <span class="dim">
    in {count(wiring.steps, 'step')}: {count(runs, 'game')} from seed {seed}{searched > 0
      ? ' with a search'
      : ''}{scenarios > 0 ? `, and ${count(scenarios, 'scenario')}` : ''}.
  </span>
  {#if outdated}<span class="warn">The game has changed since. Run the check again.</span>{/if}
  {#each new Set(cutShort) as note (note)}<span class="warn">{note}</span>{/each}
</p>
{#if faults.length > 0}
  <Section name="Faults">
    <ul>
      {#each faults as { code, message, chain, file, line, commands, reproduced }, index (index)}
        <li class="line">
          <button class="fault grow" title="Open at the failing step" onclick={() => checking.openFinding(index)}>
            <span>
              <strong class="bad mono">{code}</strong>
              <span class="dim small">
                in {chain.at(-1)?.kind}
                {chain.at(-1)?.name}, after {count(commands.length, 'command')}
              </span>
            </span>
            <span class="wrap">{message}</span>
          </button>
          <SourceLink at={file ? { file, line: line ?? 1 } : undefined} />
          {#if reproduced}
            <button
              class="quiet"
              aria-label="Save fault {index + 1} as a test"
              onclick={() => checking.saveFinding(index)}
            >
              Save test
            </button>
          {/if}
        </li>
      {/each}
    </ul>
  </Section>
{/if}
{#if unwired.length > 0}
  <Section name="Unwired">
    <ul>
      {#each unwired as part (part.id)}
        <li class="line">
          <span><span class="dim">{part.kind}</span> <strong>{printable(part.name)}</strong></span>
          <span class="grow clip">{describePart(part)}</span>
          <code class="dim" title="If this is on purpose, add the name to this list in the game">
            intended.{part.gap}
          </code>
        </li>
      {/each}
    </ul>
  </Section>
{/if}
{#if outcomes.length > 0}
  <Section name="Outcomes">
    <ul>
      {#each outcomes.slice(0, MOST_OUTCOMES) as { outcome, games }, index (index)}
        <li class="line">
          <span class="mono clip">{outcome === null ? 'still open' : formatValue(outcome)}</span>
          <span class="dim grow">{games > 0 ? count(games, 'random game') : 'only in the search'}</span>
        </li>
      {/each}
      {#if outcomes.length > MOST_OUTCOMES}<li class="line dim">and {outcomes.length - MOST_OUTCOMES} more</li>{/if}
    </ul>
  </Section>
{/if}
<UnreachedLines ranges={result.unreached} />

<style>
  .summary {
    padding: 4px 14px 6px;
  }
  strong {
    font-weight: 600;
  }
  li {
    align-items: baseline;
  }
  .fault {
    display: grid;
    padding: 4px 0;
  }
</style>
