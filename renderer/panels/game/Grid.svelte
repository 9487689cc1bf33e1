<script lang="ts">
  import { untrack } from 'svelte';
  import type { GridView } from '../../../src/core/view.ts';
  import type { Tagged } from '../../../src/values/tagged.ts';
  import Canvas from '../../charts/Canvas.svelte';
  import { drawGrid } from '../../charts/grid-draw.ts';
  import { clamp } from '../../state/clamp.ts';
  import { useSession } from '../../state/context.ts';
  import { itemKey } from '../../state/offers.ts';
  import { beforePaint } from '../../widgets/before-paint.svelte.ts';
  import Keyed from '../../widgets/Keyed.svelte';
  import Target from './Target.svelte';

  let { view }: { view: GridView<Tagged> } = $props();
  const { board } = useSession();
  const [SMALLEST, READABLE, LARGEST] = [12, 20, 34];
  const LEAST_ROWS = 9;
  /** A board with no more rows than this is better tiny than cut. */
  const [BOARD_ROWS, TINY] = [12, 8];
  let element: HTMLDivElement;
  let roomX = $state(0);
  let roomY = $state(0);
  let left = $state(0);
  let top = $state(0);

  const origin = $derived(view.origin ?? { x: 0, y: 0 });
  const columns = $derived(
    view.rows.reduce((most, row) => (row.length > most ? Math.max(most, [...row].length) : most), 1),
  );
  const tile = $derived.by(() => {
    const fitting = Math.floor(Math.min(roomX / columns, roomY / view.rows.length));
    // A map that must scroll in any case is drawn large enough to read.
    return fitting >= (view.rows.length <= BOARD_ROWS && columns <= BOARD_ROWS ? TINY : SMALLEST)
      ? Math.min(fitting, LARGEST)
      : clamp(Math.floor(roomY / LEAST_ROWS), SMALLEST, READABLE);
  });
  const width = $derived(Math.min(roomX, columns * tile));
  const height = $derived(Math.min(roomY, view.rows.length * tile));
  const targets = $derived.by(() => {
    const [x0, x1] = [origin.x + left / tile - 1, origin.x + (left + width) / tile];
    const [y0, y1] = [origin.y + top / tile - 1, origin.y + (top + height) / tile];
    // Only what is in sight, so the pane's size bounds their number, and what is lit, which the keyboard must reach.
    return (view.cells ?? []).filter(
      (cell) =>
        board.lit.has(cell) ||
        (cell.x > x0 &&
          cell.x < x1 &&
          cell.y > y0 &&
          cell.y < y1 &&
          (cell.command ?? cell.part ?? cell.path ?? cell.label)),
    );
  });
  const focusX = $derived(view.focus && (view.focus.x - origin.x + 0.5) * tile);
  const focusY = $derived(view.focus && (view.focus.y - origin.y + 0.5) * tile);
  const onscroll = (): void => void (element && ([left, top] = [element.scrollLeft, element.scrollTop]));

  beforePaint(() => {
    if (focusX === undefined || focusY === undefined) return;
    element.scrollLeft = clamp(element.scrollLeft, focusX - width * 0.7, focusX - width * 0.3);
    element.scrollTop = clamp(element.scrollTop, focusY - height * 0.7, focusY - height * 0.3);
    untrack(onscroll);
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div
  class="scroll"
  role="group"
  aria-label="Map"
  tabindex="0"
  bind:this={element}
  bind:offsetWidth={roomX}
  bind:offsetHeight={roomY}
  {onscroll}
>
  <div
    class={['sheet', { idle: !board.moves }]}
    style:width="{columns * tile}px"
    style:height="{view.rows.length * tile}px"
  >
    <div class="sight" style:width="{width}px">
      <Canvas {width} {height} draw={(pen) => drawGrid(pen, view, { left, top, width, height, tile })} />
    </div>
    <Keyed items={targets} keyOf={itemKey}>
      {#snippet item(cell)}
        <Target
          target={cell}
          name="{cell.label ?? cell.glyph ?? 'Tile'} at {cell.x}, {cell.y}"
          look="cell"
          style="left: {(cell.x - origin.x) * tile}px; top: {(cell.y - origin.y) *
            tile}px; width: {tile}px; height: {tile}px"
        />
      {/snippet}
    </Keyed>
  </div>
</div>

<style>
  .scroll {
    margin: 0 14px;
  }
  .sheet {
    position: relative;
    margin: 0 auto;
  }
  .sight {
    position: sticky;
    top: 0;
    left: 0;
    overflow: hidden;
    border-radius: 4px;
  }
  .sheet :global(.cell) {
    position: absolute;
    border-radius: 3px;
  }
  .sheet :global(.lit) {
    background: color-mix(in srgb, var(--board-lit) 35%, transparent);
    box-shadow: inset 0 0 0 2px var(--board-lit);
  }
  .idle :global(.lit) {
    background: none;
    box-shadow: inset 0 0 0 1px var(--board-lit);
  }
  .sheet :global(.chosen) {
    box-shadow: inset 0 0 0 3px var(--board-chosen);
  }
  .sheet :global(.changed::after) {
    content: '';
    position: absolute;
    inset: 0;
    border: 2px dashed var(--board-changed);
    border-radius: inherit;
  }
  .sheet :global(button.cell:is(:hover, :focus-visible)) {
    z-index: 1;
    outline: 2px solid #fff;
    outline-offset: -1px;
  }
</style>
