<!-- @component A dialog that closes when `submit` succeeds, and otherwise stays open with the reason. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Problem } from '../../../src/server/api.ts';
  import { useWorkspace } from '../../state/context.ts';
  import { problemIn } from '../../state/problems.ts';
  import Modal from '../../widgets/Modal.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  interface Props {
    title: string;
    hint: string;
    verb: string;
    submit: () => unknown;
    children: Snippet;
  }
  let { title, hint, verb, submit, children }: Props = $props();
  const workspace = useWorkspace();
  let problem = $state.raw<Problem>();
  let busy = $state(false);

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    const { dialog } = workspace;
    busy = true;
    problem = await problemIn(submit);
    busy = false;
    if (!problem && workspace.dialog === dialog) workspace.dialog = undefined;
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLFormElement }): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }
</script>

<Modal {title} width={500}>
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions (it only adds a key for submitting from a text area) -->
  <form class="stack" {onsubmit} {onkeydown} oninput={() => (problem = undefined)}>
    {@render children()}
    <ProblemBox {problem} />
    <div class="row">
      <p class="grow dim small">{hint}</p>
      {#if busy && workspace.progress}<button type="button" class="button" onclick={() => workspace.api.cancel()}>
          Cancel
        </button>{/if}
      <button class="button primary" aria-busy={busy}>{verb}</button>
    </div>
  </form>
</Modal>

<style>
  form :global(label) {
    display: grid;
    gap: 3px;
  }
  form :global(textarea) {
    resize: vertical;
  }
</style>
