<script lang="ts">
  import type { PromptDialog } from '../../state/dialog.ts';
  import Form from './Form.svelte';

  let { dialog }: { dialog: PromptDialog } = $props();
  let text = $derived(dialog.initial);
</script>

<Form title={dialog.title} hint={dialog.hint} verb={dialog.verb} submit={() => dialog.submit(text)}>
  <label>
    {dialog.label}
    {#if dialog.multiline}<textarea class="mono" rows="12" spellcheck="false" bind:value={text}></textarea>{:else}
      <input class="mono" spellcheck="false" bind:value={text} />
    {/if}
  </label>
</Form>
