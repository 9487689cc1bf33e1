<!-- @component The ways to break the game that no scenario noticed, under the lines that they are on. -->
<script lang="ts">
  import type { MissedMutant } from '../../../src/server/api.ts';
  import { printable } from '../../../src/values/format.ts';
  import { figure } from '../../state/words.ts';
  import Section from '../../widgets/Section.svelte';
  import SourceLink from '../../widgets/SourceLink.svelte';

  const PAGE = 100;

  let { missed }: { missed: MissedMutant[] } = $props();
  let shown = $state(PAGE);
  const placeOf = (mutant?: MissedMutant): string => `${mutant?.file}:${mutant?.line} ${mutant?.name}`;
  const after = ({ scenario }: MissedMutant): string =>
    scenario ? `after ${scenario.file.split('/').at(-1)}:${scenario.line}, ` : '';
</script>

<Section name="Missed mutants">
  <ul>
    {#each missed.slice(0, shown) as mutant, index (index)}
      {const { part, name, change, evidence, scenario } = $derived(mutant)}
      <li>
        {#if placeOf(mutant) !== placeOf(missed[index - 1])}
          <p class="line">
            <span class="grow wrap"><span class="dim">{part}</span> <strong>{printable(name)}</strong></span>
            <SourceLink at={mutant} />
          </p>
        {/if}
        <p class="change wrap">
          {printable(change)}:
          <span class="dim" title={scenario?.file}>{printable(after(mutant))}{evidence}</span>
        </p>
      </li>
    {/each}
  </ul>
  {#if missed.length > shown}
    <p>
      <button class="link" onclick={() => (shown += PAGE)}>Show more ({figure(missed.length - shown)} left)</button>
    </p>
  {/if}
</Section>

<style>
  strong {
    font-weight: 600;
  }
  .change {
    padding: 0 14px 2px 28px;
  }
</style>
