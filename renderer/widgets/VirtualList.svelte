<!-- @component A list of any length that draws only the rows in sight, and says which of them to fetch. -->
<script lang="ts" module>
  export const FIRST_PAGE: [start: number, count: number] = [0, 80];
</script>

<script lang="ts" generics="Row">
  import { untrack, type Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { clamp } from '../state/clamp.ts';
  import { beforePaint } from './before-paint.svelte.ts';
  import { rowOffsets } from './row-offsets.ts';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    total: number;
    /** The rows that have been fetched, and the position of the first. */
    rows: readonly Row[];
    start: number;
    /** Whether a row has a heading above it. */
    headed?: (row: Row) => boolean;
    /** A position to bring into sight, and to keep there until the user scrolls. */
    reveal?: number | undefined;
    /** `reveal` is only keeping up with new rows, so it is ignored once the user has scrolled away from the end. */
    following?: boolean;
    onpage: (page: [start: number, count: number]) => void;
    row: Snippet<[Row]>;
  }
  let { total, rows, start, headed, reveal, following = false, onpage, row, ...rest }: Props = $props();

  const ROW_HEIGHT = 25;
  // Browsers cap an element's height, so a longer list maps onto a shorter scrollbar.
  const TALLEST = 4_000_000;
  const MARGIN = 20;
  const OVERDRAW = 3;
  let element: HTMLDivElement;
  let height = $state(0);
  let scrollTop = 0;
  /** While this differs from `scrolled`, a move of our own is on its way, and a scroll is not the user's. */
  let placed = 0;
  let anchor = $state.raw({ row: 0, within: 0 });
  let scrolledAway = false;
  let pinned = $derived.by(() => {
    const wanted = reveal;
    scrolledAway = following && scrolledAway;
    return scrolledAway ? undefined : wanted;
  });

  // Only fetched rows have headings. The list anchors on a row, so those that come and go elsewhere move nothing.
  const headings = $derived(rows.flatMap((each, index) => (headed?.(each) ? start + index : [])));
  const offsets = $derived(rowOffsets(total, ROW_HEIGHT, headings));
  const full = $derived(offsets.topOf(total));
  const scale = $derived(full > TALLEST ? (TALLEST - height) / (full - height) : 1);
  // It follows the offsets at once. A moment behind, it would draw and fetch other rows, whose headings move it again.
  const top = $derived.by(() => {
    const y = offsets.topOf(anchor.row) + anchor.within;
    return clamp(pinned === undefined || height === 0 ? y : showing(pinned, y), 0, Math.max(0, full - height));
  });
  const scrolled = $derived(Math.round(top * scale));

  // After a jump the old rows stay in sight until the new ones are here, which then take over their keys and elements.
  let last = { first: 0, end: 0, top: 0, firstKey: 0 };
  const drawn = $derived.by(() => {
    const [least, most] = [offsets.topOf(start), offsets.topOf(start + rows.length) - height];
    const y = clamp(top > least - height && top < most + height ? top : last.top, least, most);
    const first = Math.max(start, offsets.rowAt(y) - OVERDRAW);
    const end = Math.min(start + rows.length, offsets.rowAt(y + height) + 1 + OVERDRAW);
    const shift = first < last.end && end > last.first ? first - last.first : 0;
    return (last = { first, end, top: y, firstKey: last.firstKey + shift });
  });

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
    // A scroll may be reported after the list has gone.
    if (!element) return;
    // While rows pour in, a move of ours is always on its way, but never upwards.
    // A scroll can be reported just after the list has gone.
    if (!element) return;
    const usersOwn = placed === scrolled || (following && element.scrollTop < scrollTop);
    if (!usersOwn || element.scrollTop === scrollTop) return;
    scrollTop = element.scrollTop;
    // At the very end, the last row stays in sight as headings arrive above it.
    scrolledAway = scrollTop + height < element.scrollHeight - 1;
    pinned = scrolledAway ? undefined : total - 1;
    anchorAt(scrollTop / scale);
  }

  function onwheel(event: WheelEvent): void {
    if (scale === 1) return;
    event.preventDefault();
    scrolledAway = top + event.deltaY < full - height;
    anchorAt(top + event.deltaY);
    pinned = undefined;
  }

  let asked: [start: number, count: number] | undefined;
  $effect(() => {
    const [first, end] = [offsets.rowAt(top), offsets.rowAt(top + height)];
    const covers = ([from, count]: [number, number]): boolean =>
      from <= Math.max(0, first - MARGIN / 2) && end + MARGIN / 2 < from + count;
    if (asked && covers(asked)) return;
    asked = covers(FIRST_PAGE)
      ? FIRST_PAGE
      : [Math.max(0, first - MARGIN), Math.ceil(height / ROW_HEIGHT) + 2 * MARGIN];
    onpage(asked);
  });
  beforePaint(() => {
    const y = top;
    if (height === 0) return;
    untrack(() => anchorAt(y));
    placed = scrolled;
    if (Math.abs(scrolled - scrollTop) < 1) return;
    element.scrollTop = scrolled;
    scrollTop = element.scrollTop;
  });
</script>

<div class="list" bind:this={element} bind:clientHeight={height} {onscroll} {onwheel} {...rest}>
  <div class="extent" style:height="{Math.min(full, TALLEST)}px">
    <div class="drawn" style:top="{offsets.topOf(drawn.first) - drawn.top + scrolled}px">
      {#each rows.slice(drawn.first - start, drawn.end - start) as each, index (drawn.firstKey + index)}
        <div class="slot" style:height="{headed?.(each) ? 2 * ROW_HEIGHT : ROW_HEIGHT}px">{@render row(each)}</div>
      {/each}
    </div>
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
  .drawn {
    position: absolute;
    inset-inline: 0;
  }
  .slot {
    contain: strict;
  }
</style>
