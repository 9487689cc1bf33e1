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
  const lostFrom = $derived(session.lineBreakpoints.lostFrom(text));
  /** A search's answer holds for one branch and one version of the code. */
  const run = $derived([session.branch.id, session.version].join());
  let searching = $state(false);
  let found = $state.raw<{ answer: string; run: string }>();
  const answer = $derived(found?.run === run && found.answer);

  async function findPlay(): Promise<void> {
    [searching, found] = [true, undefined];
    found = { answer: await session.checking.findPlay(text), run };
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
{#if lostFrom !== undefined}
  <p class="warn small wrap" role="status">
    It does not stop, since its statement was changed or removed: <span class="mono">{lostFrom}</span>
  </p>
  {#if !check.problem}
    <div class="line">
      <button class="link small" onclick={() => session.probes.add('breakpoints', text)}>
        Stop at what is on that line now
      </button>
    </div>
  {/if}
{:else}
  <ProblemBox problem={check.problem} brief />
{/if}
{#if check.value}<p class="dim small wrap" role="status">Not hit so far. {check.value}</p>{/if}
{#if session.playable && !check.problem && lostFrom === undefined}
  <div class="line">
    <button class="link small" title="Search on from the cursor for {text}" disabled={searching} onclick={findPlay}>
      {searching ? 'Searching…' : 'Find a play that reaches this'}
    </button>
  </div>
  {#if answer}<p class="dim small wrap" role="status">{answer}</p>{/if}
{/if}
