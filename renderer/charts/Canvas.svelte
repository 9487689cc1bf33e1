<!-- @component A sharp canvas that is drawn again whenever the theme, its size or anything that `draw` reads changes. -->
<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { beforePaint } from '../widgets/before-paint.svelte.ts';

  interface Props {
    width: number;
    height: number;
    draw: (pen: CanvasRenderingContext2D) => void;
  }
  let { width, height, draw }: Props = $props();
  let canvas: HTMLCanvasElement;

  beforePaint(() => {
    const ratio = devicePixelRatio.current ?? 1;
    const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    const pen = canvas.getContext('2d')!;
    pen.reset();
    pen.scale(ratio, ratio);
    draw(pen);
  });
</script>

<canvas bind:this={canvas} style:width="{width}px" style:height="{height}px" aria-hidden="true"></canvas>

<style>
  canvas {
    display: block;
  }
</style>
