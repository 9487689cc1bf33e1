<!-- @component The first items of a list that is usually short, and more of them on request. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import { figure } from '../state/words.ts';
  import Keyed from './Keyed.svelte';

  interface Props {
    items: readonly Item[];
    first: number;
    /** Give it where items can be pressed, and the list can change under the focus. */
    keyOf?: (item: Item, index: number) => string | number;
    item: Snippet<[Item, number]>;
  }
  let { items, first, keyOf = (_, index) => index, item }: Props = $props();
  let more = $state(0);
</script>

<Keyed items={items.slice(0, first + more)} {keyOf} {item} />
{#if items.length > first + more}
  <button class="line dim small" onclick={() => (more = more * 2 + 100)}>
    {figure(items.length - first - more)} more…
  </button>
{/if}
