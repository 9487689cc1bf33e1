<!-- @component A sharp canvas that is drawn again whenever the theme, its size or anything that `draw` reads changes. -->
<script lang="ts">
  import { MediaQuery } from 'svelte/reactivity';
  import { devicePixelRatio } from 'svelte/reactivity/window';

  interface Props {
    width: number;
    height: number;
    draw: (pen: CanvasRenderingContext2D, color: (variable: string) => string) => void;
  }
  let { width, height, draw }: Props = $props();
  const dark = new MediaQuery('prefers-color-scheme: dark');
  let canvas: HTMLCanvasElement;

  const color = $derived.by(() => {
    void dark.current;
    const style = getComputedStyle(document.documentElement);
    const known: Record<string, string> = {};
    return (variable: string): string => (known[variable] ??= style.getPropertyValue(variable));
  });

  $effect(() => {
    const ratio = devicePixelRatio.current ?? 1;
    const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    const pen = canvas.getContext('2d')!;
    pen.reset();
    pen.scale(ratio, ratio);
    draw(pen, color);
  });
</script>

<canvas bind:this={canvas} style:width="{width}px" style:height="{height}px" aria-hidden="true"></canvas>

<style>
  canvas {
    display: block;
  }
</style>
