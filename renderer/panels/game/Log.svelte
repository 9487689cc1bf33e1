<!-- @component The selected step's presentation, and what the game has printed. -->
<script lang="ts">
  import { on } from 'svelte/events';
  import { useSession } from '../../state/context.ts';
  import { figure } from '../../state/words.ts';
  import Capped from '../../widgets/Capped.svelte';
  import Cue from '../../widgets/Cue.svelte';
  import Empty from '../../widgets/Empty.svelte';
  import TabSet from '../../widgets/TabSet.svelte';
  import UndoneNote from '../../widgets/UndoneNote.svelte';
  import ConsoleLink from './ConsoleLink.svelte';

  const { selection, workspace } = useSession();
  let tab = $state<'presentation' | 'console'>('presentation');
  const cues = $derived(
    selection.detail?.calls.flatMap((call) => {
      // The game is never given the cues of a step that fails, or of a follow-up that is rejected.
      const dropped = !!selection.detail?.error || (call.kind === 'rule' && call.rejected !== undefined);
      return (call.presentation ?? []).map((cue) => ({ cue, dropped }));
    }) ?? [],
  );
  const { printed } = $derived(workspace);
  const tabs = $derived(
    [
      { id: 'presentation' as const, label: 'Presentation' },
      { id: 'console' as const, label: 'Console', badge: printed.length > 0 ? figure(printed.length) : undefined },
    ].filter(({ id }) => id !== 'console' || !workspace.standalone),
  );

  /** New lines are brought into sight only while the list is at its end. */
  function followTail(list: HTMLElement): () => void {
    const pane = list.parentElement!;
    let atEnd = true;
    $effect(() => {
      if (tab === 'console' && printed.length > 0 && atEnd) pane.scrollTop = pane.scrollHeight;
    });
    let top = 0;
    return on(pane, 'scroll', () => {
      atEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 4 || (atEnd && pane.scrollTop >= top);
      top = pane.scrollTop;
    });
  }
</script>

<section class="column grow" aria-label="Log">
  <TabSet name="Log" {tabs} bind:value={tab}>
    {#snippet panel(id)}
      {#if id === 'presentation'}
        {#if cues.length === 0}<Empty title="No presentation">
            {selection.place.step === 0 ? 'Cues from rules show here.' : 'This step returned no cues.'}
          </Empty>{/if}
        <div class="lines">
          {#if cues.length > 0}<UndoneNote
              inside="Undone: the step failed, so the game was given none of these."
            />{/if}
          <Capped items={cues} first={50}>
            {#snippet item({ cue, dropped })}{#if dropped}<del class="dim"><Cue {cue} /></del>{:else}<Cue
                  {cue}
                />{/if}{/snippet}
          </Capped>
        </div>
      {:else if printed.length === 0}
        <Empty title="Nothing printed">The game’s <code>console</code> output shows here.</Empty>
      {:else}
        <div class="lines" {@attach followTail}>
          {#each printed as { id, level, text, step, run } (id)}
            <p class={['wrap mono', { bad: level === 'error', warn: level === 'warn' }]}>
              {#if step !== undefined}<ConsoleLink {step} {run} />{/if}
              <span>{text}</span>
            </p>
          {/each}
        </div>
      {/if}
    {/snippet}
  </TabSet>
</section>

<style>
  section {
    container-type: inline-size;
  }
  /* In a narrow column, the tabs close up so that the console's count fits. */
  @container (max-width: 200px) {
    section :global(.tabs) {
      gap: 7px;
      padding-inline: 8px 0;
      font-size: 12px;
    }
  }
  .lines {
    padding: 5px 0;
  }
  .lines :global(p) {
    padding: 2px 14px;
  }
</style>
