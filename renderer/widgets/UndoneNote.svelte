<!-- @component Says what a pane shows when the selected step failed: a moment that was undone, or the state before it. -->
<script lang="ts">
  import { useSession } from '../state/context.ts';

  let { inside, after = inside }: { inside: string; after?: string } = $props();
  const { selection } = useSession();
  const { step, effect } = $derived(selection.cursor);
</script>

{#if selection.detail?.error && selection.detail.step === step}
  <p class="bad small" role="note">{effect === undefined ? after : inside}</p>
{/if}

<style>
  p {
    flex: none;
    padding: 0 14px 3px;
  }
</style>
