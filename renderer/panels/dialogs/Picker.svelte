<!-- @component Chooses a file through the server, since a browser tells a page no paths. -->
<script lang="ts">
  import type { Folder, Problem } from '../../../src/server/api.ts';
  import { useWorkspace } from '../../state/context.ts';
  import type { PickerDialog } from '../../state/dialog.ts';
  import { problemIn } from '../../state/problems.ts';
  import Capped from '../../widgets/Capped.svelte';
  import Modal from '../../widgets/Modal.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  let { dialog }: { dialog: PickerDialog } = $props();
  const workspace = useWorkspace();
  let folder = $state.raw<Folder>();
  let problem = $state.raw<Problem>();
  let typed = $state('');
  const fits = (kind: string): boolean =>
    kind === 'folder' || dialog.purpose === 'any' || (kind === 'game') === (dialog.purpose === 'game');

  async function list(path?: string): Promise<void> {
    const before = typed;
    folder = await workspace.api.folder(path);
    problem = undefined;
    if (typed === before) typed = folder.path;
  }

  async function enter(path?: string): Promise<void> {
    problem = await problemIn(() => list(path));
  }

  function choose(path: string): void {
    dialog.submit(path);
    workspace.dialog = undefined;
  }

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    // Windows puts quotes round a copied path.
    const path = typed.trim().replace(/^"(.*)"$/, '$1');
    // What cannot be listed is taken for a file. If it is not one, opening it says so.
    await list(path).catch(() => choose(path));
  }
  void enter();
</script>

<Modal title={dialog.title} width={600}>
  <div class="stack">
    <form class="row" {onsubmit}>
      <button type="button" class="button" disabled={!folder?.parent} onclick={() => enter(folder?.parent)}>
        ↑ Up
      </button>
      <input class="grow mono" aria-label="Path" spellcheck="false" bind:value={typed} />
      <button class="button primary">Open</button>
    </form>
    <ProblemBox {problem} />
    <div class="entries">
      {#if folder}
        {const entries = $derived(folder.entries.filter(({ kind }) => fits(kind)))}
        {#if entries.length === 0}<p class="dim">Nothing here can be opened. Go up, or type a path.</p>{/if}
        <Capped items={entries} first={300}>
          {#snippet item({ name, path, kind })}
            <button class="option" onclick={() => (kind === 'folder' ? enter(path) : choose(path))}>
              <span class={['grow clip', { dim: kind === 'other' }]}>{name}</span>
              <span class="dim small">{kind === 'other' ? '' : kind}</span>
            </button>
          {/snippet}
        </Capped>
      {/if}
    </div>
  </div>
</Modal>

<style>
  .entries {
    height: 46vh;
    overflow: auto;
  }
</style>
