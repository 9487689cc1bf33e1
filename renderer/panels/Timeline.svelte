<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import { innerHeight } from 'svelte/reactivity/window';
  import Canvas from '../charts/Canvas.svelte';
  import { dragging, zoomable } from '../charts/gestures.ts';
  import { drawEvents, drawLanes, drawOverview, drawTurns, HIT_LANE, PLOT, RULER } from '../charts/timeline-draw.ts';
  import HitLane from '../charts/HitLane.svelte';
  import WatchPlot from '../charts/WatchPlot.svelte';
  import { useSession } from '../state/context.ts';
  import { clamp } from '../state/clamp.ts';
  import { cursorText } from '../state/words.ts';
  import ProblemBox from '../widgets/ProblemBox.svelte';

  const OVERVIEW = 26;
  const LANES_SHARE = 0.13;
  const session = useSession();
  const { viewport, selection, filter, probes, colors, hits } = session;
  let width = $state(0);
  const { id, effects, domains } = $derived(session.branch);
  const lane = $derived(clamp(Math.floor((innerHeight.current! * LANES_SHARE) / domains.length), 11, 17));
  const height = $derived(RULER + Math.max(2, domains.length) * lane + 3);
  const x = $derived(scaleLinear([viewport.from, viewport.to], [0, width]));
  const wholeX = $derived(scaleLinear([0, viewport.whole], [0, width]));
  const range = $derived<[number, number, number]>([
    Math.floor(viewport.from),
    Math.min(effects, Math.ceil(viewport.to)),
    Math.ceil(width / 2),
  ]);

  const length = (): number => session.branch.steps;
  const lanes = session.ask('timeline', () => (width > 0 ? [id, ...range, filter.active] : undefined), length);
  const overview = session.ask(
    'timeline',
    () => (width > 0 ? [id, 0, effects, Math.ceil(wholeX(effects) / 4), filter.active] : undefined),
    length,
  );

  const scrub = dragging((share) => {
    if (effects > 0) selection.scrubTo(clamp(Math.floor(x.invert(share * width)), 0, effects - 1));
  });
  let grip = 0;
  const slide = dragging((share, first) => {
    const at = share * viewport.whole;
    if (first) grip = at >= viewport.from && at <= viewport.to ? at - viewport.from : viewport.span / 2;
    viewport.show(at - grip, viewport.span);
  });
  const band = (scale: typeof x, from: number, to: number): string => {
    const [left, right] = [Math.max(-4, scale(from)), Math.min(width + 4, scale(to))];
    return `left: ${left}px; width: ${Math.max(0, right - left)}px`;
  };
</script>

<section aria-label="Timeline">
  <p class="label dim" style:line-height="{OVERVIEW}px">Whole run</p>
  <div class="track overview" role="presentation" bind:clientWidth={width} onpointerdown={slide} onpointermove={slide}>
    <Canvas
      {width}
      height={OVERVIEW}
      draw={(pen) =>
        overview.value && drawOverview({ pen, x: wholeX, width, height: OVERVIEW }, overview.value, colors)}
    />
    <div class="frame" style={band(wholeX, viewport.from, Math.min(viewport.to, viewport.whole))}></div>
    <div class="cursor" style:left="{wholeX(viewport.cursor)}px"></div>
  </div>

  <div style:padding-top="{RULER}px">
    <div style:height="{height - RULER}px">
      {#each domains as domain (domain)}
        <p class="label clip" title={domain} style="line-height: {lane}px; color: var({colors.variableOf(domain)})">
          {domain}
        </p>
      {/each}
    </div>
    {#each probes.watches as path (path)}
      <p class="label watch mono clip" title={path} style:line-height="{PLOT}px"><bdi>{path}</bdi></p>
    {/each}
    {#if hits.query}
      {const { file, line } = $derived(hits.query)}
      <div class="row hits" style:height="{HIT_LANE}px">
        <button
          class="label watch clip"
          title="Show {file}:{line}"
          onclick={() => session.code.showSource({ file, line })}
        >
          <bdi>{file}:{line}</bdi>
        </button>
        <button class="dim small" aria-label="Take {file}:{line} off the timeline" onclick={() => hits.ask(undefined)}>
          ✕
        </button>
      </div>
    {/if}
  </div>
  <div
    class="track lanes"
    role="slider"
    tabindex="0"
    aria-label="Cursor"
    aria-valuemin={0}
    aria-valuemax={effects}
    aria-valuenow={viewport.cursor}
    aria-valuetext={cursorText(selection.cursor)}
    data-from={Math.floor(viewport.from)}
    data-to={Math.ceil(viewport.to)}
    onpointerdown={scrub}
    onpointermove={scrub}
    {@attach (element) => zoomable(element, viewport)}
  >
    <Canvas
      {width}
      {height}
      draw={(pen) => {
        const surface = { pen, x, width, height };
        if (!lanes.value) return;
        drawTurns(surface, lanes.value);
        drawLanes(surface, lanes.value, lane, colors);
        drawEvents(surface, lanes.value);
      }}
    />
    {#each probes.watches as path (path)}<WatchPlot {path} {range} {x} {width} />{/each}
    {#if hits.query}<HitLane {range} {x} {width} />{/if}
    {#if effects === 0}<p class="none dim">Effects appear here as commands are sent, in a lane for each domain.</p>{/if}
    <div class="step" style={band(x, ...viewport.step)}></div>
    <div class="cursor" style:left="{x(viewport.cursor)}px"></div>
  </div>
</section>
<ProblemBox problem={lanes.problem ?? overview.problem} />

<style>
  section {
    display: grid;
    flex: none;
    grid-template-columns: 96px minmax(0, 1fr);
    max-height: 34vh;
    padding: 3px 14px 0;
    overflow: hidden auto;
    border-bottom: 1px solid var(--line);
  }
  .label {
    padding-right: 8px;
    font-size: 11px;
  }
  .watch {
    color: var(--good);
    direction: rtl;
    text-align: left;
  }
  .hits {
    gap: 0;
    padding-right: 4px;
  }
  .hits .label {
    padding-right: 4px;
    color: var(--accent);
  }
  .track {
    position: relative;
    overflow: clip;
    touch-action: none;
    user-select: none;
  }
  .overview {
    cursor: grab;
  }
  .lanes {
    outline-color: var(--line-strong);
    outline-width: 1px;
    cursor: crosshair;
  }
  .frame,
  .step,
  .cursor,
  .none {
    position: absolute;
    inset-block: 0;
    pointer-events: none;
  }
  .frame {
    inset-block: 1px;
    min-width: 4px;
    border: 1px solid var(--accent);
    border-radius: 4px;
  }
  .frame,
  .step {
    background: color-mix(in srgb, var(--accent) 14%, transparent);
  }
  .cursor {
    width: 2px;
    margin-left: -1px;
    background: var(--text);
  }
  .none {
    inset-inline: 0;
    align-content: center;
    text-align: center;
  }
</style>
