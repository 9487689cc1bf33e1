<script lang="ts">
  import { describeTagged } from '../../../src/values/format.ts';
  import { Command } from 'bits-ui';
  import { useWorkspace } from '../../state/context.ts';
  import { keyLabel } from '../../state/keys.ts';
  import { moveKey } from '../../state/offers.ts';
  import { figure } from '../../state/words.ts';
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

  const entry = (label: string, run: () => unknown, key?: string) => ({ label, run, key, text: searchText(label) });
  const enabled = actions.list
    .filter(({ id, enabled }) => enabled && id !== 'palette')
    .map(({ id, label, key }) => entry(label, () => actions.run(id), key));
  const moves = $derived(
    (everyMove?.value ?? scene?.moves ?? []).map((move) =>
      entry(`Send ${describeTagged(move, Infinity)}`, () => session!.player.sendOffered(move, moveKey(move), 'move')),
    ),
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
        {#each new Map(found.slice(0, most).map((each) => [each.label, each])) as [label, { run, key }] (label)}
          <Command.Item class="option" value={label} onSelect={() => choose(run)}>
            <span class="grow wrap">{label}</span>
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
