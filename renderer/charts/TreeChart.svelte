<!-- @component One step as a tree, with the chain behind the selection lit. Only the boxes in sight are drawn. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import type { StepDetail } from '../../src/server/api.ts';
  import type { CauseLink } from '../../src/trace/causes.ts';
  import { clamp } from '../state/clamp.ts';
  import { beforePaint } from '../widgets/before-paint.svelte.ts';
  import { settled } from '../widgets/settled.svelte.ts';
  import { layOutTree, linkPath, type PlacedBox } from './tree-layout.ts';
  import { foldedChildren, keyOf, lineageOf, treeOf, type TreeNode } from './tree-model.ts';
  import TreeBox from './TreeBox.svelte';

  interface Props {
    detail: StepDetail;
    selected: CauseLink;
    /** The ids of the effects that pass the filter, where there is one. */
    matches?: Set<number> | undefined;
    onpick: (link: CauseLink) => void;
  }
  let { detail, selected, matches, onpick }: Props = $props();
  const OVERDRAW = 300;
  const SCROLLBAR = 10;
  let element: HTMLDivElement;
  let room = $state(0);
  let height = $state(0);
  let top = $state(0);
  /** By step, how many more children each fold shows. */
  const opened = new SvelteMap<number, Map<string, number>>();

  const selectedCall = $derived(selected.call);
  const root = $derived(treeOf(detail, selectedCall));
  const selectedKey = $derived((selected.effect ?? selected.call) === undefined ? 'step' : keyOf(selected));
  const lit = $derived(lineageOf(root, ({ key }) => key === selectedKey));
  const passes = ({ effect }: TreeNode): boolean => effect !== undefined && !!matches?.has(detail.firstEffect + effect);
  const notable = $derived(lineageOf(root, (node) => node.failed || (passes(node) && matches!.size <= 200)));
  const boxes = $derived.by(() => {
    const kept = new Set([...lit, ...notable]);
    const folds = opened.get(detail.step) ?? new Map<string, number>();
    const layOut = (dense: boolean): PlacedBox[] =>
      layOutTree(root, (node) => foldedChildren(node, kept, folds), room - SCROLLBAR, dense);
    const roomy = detail.effects.length < 40 ? layOut(false) : undefined;
    return roomy?.every((box) => box.y + box.height < height) ? roomy : layOut(true);
  });
  const extent = $derived(
    boxes.reduce(({ x, y }, box) => ({ x: Math.max(x, box.x + box.width), y: Math.max(y, box.y + box.height) }), {
      x: 0,
      y: 0,
    }),
  );
  const isSettled = settled(() => detail);
  const margin = $derived(isSettled.current ? OVERDRAW : 0);
  const inSight = (from: number, to: number): boolean => to > top - margin && from < top + height + margin;
  const linked = $derived(
    boxes.filter(({ y, parent }) => parent && inSight(Math.min(y, parent.y), y + 60)).slice(0, 400),
  );

  function pick(node: TreeNode): void {
    if (node.kind !== 'more') return onpick(node);
    const key = node.key.slice('more '.length);
    const folds = opened.get(detail.step) ?? new Map<string, number>();
    opened.set(detail.step, new Map([...folds, [key, (folds.get(key) ?? 0) * 4 + 40]]));
  }

  beforePaint(() => {
    void [selectedKey, detail.step, height];
    untrack(() => {
      const failure = selectedKey === 'step' && boxes.find(({ node }) => node.failed);
      const box = failure || boxes.find(({ node }) => node.key === selectedKey);
      if (!box) return;
      // What led to the selection is above it, so as much of that as fits is kept in sight.
      const least = box.y + box.height + 16 - height;
      element.scrollTop = element.scrollTop > box.y - 16 ? least : Math.max(element.scrollTop, least);
      element.scrollLeft = clamp(element.scrollLeft, box.x + box.width + 24 - room, box.x - 24);
      top = element.scrollTop;
    });
  });
</script>

<div
  class="scroll"
  bind:this={element}
  bind:offsetWidth={room}
  bind:offsetHeight={height}
  onscroll={({ currentTarget }) => (top = currentTarget.scrollTop)}
>
  <div class="sheet" style:width="{extent.x + 8}px" style:height="{extent.y + 12}px">
    <svg aria-hidden="true">
      {#each [false, true] as onChain (onChain)}
        {#each linked.filter(({ node }) => lit.has(node.key) === onChain) as box (box.node.key)}
          <path class={{ lit: onChain, dashed: box.node.kind === 'reaction' }} d={linkPath(box)} />
        {/each}
      {/each}
    </svg>
    {#each boxes.filter((box) => inSight(box.y, box.y + box.height)) as box (box.node.key)}
      {const { node } = $derived(box)}
      <TreeBox
        {box}
        current={node.key === selectedKey}
        lit={lit.has(node.key)}
        faint={matches !== undefined && node.kind === 'effect' && !passes(node)}
        onclick={() => pick(node)}
      />
    {/each}
  </div>
</div>

<style>
  .sheet {
    position: relative;
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  path {
    fill: none;
    stroke: var(--line-strong);
    stroke-width: 1.2;
  }
  .dashed {
    stroke-dasharray: 3 3;
  }
  .lit {
    stroke: var(--accent);
    stroke-width: 1.8;
  }
</style>
