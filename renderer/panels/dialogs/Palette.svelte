<script lang="ts">
  import { describeTagged } from '../../../src/values/format.ts';
  import { Command } from 'bits-ui';
  import { useWorkspace } from '../../state/context.ts';
  import { keyLabel } from '../../state/keys.ts';
  import { moveKey } from '../../state/offers.ts';
  import { figure, labelFailure, labelText } from '../../state/words.ts';
  import Modal from '../../widgets/Modal.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import { searchEntries, searchText } from './palette-search.ts';

  const PAGE = 100;
  const workspace = useWorkspace();
  const { session, actions } = workspace;
  let typed = $state('');
  let most = $derived((void typed, PAGE));
  const scene = $derived(session?.scene.value);
  const isCut = $derived(scene !== undefined && scene.moveCount > scene.moves.length);
  const everyMove = session?.ask('moves', () =>
    isCut ? [session.branch.id, session.selection.place.step] : undefined,
  );
  const loading = $derived(isCut && !everyMove?.args);

  function entry(label: string, run: () => unknown, more: { key?: string | undefined; note?: string } = {}) {
    const name = `${label} ${more.note ?? ''}`;
    return { label, run, ...more, name, text: searchText(name) };
  }
  const enabled = actions.list
    .filter(({ id, enabled }) => enabled && id !== 'palette')
    .map(({ id, label, key }) => entry(label, () => actions.run(id), { key }));
  const moves = $derived(
    // Enter must not send the best match among only the first moves.
    (loading ? [] : (everyMove?.value ?? scene?.moves ?? [])).map(({ command, label, labelProblem }) => {
      const described = `Send ${describeTagged(command, Infinity)}`;
      const send = () => session!.player.sendOffered(command, moveKey(command), 'move');
      if (label !== undefined) return entry(labelText(label), send, { note: described });
      return entry(described, send, labelProblem && { note: labelFailure(labelProblem) });
    }),
  );
  const found = $derived(searchEntries([...moves, ...enabled], typed));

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
        <!-- A game may offer one move twice. -->
        {#each new Map(found
            .slice(0, most)
            .map((each) => [each.name, each])) as [name, { label, note, run, key }] (name)}
          <Command.Item class="option" value={name} onSelect={() => choose(run)}>
            <span class="grow wrap">{label}</span>
            {#if note}<span class="note dim small wrap">{note}</span>{/if}
            {#if key}<kbd>{keyLabel(key)}</kbd>{/if}
          </Command.Item>
        {/each}
        {#if found.length > most}
          <Command.Item class="option dim" value="more" onSelect={() => (most *= 2)}>
            {figure(found.length - most)} more…
          </Command.Item>
        {/if}
      </Command.Viewport>
    </Command.List>
    <ProblemBox problem={everyMove?.problem} />
    {#if loading}<p class="dim">Fetching all {figure(scene!.moveCount)} moves…</p>
    {:else if found.length === 0}<p class="dim">Nothing that can be done now has those words.</p>{/if}
  </Command.Root>
</Modal>

<style>
  .note {
    max-width: 55%;
    text-align: right;
  }
</style>
