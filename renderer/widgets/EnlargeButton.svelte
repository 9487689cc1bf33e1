<!-- @component Gives a pane the whole middle of the window, or puts it back. -->
<script lang="ts">
  import type { ActionId } from '../state/action-table.ts';
  import { useSession } from '../state/context.ts';
  import type { MiddlePane } from '../state/session.svelte.ts';
  import ActionButton from './ActionButton.svelte';

  let { pane, action }: { pane: MiddlePane; action: ActionId } = $props();
  const session = useSession();
  const enlarged = $derived(session.enlarged === pane);
</script>

{#if session.workspace.actions.enabled(action)}
  <ActionButton {action} class="quiet" aria-label="Enlarge {pane}" aria-pressed={enlarged}>
    <svg viewBox="0 0 12 12" aria-hidden="true">
      <path d={enlarged ? 'M11 5H7V1M7 5l4-4M1 7h4v4M5 7l-4 4' : 'M7 1h4v4M11 1L7 5M5 11H1V7M1 11l4-4'} />
    </svg>
  </ActionButton>
{/if}

<style>
  svg {
    width: 10px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.3;
  }
</style>
