<!-- @component One page of a list of changes, of any length. Rows wrap, and those that hold objects open. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { innerHeight } from 'svelte/reactivity/window';
  import type { ChangeRow, Page, Preview, Root } from '../../src/server/api.ts';
  import { formatPath } from '../../src/values/path.ts';
  import { clamp } from '../state/clamp.ts';
  import CopyMenu from './CopyMenu.svelte';
  import Delta from './Delta.svelte';
  import { settled } from './settled.svelte.ts';
  import { FIRST_PAGE } from './VirtualList.svelte';

  type Side = 'before' | 'after';
  interface Props {
    changes: Page<ChangeRow>;
    start: number;
    /** The most that it takes of the window's height, from 0 to 1. */
    share: number;
    onpage: (page: [number, number]) => void;
    onpick: (change: ChangeRow) => void;
    /** Where the whole of one side of a change is found, at the change's path. */
    rootOf?: (index: number, side: Side) => Root | undefined;
    /** Draws that value in an open row. */
    whole?: Snippet<[Root, ChangeRow, Preview]>;
  }
  let { changes, start, share, onpage, onpick, rootOf, whole }: Props = $props();
  const [, PAGE] = FIRST_PAGE;
  const SIDES = ['before', 'after'] as const;
  /** By path, so that a row stays open from one step to the next. */
  const opened = new SvelteSet<string>();
  // Rows differ in height, so blank space of a guessed height stands for those that are not fetched. When it gives way
  // to rows, the browser's scroll anchoring keeps those in sight still.
  const [MARGIN, TALLEST] = [20, 4_000_000];
  const rowHeight = $derived(Math.min(25, TALLEST / changes.total));
  let isScrolled = $state(false);
  const isSettled = settled(() => changes);
  const rows = $derived(
    isSettled.current || isScrolled || start > 0
      ? changes.rows
      : changes.rows.slice(0, Math.ceil((innerHeight.current! * share) / rowHeight)),
  );
  const later = $derived(Math.max(0, changes.total - start - rows.length));
  let list: HTMLDivElement;
  const hasMore = (side?: Preview): boolean => !!side && (side.size > 0 || side.text.includes('…'));

  function fetchInSight(): void {
    const top = list.scrollTop;
    isScrolled = top > 0;
    const drawn = [...list.querySelectorAll<HTMLElement>('.change')];
    const below = top - (list.scrollHeight - later * rowHeight);
    let first = start + drawn.findLastIndex(({ offsetTop }) => offsetTop <= top);
    if (top < start * rowHeight) first = top / rowHeight;
    else if (below > 0) first = start + drawn.length + below / rowHeight;
    const wanted = clamp((Math.floor(first / MARGIN) - 1) * MARGIN, 0, Math.max(0, changes.total - PAGE));
    onpage([wanted, PAGE]);
  }
  const total = $derived(changes.total);
  $effect(() => {
    if (total > PAGE || start > 0) untrack(() => (isScrolled || start > 0) && fetchInSight());
  });
</script>

<div class="list" style:max-height="{100 * share}vh" bind:this={list} onscroll={fetchInSight}>
  <div class="blank" style:height="{start * rowHeight}px"></div>
  {#each rows as change, row (start + row)}
    {const path = $derived(formatPath(change.path))}
    {const rootAt = (side: Side) => rootOf?.(start + row, side)}
    {const opens = $derived(whole && SIDES.some((side) => hasMore(change[side])))}
    <div class="change mono">
      {#if opens}
        <button
          class="opener"
          aria-label="Expand"
          aria-expanded={opened.has(path)}
          onclick={() => opened.delete(path) || opened.add(path)}
        ></button>
      {/if}
      <button class="what" title="Why did {path} change?" onclick={() => onpick(change)}>
        <span class="wrap">{path}</span>
        <Delta {change} />
      </button>
      <CopyMenu
        path={change.path}
        values={[
          { name: 'value', preview: change.after, root: rootAt('after'), path: change.path },
          {
            name: change.after ? 'old value' : 'value',
            preview: change.before,
            root: rootAt('before'),
            path: change.path,
          },
        ]}
      />
    </div>
    {#if opens && opened.has(path)}
      {#each SIDES.filter((side) => hasMore(change[side])) as side (side)}
        {#if change.op === 'set'}<p class="side dim small">{side}</p>{/if}
        {@render whole!(rootAt(side)!, change, change[side]!)}
      {/each}
    {/if}
  {/each}
  <div class="blank" style:height="{later * rowHeight}px"></div>
</div>

<style>
  .list {
    position: relative;
    overflow: hidden auto;
  }
  .blank {
    overflow-anchor: none;
  }
  .change {
    display: flex;
    align-items: start;
    padding: 1px 2px 1px 14px;
  }
  .change:hover {
    background: var(--hover);
  }
  .opener {
    flex: none;
    width: 14px;
    height: 23px;
    margin-left: -14px;
    text-align: center;
  }
  .what {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 1px 8px;
    min-width: 0;
    padding: 3px 0;
  }
  .side {
    padding-left: 20px;
  }
</style>
