<!-- @component A captioned group inside a pane. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { name, aside, children }: { name: string; aside?: Snippet; children: Snippet } = $props();
</script>

<div class="section" role="group" aria-label={name}>
  <div class="line head">
    <h3 class="caption grow clip">{name}</h3>
    {@render aside?.()}
  </div>
  {@render children()}
</div>

<style>
  .section {
    padding: 5px 0 10px;
  }
  .head {
    flex-wrap: wrap;
    gap: 0 2px;
  }
  h3 {
    flex-basis: auto;
  }
  .head.head:hover {
    background: none;
  }
  .section > :global(p) {
    padding: 2px 14px;
  }
</style>
