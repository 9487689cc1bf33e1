<!-- @component The first items of a list that is usually short, and more of them on request. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import { figure } from '../state/words.ts';

  let { items, first, item }: { items: readonly Item[]; first: number; item: Snippet<[Item, number]> } = $props();
  let more = $state(0);
</script>

{#each items.slice(0, first + more) as value, index (index)}{@render item(value, index)}{/each}
{#if items.length > first + more}
  <button class="line dim small" onclick={() => (more = more * 2 + 100)}>
    {figure(items.length - first - more)} more…
  </button>
{/if}
