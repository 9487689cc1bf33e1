<!-- @component Tabs whose panels each keep their scroll position while another is shown. -->
<script lang="ts" generics="Id extends string">
  import { Tabs } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import { keepFocus } from '../state/keys.ts';
  import Guarded from './Guarded.svelte';

  interface Props {
    name: string;
    tabs: { id: Id; label: string; badge?: string | undefined }[];
    value: Id;
    panel: Snippet<[Id]>;
  }
  let { name, tabs, value = $bindable(), panel }: Props = $props();
</script>

<Tabs.Root class="column grow" bind:value={() => value, (id) => (value = id as Id)}>
  <Tabs.List class="tabs" aria-label={name}>
    {#each tabs as { id, label, badge } (id)}
      <Tabs.Trigger value={id} onmousedown={keepFocus}>
        {label}
        {#if badge}<span class="badge">{badge}</span>{/if}
      </Tabs.Trigger>
    {/each}
  </Tabs.List>
  {#each tabs as { id } (id)}
    <Tabs.Content value={id} class="scroll"><Guarded>{@render panel(id)}</Guarded></Tabs.Content>
  {/each}
</Tabs.Root>

<style>
  :global(.tabs) {
    display: flex;
    flex: none;
    gap: 16px;
    height: 34px;
    padding: 0 14px;
    box-shadow: inset 0 -1px var(--line);
  }
  :global(.tabs > button) {
    color: var(--dim);
    white-space: nowrap;
  }
  :global(.tabs > button:is(:hover, [aria-selected='true'])) {
    color: var(--text);
  }
  :global(.tabs > button[aria-selected='true']) {
    box-shadow: inset 0 -2px var(--accent);
  }
  .badge {
    padding: 1px 5px;
    border-radius: 8px;
    background: var(--chip);
    font-size: 11px;
    font-variant-numeric: tabular-nums;
  }
</style>
