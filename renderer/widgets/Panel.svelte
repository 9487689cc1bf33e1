<script lang="ts">
  import type { Snippet } from 'svelte';
  import Guarded from './Guarded.svelte';

  let { name, aside, children }: { name: string; aside?: Snippet; children: Snippet } = $props();
</script>

<section class="column grow" aria-label={name}>
  <header class="row">
    <h2 class="caption">{name}</h2>
    <div class="row grow dim small">{@render aside?.()}</div>
  </header>
  <Guarded>{@render children()}</Guarded>
</section>

<style>
  section {
    height: 100%;
  }
  header {
    flex: none;
    min-height: 33px;
    padding: 0 14px;
  }
  div {
    justify-content: flex-end;
    gap: 4px;
  }
</style>
