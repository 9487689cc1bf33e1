<!-- @component A value before and after a change. In long texts, the part that differs is underlined. -->
<script lang="ts">
  import type { ChangeRow, Preview } from '../../src/server/api.ts';
  import { commonEnds } from '../../src/values/contrast.ts';

  let { change }: { change: Pick<ChangeRow, 'before' | 'after' | 'where'> } = $props();
  const SHORT = 16;
  const { before, after, where } = $derived(change);
  const ends = $derived.by(() => {
    const [a, b] = [before, after].map((side) => [...(side?.text ?? '')]) as [string[], string[]];
    return Math.min(a.length, b.length) > SHORT ? commonEnds(a, b) : undefined;
  });
</script>

{#snippet value({ text }: Preview)}
  {#if ends}
    {const chars = $derived([...text])}
    {const cuts = $derived([0, ends[0], chars.length - ends[1], chars.length])}
    {const part = (index: number): string => chars.slice(cuts[index], cuts[index + 1]).join('')}
    {part(0)}<u>{part(1)}</u>{part(2)}
  {:else}{text}{/if}
{/snippet}

<span class="delta mono">
  {#if before}
    <span class="side">
      {#if !after}<span aria-label="removed" role="img">−</span>{/if}
      <span class="value dim">{@render value(before)}</span>
    </span>
  {/if}
  {#if after}
    <span class="side">
      {#if before}<span>→</span>{:else}<span aria-label="added" role="img">+</span>{/if}
      <span class="value after">{@render value(after)}</span>
    </span>
  {/if}
  {#if where}<span class="dim small where">at {where}</span>{/if}
</span>

<style>
  .delta {
    display: flex;
    flex: 1 1 auto;
    flex-wrap: wrap;
    justify-content: flex-end;
    align-items: baseline;
    gap: 2px 5px;
    min-width: 0;
  }
  .side {
    display: flex;
    gap: 5px;
    min-width: 0;
  }
  .value {
    min-width: 17px;
    padding: 0 5px;
    border-radius: 4px;
    background: var(--chip);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .after {
    background: var(--good-ground);
    color: var(--good);
  }
  u {
    font-weight: 700;
    text-underline-offset: 3px;
  }
  .where {
    font-family: var(--sans);
    overflow-wrap: anywhere;
  }
</style>
