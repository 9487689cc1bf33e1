<!-- @component The move that is being picked. It lies over the pane's heading, so that nothing moves under the pointer. -->
<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import { belongsToControl } from '../../state/keys.ts';
  import { moveKey } from '../../state/offers.ts';
  import Capped from '../../widgets/Capped.svelte';
  import MoveButton from '../../widgets/MoveButton.svelte';

  const { board, workspace } = useSession();
  const names = $derived(board.picked.map(({ name }) => name).join(' → '));

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !workspace.dialog && !belongsToControl(event)) board.startAgain();
  }
</script>

<svelte:window {onkeydown} />

<div class={['bar', { sharing: board.lit.size > 0 && board.others.length > 0 }]} role="group" aria-label="Move in hand">
  <div class="row">
    <p class="grow clip small" role="status" title={names}>
      {names}<span class="dim">{board.lit.size > 0 ? ' → pick a lit item' : ' → choose a move'}</span>
    </p>
    <button class="quiet" onclick={() => board.startAgain()}>Start again <kbd>Esc</kbd></button>
  </div>
  {#if board.others.length > 0}
    <div class="row others">
      <Capped items={board.others} first={12} keyOf={({ command }) => moveKey(command)}>
        {#snippet item(move)}<MoveButton {move} />{/snippet}
      </Capped>
    </div>
  {/if}
</div>

<style>
  .bar {
    position: absolute;
    inset: 0 0 auto;
    z-index: 2;
    max-height: 100%;
    padding: 4px 8px 4px 14px;
    overflow: auto;
    background: var(--selected);
  }
  /* Its buttons must not cover an item that could be picked in their place. */
  .sharing {
    position: static;
    flex: none;
    max-height: 35%;
  }
  .others {
    flex-wrap: wrap;
    gap: 5px;
    padding: 3px 0;
  }
</style>
