<!-- @component Stands in for the first screen while a game or a file is awaited. -->
<script lang="ts">
  import type { LiveInfo } from '../../../src/server/api.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import EarlierRuns from '../frame/EarlierRuns.svelte';
  import AttachLines from './AttachLines.svelte';

  let { live }: { live: LiveInfo } = $props();
</script>

<main class="scroll">
  <div class="stack">
    {#if live.following}
      <h1 class="wrap">Waiting for {live.following}</h1>
      <p class="dim">
        It is not there yet, or has no whole line. Run the game that writes it, and its steps appear here.
      </p>
      {#if live.fileProblem}<p class="warn wrap" role="alert">{live.fileProblem}</p>{/if}
    {:else}
      <h1>Waiting for a running game</h1>
      <AttachLines {live} />
    {/if}
    <p><ActionButton action="open">Open a file instead…</ActionButton></p>
    <EarlierRuns />
  </div>
</main>

<style>
  div {
    max-width: 680px;
    margin: 14vh auto 30px;
    padding: 0 20px;
    gap: 14px;
  }
  h1 {
    font-size: 20px;
    font-weight: 600;
  }
</style>
