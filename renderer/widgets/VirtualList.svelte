<!-- @component A list of any length that draws only the rows in sight, and says which of them to fetch. -->
<script lang="ts" module>
  export const ROW_HEIGHT = 25;
  export const FIRST_PAGE: [start: number, count: number] = [0, 120];
</script>

<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { clamp } from '../state/viewport.svelte.ts';
  import { rowOffsets } from './row-offsets.ts';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    total: number;
    /** The rows known to have a heading, ascending. It may grow as pages arrive. */
    headed?: readonly number[];
    /** A row to bring into sight, and to keep there until the user scrolls. */
    reveal?: number | undefined;
    onpage: (page: [start: number, count: number]) => void;
    row: Snippet<[number]>;
  }
  let { total, headed = [], reveal, onpage, row, ...rest }: Props = $props();

  // Browsers cap an element's height, so a longer list maps onto a shorter scrollbar.
  const TALLEST = 4_000_000;
  const PAGE = 40;
  let element: HTMLDivElement;
  let height = $state(0);
  let scrollTop = $state(0);
  let anchor = $state.raw({ row: 0, within: 0 });
  let pinned = $derived(reveal);

  const offsets = $derived(rowOffsets(total, ROW_HEIGHT, headed));
  const full = $derived(offsets.topOf(total));
  const scale = $derived(full > TALLEST ? (TALLEST - height) / (full - height) : 1);
  // It follows the offsets at once. A moment behind, it would draw and fetch other rows, whose headings move it again.
  const top = $derived.by(() => {
    const y = offsets.topOf(anchor.row) + anchor.within;
    return clamp(pinned === undefined || height === 0 ? y : showing(pinned, y), 0, Math.max(0, full - height));
  });
  const first = $derived(Math.max(0, offsets.rowAt(top) - 4));
  const end = $derived(Math.min(total, offsets.rowAt(top + height) + 5));
  const rows = $derived(Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index));
  const start = $derived(Math.max(0, Math.floor(first / PAGE) - 1) * PAGE);
  const count = $derived(Math.max(FIRST_PAGE[1], (Math.ceil(end / PAGE) + 1) * PAGE - start));

  /** Where to be, coming from `y`, for a row to be in sight. */
  function showing(index: number, y: number): number {
    const near = clamp(y, offsets.topOf(index + 2) - height, offsets.topOf(index - 1));
    // After a jump, what came before and after the row matter alike.
    return Math.abs(near - y) > height / 2 ? offsets.topOf(index) - height / 2 : near;
  }

  function anchorAt(y: number): void {
    const index = offsets.rowAt(Math.max(0, y));
    anchor = { row: index, within: Math.max(0, y) - offsets.topOf(index) };
  }

  function onscroll(): void {
    if (element.scrollTop === scrollTop) return;
    scrollTop = element.scrollTop;
    // At the very end, the last row stays in sight as headings arrive above it.
    pinned = scrollTop + height >= element.scrollHeight - 1 ? total - 1 : undefined;
    anchorAt(scrollTop / scale);
  }

  function onwheel(event: WheelEvent): void {
    if (scale === 1) return;
    event.preventDefault();
    anchorAt(top + event.deltaY);
    pinned = undefined;
  }

  $effect(() => onpage([start, count]));
  $effect(() => {
    const wanted = top * scale;
    if (height === 0) return;
    untrack(() => {
      anchorAt(top);
      // Touching the element's own position forces a layout.
      if (Math.abs(wanted - scrollTop) < 0.5) return;
      element.scrollTop = wanted;
      scrollTop = element.scrollTop;
    });
  });
</script>

<div class="list" bind:this={element} bind:clientHeight={height} {onscroll} {onwheel} {...rest}>
  <div class="extent" style:height="{Math.min(full, TALLEST)}px">
    {#each rows as index (index)}
      {const y = $derived(offsets.topOf(index))}
      <div class="slot" style:top="{y - top + scrollTop}px" style:height="{offsets.topOf(index + 1) - y}px">
        {@render row(index)}
      </div>
    {/each}
  </div>
</div>

<style>
  .list {
    min-height: 0;
    overflow: hidden auto;
    overflow-anchor: none;
  }
  .extent {
    position: relative;
    overflow: clip;
  }
  .slot {
    position: absolute;
    inset-inline: 0;
    contain: strict;
  }
</style>
