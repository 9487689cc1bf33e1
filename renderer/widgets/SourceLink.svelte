<!-- @component A line of the game's code, which opens in the Code pane. -->
<script lang="ts">
  import type { SourceLocation } from '../../src/server/api.ts';
  import { useWorkspace } from '../state/context.ts';

  interface Props {
    at: SourceLocation | undefined;
    whole?: boolean;
    /** Opens a call of the function that stands there, where one is meant. */
    open?: () => void;
  }
  let { at, whole = false, open }: Props = $props();
  const workspace = useWorkspace();

  function onclick(): void {
    if (open) open();
    else workspace.session!.code.showSource(at!);
    workspace.dialog = undefined;
  }
</script>

{#if at}
  {const text = $derived(`${whole ? at.file : at.file.split('/').at(-1)}:${at.line}`)}
  {#if workspace.session?.playable}
    <button type="button" class="link mono" title="Show {at.file}" {onclick}>{text}</button>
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
