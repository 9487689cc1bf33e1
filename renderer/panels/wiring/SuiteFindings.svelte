<!-- @component What the scenarios fail to reach, or to notice. -->
<script lang="ts">
  import type { SuiteReport } from '../../../src/server/api.ts';
  import { count, figure } from '../../state/words.ts';
  import MissedMutants from './MissedMutants.svelte';
  import UnreachedLines from './UnreachedLines.svelte';

  let { report, outdatedBy }: { report: SuiteReport; outdatedBy: 'game' | 'scenarios' | undefined } = $props();
  const { passed, failed, coverage, mutants } = $derived(report);
</script>

<p role="status">
  {#if failed > 0}
    <strong class="bad">{figure(failed)} of {count(passed + failed, 'scenario')} failed.</strong>
    {#if mutants === null}Nothing was mutated: a suite that fails already cannot tell a mutant from the game.{/if}
  {:else if mutants}
    <strong class={mutants.missed.length > 0 ? 'bad' : 'good'}>
      {count(mutants.caught, 'mutant')} caught, {mutants.missed.length > 0 ? figure(mutants.missed.length) : 'none'} missed
    </strong>
    <span class="dim">
      by {count(passed, 'scenario')}{mutants.harmless > 0
        ? `, and ${figure(mutants.harmless)} left out for altering nothing`
        : ''}.
    </span>
  {:else}
    <strong class="good">
      {count(passed, 'scenario')} passed{coverage?.unreached.length ? '' : ', and reached every line'}.
    </strong>
  {/if}
  {#if outdatedBy}
    <span class="warn">The {outdatedBy === 'game' ? 'game has' : 'scenarios have'} changed since. Run them again.</span>
  {/if}
</p>
{#if mutants?.missed.length}<MissedMutants missed={mutants.missed} />{/if}
{#if coverage}<UnreachedLines ranges={coverage.unreached} />{/if}

<style>
  p {
    padding: 4px 14px 6px;
  }
  strong {
    font-weight: 600;
  }
</style>
