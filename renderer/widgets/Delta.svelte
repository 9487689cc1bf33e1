<!-- @component A value before and after a change. -->
<script lang="ts">
  import type { Preview } from '../../src/server/api.ts';

  let { before, after }: { before?: Preview | undefined; after?: Preview | undefined } = $props();
</script>

<span class="delta mono">
  {#if before && !after}<span aria-label="removed" role="img">−</span>{/if}
  {#if before}<span class="value clip dim" title={before.text}>{before.text}</span>{/if}
  {#if after}
    {#if before}<span>→</span>{:else}<span aria-label="added" role="img">+</span>{/if}
    <span class="value clip after" title={after.text}>{after.text}</span>
  {/if}
</span>

<style>
  .delta {
    display: flex;
    flex: 1 1 0;
    justify-content: flex-end;
    gap: 5px;
    min-width: 76px;
  }
  .value {
    min-width: 17px;
    padding: 0 5px;
    border-radius: 4px;
    background: var(--chip);
  }
  .after {
    background: var(--good-ground);
    color: var(--good);
  }
</style>
