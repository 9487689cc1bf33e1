<!-- @component Where on the timeline a line of code ran. -->
<script lang="ts">
  import type { ScaleLinear } from 'd3-scale';
  import { equal } from '../../src/values/equal.ts';
  import { useSession } from '../state/context.ts';
  import Canvas from './Canvas.svelte';
  import { drawHits, HIT_LANE } from './timeline-draw.ts';

  interface Props {
    range: [from: number, to: number, buckets: number];
    x: ScaleLinear<number, number>;
    width: number;
  }
  let { range, x, width }: Props = $props();
  const session = useSession();
  const { hits } = session;
  const answer = session.ask(
    'hitBuckets',
    () =>
      hits.query && hits.list.value && range[1] > range[0] ? [session.branch.id, hits.query, ...range] : undefined,
    () => hits.list.value?.listed,
  );
</script>

<Canvas
  {width}
  height={HIT_LANE}
  draw={(pen) => {
    const { value, args } = answer;
    if (value && equal(args![1], hits.query)) drawHits({ pen, x, width, height: HIT_LANE }, value, args![2], args![3]);
  }}
/>
