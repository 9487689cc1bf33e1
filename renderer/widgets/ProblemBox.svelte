<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Problem } from '../../src/server/api.ts';
  import SourceLink from './SourceLink.svelte';

  let { problem, note, children }: { problem: Problem; note?: string; children?: Snippet } = $props();
  const { code, message, file, line, chain } = $derived(problem);
  const links = $derived((chain ?? []).map(({ kind, name }) => `${kind} ${name}`));
  const route = $derived((links.length > 8 ? [...links.slice(0, 4), '…', ...links.slice(-3)] : links).join(' → '));
</script>

<div class="problem" role="alert">
  <div class="grow">
    <p class="wrap">
      {#if code !== 'BAD_INPUT'}<strong class="bad mono">{code}</strong>{/if}
      {message}
    </p>
    {#if route}<p class="dim small">{route}</p>{/if}
    {#if note}<p class="dim small">{note}</p>{/if}
  </div>
  {#if file}<SourceLink at={{ file, line: line ?? 1 }} whole />{/if}
  {@render children?.()}
</div>

<style>
  .problem {
    display: flex;
    flex: none;
    align-items: baseline;
    gap: 10px;
    max-height: 30vh;
    padding: 7px 14px 7px 11px;
    overflow: auto;
    border-left: 3px solid var(--bad);
    background: var(--bad-ground);
  }
  strong {
    font-weight: 650;
  }
</style>
