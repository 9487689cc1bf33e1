<!-- @component A drawing that starts fitted to the pane. The wheel zooms it and a drag pans it, and so do keys. -->
<script lang="ts">
  import { select } from 'd3-selection';
  import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
  import type { Snippet } from 'svelte';
  import type { Box } from '../../../src/view/geometry.ts';

  let { bounds, children }: { bounds: Box; children: Snippet } = $props();
  const [MARGIN, ZOOM_STEP, PAN_STEP] = [8, 1.5, 60];
  let svg: SVGSVGElement;
  let width = $state(0);
  let height = $state(0);
  /** The user's own panning and zooming, in pixels. It comes after `fit`, so it outlasts a step or a resize. */
  let moved = $state.raw(zoomIdentity);

  const fit = $derived.by(() => {
    const fitting = Math.min((width - 2 * MARGIN) / bounds.width, (height - 2 * MARGIN) / bounds.height);
    return zoomIdentity
      .translate(width / 2, height / 2)
      .scale(fitting > 0 && fitting < Infinity ? fitting : 1)
      .translate(-bounds.x - bounds.width / 2, -bounds.y - bounds.height / 2);
  });
  const behaviour = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.25, 200])
    .extent(() => [
      [0, 0],
      [width, height],
    ])
    // A hand that slips a little has still clicked.
    .clickDistance(5)
    .on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => (moved = transform));

  const zoomBy = (factor: number): void => behaviour.scaleBy(select(svg), factor);
  const panBy = (x: number, y: number): void => behaviour.translateBy(select(svg), x / moved.k, y / moved.k);
  const showAll = (): void => behaviour.transform(select(svg), zoomIdentity);
  const KEYS: Record<string, () => void> = {
    ArrowLeft: () => panBy(PAN_STEP, 0),
    ArrowRight: () => panBy(-PAN_STEP, 0),
    ArrowUp: () => panBy(0, PAN_STEP),
    ArrowDown: () => panBy(0, -PAN_STEP),
  };

  function gestures(element: SVGSVGElement): () => void {
    // Two quick clicks are part of a move, and must not zoom.
    const target = select(element).call(behaviour).on('dblclick.zoom', null);
    return () => void target.on('.zoom', null);
  }

  /** The arrows pan only once Tab has reached the map itself. Otherwise they still move through time. */
  function onkeydown(event: KeyboardEvent): void {
    const pan = KEYS[event.key];
    if (event.target !== svg || !tabbedTo || !pan) return;
    event.preventDefault();
    pan();
  }

  let tabbedTo = false;

  /** Brings an item that the keyboard has reached into sight. */
  function onfocusin({ target }: FocusEvent): void {
    tabbedTo = (target as Element).matches(':focus-visible');
    if (!tabbedTo || target === svg) return;
    const [item, frame] = [(target as Element).getBoundingClientRect(), svg.getBoundingClientRect()];
    const [x, y] = [item.x + item.width / 2 - frame.x, item.y + item.height / 2 - frame.y];
    if (x < 0 || x > width || y < 0 || y > height) panBy(width / 2 - x, height / 2 - y);
  }
</script>

<div class="frame" bind:clientWidth={width} bind:clientHeight={height}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (the keyboard must be able to pan it) -->
  <svg role="group" aria-label="Map" tabindex="0" bind:this={svg} {@attach gestures} {onkeydown} {onfocusin}>
    <g transform="{moved} {fit}">{@render children()}</g>
  </svg>
  <div class="column tools">
    <button aria-label="Zoom the map in" title="Zoom in" onclick={() => zoomBy(ZOOM_STEP)}>+</button>
    <button aria-label="Zoom the map out" title="Zoom out" onclick={() => zoomBy(1 / ZOOM_STEP)}>−</button>
    <button aria-label="Fit the map" title="Fit" onclick={showAll}>Fit</button>
  </div>
</div>

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 0;
    margin: 0 44px 4px 14px;
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    border-radius: 4px;
    /* Games choose their colours for a dark ground, so it has one in both themes. */
    background: #101217;
    cursor: grab;
    user-select: none;
  }
  svg:focus:not(:focus-visible) {
    outline: none;
  }
  .tools {
    position: absolute;
    left: 100%;
    gap: 3px;
    margin-left: 6px;
  }
  button {
    width: 28px;
    height: 24px;
    border-radius: 5px;
    background: var(--chip);
    font-size: 12px;
    text-align: center;
  }
  button:hover {
    background: var(--selected);
  }
</style>
