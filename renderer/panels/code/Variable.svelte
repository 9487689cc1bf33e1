<!-- @component A variable or a part of one. Its children are fetched when it is opened. -->
<script lang="ts">
  import type { BranchId, CodeTarget, VariableRow } from '../../../src/server/api.ts';
  import { equal } from '../../../src/values/equal.ts';
  import { useSession } from '../../state/context.ts';
  import { rowKey } from '../../state/inspection.svelte.ts';
  import { figure, keyText } from '../../state/words.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import { pathText } from './chips.ts';
  import Variable from './Variable.svelte';

  interface Props {
    row: VariableRow;
    asked: [branch: BranchId, target: CodeTarget, stop: number, ...unknown[]];
    level: number;
  }
  let { row, asked, level }: Props = $props();
  const PAGE = 50;
  const session = useSession();
  const { inspection } = session;
  const { path, place, size, text } = $derived(row);
  const key = $derived(rowKey('variable', path));
  const open = $derived(size > 0 && inspection.expanded.has(key));
  let start = $state(0);
  const from = $derived(start < size ? start : 0);
  const children = session.ask('variableChildren', () =>
    open ? [asked[0], asked[1], asked[2], { level, path, start: from, count: PAGE }] : undefined,
  );
  const rows = $derived(equal(children.args?.[3].path, path) ? children.value?.rows : undefined);
</script>

<div class="line mono" style:padding-left="{4 + (path.length - 1) * 10}px">
  {#if size > 0}
    <button class="key" aria-expanded={open} onclick={() => inspection.toggle(key)}>{keyText(path.at(-1))}</button>
  {:else}
    <span class="key leaf">{keyText(path.at(-1))}</span>
  {/if}
  {#if place?.path.length}
    <button class="value source" title="Why was {pathText(place)} this?" onclick={() => session.explainPlace(place)}>
      {size > 0 && path.length === 1 ? pathText(place) : text}
    </button>
  {:else}
    <span class={['value', { 'dim clip': size > 0 }]} title={text}>{text}</span>
  {/if}
</div>
{#if open}
  <ProblemBox problem={children.problem} brief />
  {#each rows ?? [] as child, index (index)}<Variable row={child} {asked} {level} />{/each}
  {#if size > PAGE}
    <p class="line small dim" style:padding-left="{18 + path.length * 10}px">
      <span class="grow">{figure(from + 1)}–{figure(Math.min(size, from + PAGE))} of {figure(size)}</span>
      <button class="quiet" aria-label="Earlier items" disabled={from === 0} onclick={() => (start = from - PAGE)}>
        ‹
      </button>
      <button
        class="quiet"
        aria-label="Later items"
        disabled={from + PAGE >= size}
        onclick={() => (start = from + PAGE)}
      >
        ›
      </button>
    </p>
  {/if}
{/if}

<style>
  div.line {
    align-items: baseline;
    padding-block: 2px;
    font-size: 11.5px;
  }
  .key {
    flex: none;
    max-width: 60%;
    overflow-wrap: anywhere;
  }
  .leaf {
    padding-left: 14px;
  }
  .value {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
    text-align: right;
  }
  .source {
    color: var(--accent);
  }
  .source:hover {
    text-decoration: underline;
  }
</style>
