<!-- @component Each time that one line ran in the branch, with the value that an expression had just before it. -->
<script lang="ts">
  import { equal } from '../../../src/values/equal.ts';
  import { useSession } from '../../state/context.ts';
  import { count, figure } from '../../state/words.ts';
  import VirtualList from '../../widgets/VirtualList.svelte';
  import Condition from './Condition.svelte';
  import ScanStatus from './ScanStatus.svelte';

  const { code, hits, selection } = useSession();
  const { list } = hits;
  const query = $derived(hits.query);
  const found = $derived(list.value);
  const nearest = $derived(found?.nearest);
  let typed = $derived(query?.expression ?? '');

  function evaluate(): void {
    if (query && typed.trim() !== (query.expression ?? ''))
      hits.ask({ ...query, expression: typed.trim() || undefined });
  }
</script>

<div class="hits" role="group" aria-label="Each time line {query?.line} ran">
  <form class="row" onsubmit={(event) => (event.preventDefault(), evaluate())}>
    <span class="total small">
      {#if !found}Each time it ran{:else if found.total === 0 && list.isWhole}No rule, reaction or handler ran it{:else}
        Ran {count(found.total, 'time')}{list.isWhole ? '' : ' so far'}
      {/if}
    </span>
    <input
      class="grow mono"
      aria-label="Expression"
      aria-invalid={list.problem !== undefined}
      placeholder="An expression, for its value each time"
      spellcheck="false"
      bind:value={typed}
      onblur={evaluate}
    />
    <button type="button" class="quiet" aria-label="Close the list" onclick={() => hits.ask(undefined)}>✕</button>
  </form>
  {#if found?.listed}
    <VirtualList
      total={found.listed}
      rows={found.rows}
      start={list.page![0]}
      reveal={nearest}
      onpage={(page) => (hits.page = page)}
      style="max-height: min(175px, 16vh)"
    >
      {#snippet row(hit)}
        {const value = $derived(hit.error ?? hit.value?.text)}
        <button
          class={['line', { here: hit.step === selection.place.step }]}
          aria-current={equal(hit.target, code.shown?.target)}
          title={value}
          onclick={() => hits.goTo(hit)}
        >
          <span class="when dim">step {figure(hit.step)} · turn {figure(hit.turn)}</span>
          <span class={['grow clip', { warn: hit.error }]}>{value}</span>
        </button>
      {/snippet}
    </VirtualList>
    {#if found.total > found.listed}<p class="line small dim">The first {figure(found.listed)} are listed.</p>{/if}
  {/if}
  <ScanStatus scan={list} doing="Replaying" />
  {#if query}<Condition at={query} />{/if}
</div>

<style>
  .hits {
    margin: 3px 10px 6px calc(var(--digits) + 56px);
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--card);
  }
  form {
    padding: 4px 4px 4px 10px;
  }
  .total {
    font-family: var(--sans);
  }
  .total,
  .when {
    flex: none;
    min-width: 135px;
  }
  input {
    padding-block: 1px;
  }
  .line {
    padding-inline: 10px;
    font-size: 11.5px;
  }
  .here .when {
    color: var(--text);
  }
</style>
