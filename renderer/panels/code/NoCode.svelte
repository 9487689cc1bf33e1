<!-- @component Why the Code pane has no lines to show. -->
<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import { locationOfCall } from '../../state/step-links.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import Empty from '../../widgets/Empty.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import SourceLink from '../../widgets/SourceLink.svelte';

  const session = useSession();
  const { code, selection } = session;
  const { detail, within } = $derived(selection);
  const index = $derived(detail?.effects[within.effect ?? -1]?.call ?? within.call ?? 0);
  const source = $derived(detail && locationOfCall(session.locations, detail, index));
</script>

<div class="scroll column">
  {#if !session.playable}
    <Empty title="Lines need the game">
      They are found by running the step again.
      {#snippet next()}<ActionButton action="choose-game">Choose its game…</ActionButton>{/snippet}
    </Empty>
  {:else if code.problem?.code === 'DIFFERS' || code.problem?.code === 'BAD_INPUT'}
    <Empty title={code.problem.code === 'DIFFERS' ? 'The code has changed since this ran' : 'No lines to show'}>
      {code.problem.message}
      {#snippet next()}{#if source}<span class="dim">Today’s source:</span><SourceLink at={source} />{/if}{/snippet}
    </Empty>
  {:else if code.problem}
    <ProblemBox problem={code.problem} />
  {:else if code.waiting}
    <div class="column grow late"><Empty title="Running the step again…">It takes longer the first time.</Empty></div>
  {:else if code.call}
    <Empty title="None of the game’s own lines ran">This function comes from a library.</Empty>
  {:else if selection.place.step === 0}
    <Empty title="No code has run yet">Each rule, reaction and apply handler shows its lines and values here.</Empty>
  {:else}
    <Empty title="No rule ran in this step">Only a command that reaches its rule has lines to show.</Empty>
  {/if}
</div>

<style>
  .late {
    animation: appear 0s 200ms backwards;
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
