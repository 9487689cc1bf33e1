<!-- @component What a scenario expected in vain. -->
<script lang="ts">
  import type { Unmet } from '../../../src/trace/step.ts';

  let { unmet }: { unmet: Unmet[] } = $props();
</script>

<div class="unmet stack" role="group" aria-label="Failed expectation">
  {#each unmet as { message, file, line, expected, actual, nearest }, index (index)}
    <div>
      <p class="wrap"><strong class="bad">✕</strong> {message} <span class="dim small mono">{file}:{line}</span></p>
      <dl>
        {#each Object.entries({ expected, actual, nearest }) as [label, text] (label)}
          {#if text !== undefined}
            <dt class="dim small">{label}</dt>
            <dd class="mono wrap">{text}</dd>
          {/if}
        {/each}
      </dl>
    </div>
  {/each}
</div>

<style>
  .unmet {
    flex: none;
    padding: 7px 14px 7px 11px;
    border-left: 3px solid var(--bad);
    background: var(--bad-ground);
  }
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 2px 10px;
    margin: 3px 0 0;
  }
  dd {
    margin: 0;
  }
</style>
