<script lang="ts">
  import type { SourceLocation } from '../../src/server/api.ts';
  import { useWorkspace } from '../state/context.ts';

  let { at, whole = false }: { at: SourceLocation | undefined; whole?: boolean } = $props();
  const workspace = useWorkspace();
</script>

{#if at}
  {const text = $derived(`${whole ? at.file : at.file.split('/').at(-1)}:${at.line}`)}
  {#if workspace.session?.info.game}
    <button class="link mono" title="Show {at.file}" onclick={() => (workspace.dialog = { kind: 'source', at })}>
      {text}
    </button>
  {:else}
    <span class="dim mono">{text}</span>
  {/if}
{/if}

<style>
  .mono {
    flex: none;
    white-space: nowrap;
  }
</style>
