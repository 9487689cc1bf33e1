<!--
@component A list whose elements belong to their items, not to their places. So the focus stays on an item when the list
changes, and is not handed to whatever takes its place. Items may share a key.
-->
<script lang="ts" generics="Item">
  import { tick, type Snippet } from 'svelte';

  interface Props {
    items: readonly Item[];
    keyOf: (item: Item, index: number) => string | number;
    item: Snippet<[Item, number]>;
  }
  let { items, keyOf, item }: Props = $props();
  const entries = $derived.by(() => {
    const seen: Record<string, number> = Object.create(null);
    return items.map((value, index) => {
      const key = keyOf(value, index);
      return { value, key: `${(seen[key] = (seen[key] ?? 0) + 1)} ${key}` };
    });
  });

  // A browser takes the focus from an element that is moved.
  $effect.pre(() => {
    void entries;
    const focused = document.activeElement;
    if (!(focused instanceof HTMLElement) || focused === document.body) return;
    void tick().then(() => document.activeElement === document.body && focused.focus());
  });
</script>

<!-- Entries are new each time. The derived value keeps an item that is the same object from being drawn again. -->
{#each entries as entry, index (entry.key)}{const value = $derived(entry.value)}{@render item(value, index)}{/each}
