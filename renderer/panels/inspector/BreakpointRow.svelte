<!-- @component A breakpoint, with why it cannot hit on this branch for as long as that is so. -->
<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  let { text }: { text: string } = $props();
  const session = useSession();
  const check = session.ask(
    'checkBreakpoint',
    () => [session.branch.id, text],
    () => session.branch.steps,
  );
  let searching = $state(false);
  let answer = $state('');

  async function findPlay(): Promise<void> {
    [searching, answer] = [true, ''];
    answer = await session.checking.findPlay(text);
    searching = false;
  }
</script>

<div class="line">
  <span class="mono grow wrap">{text}</span>
  <button
    class="quiet"
    aria-label="Remove the breakpoint {text}"
    onclick={() => session.probes.remove('breakpoints', text)}
  >
    ✕
  </button>
</div>
<ProblemBox problem={check.problem} brief />
{#if check.value}<p class="dim small wrap" role="status">Not hit so far. {check.value}</p>{/if}
{#if session.playable && !check.problem}
  <div class="line">
    <button class="link small" title="Search on from the cursor for {text}" disabled={searching} onclick={findPlay}>
      {searching ? 'Searching…' : 'Find a play that reaches this'}
    </button>
  </div>
  {#if answer}<p class="dim small wrap" role="status">{answer}</p>{/if}
{/if}
