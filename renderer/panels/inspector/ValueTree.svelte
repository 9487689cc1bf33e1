<!-- @component The children of one value, fetched when shown. A long list is cut into ranges, as deep as it needs. -->
<script lang="ts">
  import type { Root } from '../../../src/server/api.ts';
  import { equal } from '../../../src/values/equal.ts';
  import { formatPath, type Path } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import { rowKey } from '../../state/inspection.svelte.ts';
  import { figure, keyText } from '../../state/words.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import ValueRow from './ValueRow.svelte';
  import ValueTree from './ValueTree.svelte';

  interface Props {
    tree: 'state' | 'derived' | 'effect' | 'change';
    root: Root;
    /** A hidden tree keeps its rows, and so its scroll position, but stops following the cursor. */
    active: boolean;
    /** The paths that the selection changed, with all above them. */
    changed?: ReadonlySet<string> | undefined;
    path?: Path;
    depth?: number;
    start?: number;
    end?: number;
  }
  let { tree, root, active, changed, path = [], depth = 0, start = 0, end = Infinity }: Props = $props();
  const PAGE = 100;
  const session = useSession();
  const { inspection } = session;
  let asked: Root | undefined;
  const answer = session.ask('children', () => {
    if (active) asked = root;
    return asked && [session.branch.id, asked, path, start, PAGE];
  });
  const page = $derived(answer.value);
  const last = $derived(Math.min(end, page?.total ?? 0));
  const stride = $derived(
    last - start > PAGE ? PAGE ** Math.ceil(Math.log(last - start) / Math.log(PAGE) - 1 - 1e-9) : 0,
  );
  const ranges = $derived(
    stride ? Array.from({ length: Math.ceil((last - start) / stride) }, (_, i) => start + i * stride) : [],
  );

  function holdsRevealed(from: number): boolean {
    const { revealed = [] } = inspection;
    const index = revealed[path.length];
    const here = tree === 'state' && formatPath(revealed.slice(0, path.length)) === formatPath(path);
    return here && typeof index === 'number' && index >= from && index < from + stride;
  }
</script>

<!-- While it was hidden, it may have asked about a moment that the branch no longer has. -->
{#if answer.problem && equal(answer.args![1], root)}<ProblemBox problem={answer.problem} />{/if}
{#each ranges as from (from)}
  {const key = $derived(`${rowKey(tree, path)} ${from}+${stride}`)}
  {const open = $derived(inspection.expanded.has(key) !== holdsRevealed(from))}
  {const to = $derived(Math.min(last, from + stride))}
  <button
    class="line mono dim"
    style:padding-left="{8 + depth * 12}px"
    aria-expanded={open}
    onclick={() => inspection.toggle(key)}
  >
    {figure(from)} … {figure(to - 1)}
  </button>
  {#if open}<ValueTree {tree} {root} {active} {changed} {path} depth={depth + 1} start={from} end={to} />{/if}
{:else}
  {#each page?.rows ?? [] as row, index (index)}
    {const key = $derived(rowKey(tree, row.path))}
    {const open = $derived(row.size > 0 ? inspection.expanded.has(key) : undefined)}
    <ValueRow
      {row}
      root={answer.args![1]}
      {depth}
      {open}
      label={keyText(row.path.at(-1))}
      inState={tree === 'state'}
      changed={changed?.has(formatPath(row.path))}
      ontoggle={() => inspection.toggle(key)}
    />
    {#if open}<ValueTree {tree} {root} {active} {changed} path={row.path} depth={depth + 1} />{/if}
  {/each}
{/each}

<style>
  button {
    gap: 0;
  }
  :global(.mono[aria-expanded]::before),
  :global(.mono > [aria-expanded]::before) {
    content: '▸' / '';
    display: inline-block;
    width: 14px;
    color: var(--dim);
  }
  :global(.mono[aria-expanded='true']::before),
  :global(.mono > [aria-expanded='true']::before) {
    content: '▾' / '';
  }
</style>
