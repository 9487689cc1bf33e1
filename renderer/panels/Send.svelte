<script lang="ts">
  import { equal } from '../../src/values/equal.ts';
  import { useSession } from '../state/context.ts';
  import { moveKey } from '../state/offers.ts';
  import { briefPayload, count, figure, labelFailure, labelText } from '../state/words.ts';
  import ActionButton from '../widgets/ActionButton.svelte';
  import { beforePaint } from '../widgets/before-paint.svelte.ts';
  import Keyed from '../widgets/Keyed.svelte';
  import MoveButton from '../widgets/MoveButton.svelte';

  const MOST_SHOWN = 40;
  const session = useSession();
  const { workspace, selection, player } = session;
  const { game } = $derived(session.info);
  const { script } = $derived(player);
  const scene = $derived(session.scene.value);
  const moves = $derived(session.board.moves ?? scene?.moves ?? []);
  /** Only a command that is on offer has a label. */
  const scriptLabel = $derived(script?.next && scene?.moves.find(({ command }) => equal(command, script.next))?.label);
  const remark = $derived.by(() => {
    if (player.remark) return player.remark;
    if (workspace.note) return workspace.note;
    if (workspace.standalone) return 'This page runs no game code. To play on, give it to vera open with --game.';
    if (!session.branch.hasState) return 'This trace has effects only, so play cannot go on from it.';
    if (!game) return `Opening a ${session.fileKind} runs no code. Choose its game to see the view and play on.`;
    if (scene?.movesProblem) return `“moves” failed: ${scene.movesProblem.message}`;
    if (session.branch.feed) return 'Sending starts a branch here. The running game is not told.';
    if (!selection.atTail) return 'You are in the past: sending starts a new branch.';
    const labelProblem = scene?.moves.find((move) => move.labelProblem)?.labelProblem;
    if (labelProblem) return labelFailure(labelProblem);
    return game.hasMoves && scene?.moveCount === 0 ? 'The game offers no moves now.' : '';
  });
  let room = $state(0);
  let crowded = $state(false);

  /** Moves that do not fit wrap out of sight. Tab scrolls to those, and the next moves start from the first again. */
  function noteOverflow(list: HTMLElement): void {
    beforePaint(() => {
      void [moves, room];
      crowded = list.scrollHeight > list.clientHeight;
      if (!list.contains(document.activeElement)) list.scrollTop = 0;
    });
  }
</script>

<section class="row" aria-label={workspace.standalone ? 'Status' : 'Send'}>
  {#if !workspace.standalone}<h2 class="dim">Send</h2>{/if}
  {#if session.playable && game}
    {#if script?.next}
      <ActionButton action="script-next" class="button script">
        <span class="dim">Script {figure(script.sent + 1)}/{figure(script.length)}</span>
        {#if scriptLabel}{labelText(scriptLabel)}{:else}{script.next.type}
          <span class="mono dim">{briefPayload(script.next)}</span>{/if}
      </ActionButton>
    {/if}
    <div class="row moves" bind:clientWidth={room} {@attach noteOverflow}>
      {#if game.hasMoves}
        <Keyed items={moves.slice(0, MOST_SHOWN)} keyOf={({ command }) => moveKey(command)}>
          {#snippet item(move)}<MoveButton {move} />{/snippet}
        </Keyed>
      {:else}
        {#each game.commands as { type } (type)}
          <button class="button" onclick={() => (workspace.dialog = { kind: 'composer', command: { type } })}>
            {type}…
          </button>
        {/each}
      {/if}
    </div>
    {#if scene && game.hasMoves && (crowded || scene.moveCount > MOST_SHOWN)}<ActionButton action="palette">
        All {figure(scene.moveCount)}…
      </ActionButton>{/if}
    <ActionButton action="compose">Other…</ActionButton>
  {:else if session.branch.hasState}
    <ActionButton action="choose-game">Choose the game…</ActionButton>
  {/if}
  <p class="remark dim" role="status" title={remark}>{remark}</p>
  <p class="dim total">{count(session.branch.effects, 'effect')} ·</p>
  <ActionButton action="help" class="dim total">? for keys</ActionButton>
</section>

<style>
  section {
    flex: none;
    gap: 6px;
    height: 45px;
    padding: 0 14px;
    border-top: 1px solid var(--line);
    background: var(--bar);
  }
  h2 {
    margin-right: 3px;
  }
  .moves {
    flex: 0 1 auto;
    gap: 6px;
    flex-wrap: wrap;
    height: 27px;
    overflow: hidden;
  }
  .remark {
    flex: 1 1 0;
    display: -webkit-box;
    min-width: 0;
    margin-left: 8px;
    overflow: hidden;
    line-height: 1.25;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .remark:not(:empty) {
    min-width: min(320px, 22vw);
  }
  section :global(.script) {
    border-color: var(--accent);
  }
  section :global(.total) {
    flex: none;
    white-space: nowrap;
  }
</style>
