<script lang="ts">
  import type { Shape, ShapesView } from '../../../src/core/view.ts';
  import type { Tagged } from '../../../src/values/tagged.ts';
  import { isColor } from '../../../src/view/color.ts';
  import { boundsOf, outlineOf } from '../../../src/view/geometry.ts';
  import { useSession } from '../../state/context.ts';
  import { itemKey } from '../../state/offers.ts';
  import Keyed from '../../widgets/Keyed.svelte';
  import PanZoom from './PanZoom.svelte';
  import Target from './Target.svelte';

  let { view }: { view: ShapesView<Tagged> } = $props();
  const { board } = useSession();
  const INK = '#aab2c0';
  /** A line's mark lies under it, as one on top would strike through whatever stands at its ends. */
  const outlined = $derived(view.shapes.filter(({ kind }) => kind !== 'line'));
  const marked = $derived({
    lit: outlined.filter((shape) => board.lit.has(shape)),
    chosen: outlined.filter((shape) => board.chosen.has(shape)),
    changed: outlined.filter((shape) => board.isChanged(shape)),
  });

  /** A view in an exported page has not been validated, so its colours are tested here too. */
  const paint = (color: unknown, otherwise: string): string =>
    isColor(color) && CSS.supports('color', color) ? color : otherwise;
  const isTarget = ({ command, part, path, label }: Shape<Tagged>): boolean => !!(command ?? part ?? path ?? label);
  const nameOf = (shape: Shape<Tagged>): string => shape.label ?? (shape.kind === 'text' ? shape.text : shape.kind);
</script>

{#snippet drawing(shape: Shape<Tagged>)}
  {#if shape.kind === 'text'}
    <!-- Browsers refuse tiny font sizes, so text is set large and scaled. -->
    <text
      transform="translate({shape.x} {shape.y}) scale({shape.size / 16})"
      fill={paint(shape.fill, INK)}
      stroke={paint(shape.stroke, 'none')}
      stroke-width={shape.strokeWidth === undefined ? 2 : (16 * shape.strokeWidth) / (shape.size || 1)}
    >
      {shape.text}
    </text>
  {:else}
    <path
      class={{ thin: shape.strokeWidth === undefined }}
      d={outlineOf(shape)}
      fill={shape.kind === 'line' ? 'none' : paint(shape.fill, 'transparent')}
      stroke={paint(shape.stroke, shape.kind === 'line' || !shape.fill ? INK : 'none')}
      stroke-width={shape.strokeWidth ?? 1.25}
    />
  {/if}
{/snippet}

<PanZoom bounds={boundsOf(view)}>
  <g class="shapes">
    <Keyed items={view.shapes} keyOf={(shape) => (isTarget(shape) ? itemKey(shape) : shape.kind)}>
      {#snippet item(shape)}
        {#if isTarget(shape)}
          <Target target={shape} name={nameOf(shape)} look="shape" svg>
            {#if shape.kind === 'line'}<path
                class={['glow', { thin: !shape.strokeWidth }]}
                d={outlineOf(shape)}
                stroke-width={3 * (shape.strokeWidth || 2.5)}
              />{/if}
            {@render drawing(shape)}
            <path class={['halo thin', shape.kind]} d={outlineOf(shape)} />
          </Target>
        {:else}{@render drawing(shape)}{/if}
      {/snippet}
    </Keyed>
  </g>
  <!-- Marks go over every shape, or a hex would have its outline hidden by its neighbours. -->
  {#each Object.entries(marked) as [mark, shapes] (mark)}
    <path class={['mark thin', `mark-${mark}`, { idle: !board.moves }]} d={shapes.map(outlineOf).join('')} />
  {/each}
</PanZoom>

<style>
  path {
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  text {
    font: 600 16px var(--mono);
    text-anchor: middle;
    dominant-baseline: central;
    paint-order: stroke;
    white-space: pre;
  }
  .thin {
    vector-effect: non-scaling-stroke;
  }
  /* What is only decoration lets a click through to what lies under it. */
  .shapes,
  .mark {
    pointer-events: none;
  }
  .shapes :global(.shape) {
    outline: none;
    pointer-events: visiblePainted;
  }
  .shapes :global(.shape[role='button']) {
    cursor: pointer;
  }
  .halo {
    fill: transparent;
    stroke: transparent;
    stroke-width: 2px;
  }
  /* A line is too thin to hit. */
  .halo.line {
    fill: none;
    stroke-width: 12px;
  }
  :global(.shape[role='button']:hover) > .halo {
    stroke: #ffffff66;
  }
  :global(.shape:focus-visible) > .halo {
    stroke: #fffc;
    stroke-width: 9px;
  }
  :global(.shape:focus-visible) > .halo:not(.line) {
    fill: #fff4;
  }
  .glow {
    fill: none;
    opacity: 0.55;
  }
  :global(.changed) > .glow {
    stroke: var(--board-changed);
  }
  :global(.lit) > .glow {
    stroke: var(--board-lit);
  }
  :global(.chosen) > .glow {
    stroke: var(--board-chosen);
  }
  .mark {
    fill: none;
    stroke-width: 2.5px;
  }
  .mark-changed {
    stroke: var(--board-changed);
    stroke-dasharray: 3 5;
  }
  .mark-lit {
    stroke: var(--board-lit);
  }
  .mark-lit.idle {
    stroke-width: 1.25px;
  }
  .mark-chosen {
    stroke: var(--board-chosen);
    stroke-width: 3.5px;
  }
</style>
