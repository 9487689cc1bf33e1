<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { ActionId } from '../state/action-table.ts';
  import { specOf } from '../state/actions.svelte.ts';
  import { useWorkspace } from '../state/context.ts';
  import { keyLabel } from '../state/keys.ts';

  interface Props extends HTMLButtonAttributes {
    action: ActionId;
    /** A double click or a held key acts once. For an action after which the button stands for another step. */
    once?: boolean;
    children?: Snippet;
  }
  let { action, once = false, children, ...rest }: Props = $props();
  const { actions } = useWorkspace();
  const { label, key } = $derived(specOf(action));
</script>

{#if actions.offers(action)}
  <button
    type="button"
    class="button"
    title={key ? `${label} (${keyLabel(key)})` : label}
    disabled={!actions.enabled(action)}
    onclick={({ detail }) => (once && detail > 1) || actions.run(action)}
    onkeydown={(event) => once && event.repeat && event.key === 'Enter' && event.preventDefault()}
    {...rest}
  >
    {#if children}{@render children()}{:else}{label}{/if}
  </button>
{/if}
