<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { ActionId } from '../state/action-table.ts';
  import { specOf } from '../state/actions.svelte.ts';
  import { useWorkspace } from '../state/context.ts';
  import { keyLabel } from '../state/keys.ts';

  let { action, children, ...rest }: { action: ActionId; children?: Snippet } & HTMLButtonAttributes = $props();
  const { actions } = useWorkspace();
  const { label, key } = $derived(specOf(action));
</script>

<button
  type="button"
  class="button"
  title={key ? `${label} (${keyLabel(key)})` : label}
  disabled={!actions.enabled(action)}
  onclick={() => actions.run(action)}
  {...rest}
>
  {#if children}{@render children()}{:else}{label}{/if}
</button>
