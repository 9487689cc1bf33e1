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
    <div class="stack foot">
      <ProblemBox {problem} />
      <div class="row">
        <p class="grow dim small">{hint}</p>
        {#if busy && workspace.progress}<button type="button" class="button" onclick={() => workspace.api.cancel()}>
            Cancel
          </button>{/if}
        <button class="button primary" aria-busy={busy}>{verb}</button>
      </div>
    </div>
  </form>
</Modal>

<style>
  /* The button and the reason stay in sight while a long form scrolls. */
  .foot {
    position: sticky;
    bottom: -16px;
    margin: -6px 0 -16px;
    padding: 6px 0 16px;
    background: var(--bar);
  }
  form :global(:is(input, select, textarea)) {
    scroll-margin-bottom: 100px;
  }
  form :global(label) {
    display: grid;
    gap: 3px;
  }
  form :global(textarea) {
    resize: vertical;
  }
</style>
