<!-- @component Why there is nothing to show, and what to do next. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children, next }: { title: string; children: Snippet; next?: Snippet } = $props();
</script>

<div class="column">
  <p class="title">{title}</p>
  <p class="dim">{@render children()}</p>
  {#if next}<p class="row next">{@render next()}</p>{/if}
</div>

<style>
  div {
    flex: 1 0 auto;
    align-items: center;
    justify-content: center;
    gap: 3px;
    padding: 12px 20px;
    text-align: center;
  }
  p {
    max-width: 420px;
    overflow-wrap: anywhere;
  }
  .title {
    font-weight: 550;
  }
  .next {
    margin-top: 7px;
  }
</style>
