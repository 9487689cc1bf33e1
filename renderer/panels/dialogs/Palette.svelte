<script lang="ts">
  import { describeTagged } from '../../../src/values/format.ts';
  import { Command } from 'bits-ui';
  import { useWorkspace } from '../../state/context.ts';
  import { keyLabel } from '../../state/keys.ts';
  import Modal from '../../widgets/Modal.svelte';

  const workspace = useWorkspace();
  const { session, actions } = workspace;
  let typed = $state('');
  const all = [
    ...(session?.scene.value?.moves ?? []).map((move) => ({
      label: `Send ${describeTagged(move)}`,
      key: undefined,
      run: () => workspace.attempt(() => session!.player.send(move)),
    })),
    ...actions.list
      .filter(({ id, enabled }) => enabled && id !== 'palette')
      .map((action) => ({ ...action, run: () => actions.run(action.id) })),
  ];
  const words = $derived(typed.toLowerCase().split(/\s+/));
  const shown = $derived(
    all.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word))).slice(0, 100),
  );

  function choose(run: () => unknown): void {
    workspace.dialog = undefined;
    // After the dialog has given the focus back, as some actions move it.
    setTimeout(run);
  }
</script>

<Modal title="Find an action or a move" width={540}>
  <Command.Root class="stack" shouldFilter={false} label="Action or move">
    <Command.Input placeholder="Type to narrow the list" bind:value={typed} />
    <Command.List aria-label="Actions and moves" style="max-height: 50vh; overflow: auto" tabindex={0}>
      <Command.Viewport>
        {#each shown as entry (entry)}
          <Command.Item class="option" value={String(all.indexOf(entry))} onSelect={() => choose(entry.run)}>
            <span class="grow clip">{entry.label}</span>
            {#if entry.key}<kbd>{keyLabel(entry.key)}</kbd>{/if}
          </Command.Item>
        {/each}
      </Command.Viewport>
    </Command.List>
    {#if shown.length === 0}<p class="dim">Nothing that can be done now has those words.</p>{/if}
  </Command.Root>
</Modal>
