<!-- @component Chooses a file through the server, since a browser tells a page no paths. -->
<script lang="ts">
  import { tick } from 'svelte';
  import type { FileEntry, Folder, Problem } from '../../../src/server/api.ts';
  import { useWorkspace } from '../../state/context.ts';
  import type { PickerDialog } from '../../state/dialog.ts';
  import { isStrayClick } from '../../state/keys.ts';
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

  let input: HTMLInputElement;

  async function list(path?: string): Promise<void> {
    const before = typed;
    folder = await workspace.api.folder(path);
    if (typed !== before) return;
    typed = folder.path;
    await tick();
    // What is typed next takes the place of the folder's path, and is looked for in that folder.
    input?.focus();
    input?.select();
  }

  async function enter(path?: string): Promise<void> {
    problem = await problemIn(() => list(path));
  }

  function choose(path: string): void {
    if (workspace.dialog !== dialog) return;
    workspace.dialog = undefined;
    dialog.submit(path);
  }

  const open = ({ kind, path }: FileEntry): unknown => (kind === 'folder' ? list(path) : choose(path));
  const firstListing = enter();

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const text = typed;
    await firstListing;
    problem = await problemIn(async () => open(await workspace.api.locate(text, folder?.path ?? '.')));
  }

  async function onclick(event: MouseEvent, entry: FileEntry): Promise<void> {
    if (!isStrayClick(event)) problem = await problemIn(() => open(entry));
  }
</script>

<Modal title={dialog.title} width={600}>
  <div class="stack">
    <form class="row" {onsubmit}>
      <button type="button" class="button" disabled={!folder?.parent} onclick={() => enter(folder?.parent)}>
        ↑ Up
      </button>
      <input
        class="grow mono"
        aria-label="Path"
        spellcheck="false"
        bind:this={input}
        bind:value={typed}
        oninput={() => (problem = undefined)}
      />
      <button class="button primary">Open</button>
    </form>
    <p class="dim small wrap">In <span class="mono">{folder?.path}</span></p>
    <ProblemBox {problem} />
    <div class="entries">
      {#if folder}
        {const entries = $derived(folder.entries.filter(({ kind }) => fits(kind)))}
        {#if entries.length === 0}<p class="dim">Nothing here can be opened. Go up, or type a path.</p>{/if}
        <Capped items={entries} first={300} keyOf={({ path }) => path}>
          {#snippet item(entry)}
            {const { name, kind } = $derived(entry)}
            <button class="option" onclick={(event) => onclick(event, entry)}>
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
