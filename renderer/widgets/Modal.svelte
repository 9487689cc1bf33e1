<script lang="ts">
  import type { Snippet } from 'svelte';
  import { useWorkspace } from '../state/context.ts';

  let { title, width = 460, children }: { title: string; width?: number; children: Snippet } = $props();
  const workspace = useWorkspace();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    const field = dialog.querySelector<HTMLElement>('[data-first], input, textarea');
    field?.focus();
    if (field instanceof HTMLInputElement) field.select();
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
  }
  /** Once something is typed into a form, a click outside must not throw it away. */
  let edited = $state(false);
  const close = (): void => (workspace.dialog = undefined);
</script>

<dialog
  class="floating"
  aria-label={title}
  style:width="{width}px"
  closedby={edited ? 'closerequest' : 'any'}
  oninput={({ target }) => (edited ||= (target as Element).closest('form') !== null)}
  oncancel={close}
  {@attach open}
>
  <div class="row head">
    <h2 class="grow clip">{title}</h2>
    <button class="quiet" aria-label="Close" onclick={close}>✕</button>
  </div>
  {@render children()}
</dialog>

<style>
  dialog {
    max-height: 84vh;
    margin-top: 9vh;
    padding: 12px 16px 16px;
    color: inherit;
  }
  dialog::backdrop {
    background: #0006;
  }
  .head {
    margin-bottom: 10px;
  }
  h2 {
    font-size: 14px;
    font-weight: 600;
  }
</style>
