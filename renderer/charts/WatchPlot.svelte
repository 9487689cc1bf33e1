<script lang="ts">
  import type { ScaleLinear } from 'd3-scale';
  import { useSession } from '../state/context.ts';
  import ProblemBox from '../widgets/ProblemBox.svelte';
  import Canvas from './Canvas.svelte';
  import { drawPlot, PLOT } from './timeline-draw.ts';

  interface Props {
    path: string;
    range: [from: number, to: number, buckets: number];
    x: ScaleLinear<number, number>;
    width: number;
  }
  let { path, range, x, width }: Props = $props();
  const session = useSession();
  const answer = session.ask(
    'plot',
    () => [session.branch.id, path, ...range],
    () => session.branch.steps,
  );
</script>

{#if answer.problem}<ProblemBox problem={answer.problem} brief />{:else}<Canvas
    {width}
    height={PLOT}
    draw={(pen) => {
      const plot = answer.value;
      if (plot?.last.length) drawPlot({ pen, x, width, height: PLOT }, plot, answer.args![2], answer.args![3]);
    }}
  />{/if}
