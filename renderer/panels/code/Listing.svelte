<!-- @component A file's lines. They wrap, so those near the view are laid out and the rest stand as two guessed heights. -->
<script lang="ts" module>
  /** The next file takes the same room, so it can draw the right number of lines before it has been measured. */
  let lastHeight = 400;
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { SourceLocation } from '../../../src/server/api.ts';
  import { clamp } from '../../state/clamp.ts';
  import type { SourceFile } from '../../state/code/source-file.ts';
  import { useSession } from '../../state/context.ts';
  import { beforePaint } from '../../widgets/before-paint.svelte.ts';
  import { settled } from '../../widgets/settled.svelte.ts';
  import HitList from './HitList.svelte';
  import Line from './Line.svelte';
  import { describeLines } from './line-model.ts';

  let { source, at }: { source: SourceFile; at: SourceLocation } = $props();
  const ROW = 19;
  const OVERDRAW = 6;
  const { code, hits } = useSession();
  let element: HTMLDivElement;
  let height = $state(lastHeight);
  $effect(() => void (lastHeight = height));
  /** The list of hits under a line grows until it is this many rows long, and then scrolls. */
  const MOST_HIT_ROWS = 8;
  const hitLine = $derived(hits.query?.line);
  const hitRows = $derived(hits.isOn(at) ? Math.min(MOST_HIT_ROWS, hits.list.value?.listed ?? 0) : 0);
  let width = $state(0);
  let isScrolledAway = false;
  let lastSize = '';
  /** The pane's size, as of the last change to it while the user had not scrolled the marked line out of sight. */
  const size: string = $derived.by(() => {
    const now = `${width} ${height}`;
    return isScrolledAway ? lastSize : (lastSize = now);
  });
  /** A new object whenever the marked line has to be brought into sight. */
  const wanted = $derived({ at, shown: code.shown, hitLine, hitRows, size });
  let placed: typeof wanted | undefined;
  /** The line that the drawn ones lie around. It is the marked line, until the user scrolls. */
  let middle = $derived(wanted.at.line);
  const rows = $derived(Math.ceil(height / ROW));
  const functionLine = $derived(code.call?.frames[code.call.stops[code.stop ?? -1]?.frame ?? -1]?.line);
  const isSettled = settled();
  const [first, last] = $derived.by(() => {
    const isOpening = !isSettled.current && middle === at.line && functionLine !== undefined;
    // A file opens with its function at the top or its line in the middle, and at first needs no more than those show.
    const top = isOpening && middle - functionLine < rows ? functionLine : Math.floor(middle - rows / 2);
    const range = isOpening
      ? [Math.min(top - 1, Math.floor(middle - rows / 2)), Math.max(top + rows, Math.ceil(middle + rows / 2))]
      : [middle - rows - OVERDRAW, middle + rows + OVERDRAW];
    return range.map((line) => clamp(line, 1, source.lines.length)) as [number, number];
  });
  const drawn = $derived(Array.from({ length: last - first + 1 }, (_, index) => first + index));
  const describe = $derived(describeLines(source, code.call, code.runs));
  const counts = $derived(new Map(hits.counts.value?.counts.map(({ line, count }) => [line, count])));

  const rowOf = (line: number | undefined) => element.querySelector<HTMLElement>(`[data-line="${line}"]`);

  function onscroll(): void {
    // The browser also scrolls when the lines change under it, and may report that after the list has gone.
    if (!element || placed !== wanted) return;
    const marked = (rowOf(at.line)?.offsetTop ?? Infinity) - element.scrollTop;
    isScrolledAway = marked < -ROW || marked > height;
    const y = element.scrollTop + height / 2;
    const [top, bottom] = [rowOf(first)!.offsetTop, rowOf(last)!.offsetTop];
    let line = y < top ? y / ROW : last + (y - bottom) / ROW;
    if (y >= top && y <= bottom) line = drawn.findLast((each) => rowOf(each)!.offsetTop <= y)!;
    if (Math.abs(line - middle) > OVERDRAW) middle = clamp(Math.round(line), 1, source.lines.length);
  }

  beforePaint(() => {
    const isNew = placed?.shown !== wanted.shown && hitLine === undefined;
    placed = wanted;
    isScrolledAway = false;
    untrack(() => {
      const row = rowOf(at.line);
      if (!row) return;
      const view = element.clientHeight;
      const most = row.offsetTop;
      const least = Math.min(most, most + row.offsetHeight + ROW - view);
      const isInSight = element.scrollTop >= least && element.scrollTop <= most;
      // A new call is shown from the start of its function, if that leaves the line in sight.
      const start = rowOf(functionLine)?.offsetTop ?? -Infinity;
      if (start >= least && start <= most && (isNew || !isInSight)) element.scrollTop = start - 4;
      else if (!isInSight) element.scrollTop = clamp(most - view / 2, least, most);
    });
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div
  class="scroll mono"
  role="group"
  aria-label="Lines of {source.file}"
  tabindex="0"
  style:--digits="{String(source.lines.length).length}ch"
  bind:this={element}
  bind:offsetHeight={height}
  bind:offsetWidth={width}
  {onscroll}
>
  <div class="rest" style:height="{(first - 1) * ROW + 4}px"></div>
  {#each drawn as line (line)}
    {const here = $derived({ file: source.file, line })}
    <Line
      at={here}
      model={describe(line)}
      marked={line === at.line}
      countable={source.countable.has(line)}
      count={counts.get(line)}
    >
      {#if hits.isOn(here)}<HitList />{/if}
    </Line>
  {/each}
  <div class="rest" style:height="{(source.lines.length - last) * ROW + 8}px"></div>
</div>

<style>
  .scroll {
    position: relative;
    overflow-x: hidden;
    font-size: 11.5px;
    tab-size: 2;
  }
  .rest {
    overflow-anchor: none;
  }
</style>
