<script lang="ts">
  import type { ChangeRow, ChangeScope } from '../../../src/server/api.ts';
  import { useSession } from '../../state/context.ts';
  import type { Scope } from '../../state/inspection.svelte.ts';
  import { cursorText } from '../../state/words.ts';
  import ChangeList from '../../widgets/ChangeList.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import Section from '../../widgets/Section.svelte';
  import { FIRST_PAGE } from '../../widgets/VirtualList.svelte';
  import Causes from './Causes.svelte';
  import Probes from './Probes.svelte';
  import Restore from './Restore.svelte';
  import Rolls from './Rolls.svelte';
  import ValueTree from './ValueTree.svelte';
  import WholeText from './WholeText.svelte';

  let { ontotal }: { ontotal: (total: number | undefined) => void } = $props();
  const session = useSession();
  const { selection, inspection } = session;
  const { step, effect: id } = $derived(selection.place);
  const anchor = $derived(
    selection.anchor && selection.anchor.step <= session.branch.steps ? selection.anchor : { step: 0 },
  );
  const shown = $derived<Scope>(inspection.scope === 'effect' && id === undefined ? 'step' : inspection.scope);
  const scope = $derived.by((): ChangeScope | undefined => {
    if (shown === 'range') return { from: anchor, to: selection.cursor };
    return shown === 'effect' ? { effect: id! } : step > 0 ? { step } : undefined;
  });
  let page = $state.raw(FIRST_PAGE);
  const changes = session.ask('changes', () => (scope ? [session.branch.id, scope, ...page] : undefined));
  const record = $derived(selection.detail?.effects[selection.within.effect ?? -1]);
  $effect(() => ontotal(changes.value?.total));

  /** Asks from the moment of the change, when its path meant what it says. */
  function explain({ path, op, effect }: ChangeRow): void {
    void session.explain(path, effect === undefined ? selection.cursor : { step, effect }, op === 'remove');
  }
</script>

{#if selection.detail?.edit?.restore !== undefined}<Restore detail={selection.detail} />{/if}
{#if session.branch.hasState}
  <Section name={shown === 'range' ? `Since ${cursorText(anchor)}` : `This ${shown}`}>
    {#snippet aside()}
      {#each ['effect', 'step', 'range'] as const as each (each)}
        <button
          class="quiet"
          aria-pressed={shown === each}
          disabled={each === 'effect' && id === undefined}
          onclick={() => (inspection.scope = each)}
        >
          {each}
        </button>
      {/each}
    {/snippet}
    {#if changes.value?.total}
      <ChangeList
        changes={changes.value}
        start={changes.args![2]}
        share={0.4}
        onpage={(next) => (page = next)}
        onpick={explain}
        rootOf={(index, side) => ({ changes: changes.args![1], index, side })}
      >
        {#snippet whole(root, { path }, { size })}
          {#if size > 0}<ValueTree tree="change" {root} {path} depth={1} active={inspection.tab === 'changes'} />
          {:else}<WholeText {root} {path} />{/if}
        {/snippet}
      </ChangeList>
      {#if selection.detail?.error && shown !== 'range'}<p class="bad small">
          The step failed, so these were undone.
        </p>{/if}
    {:else if changes.problem}
      <ProblemBox problem={changes.problem} />
    {:else}
      <p class="dim">{scope ? 'Nothing changed.' : 'No command has run yet. State has the starting values.'}</p>
    {/if}
    {#if shown === 'range'}
      <p>
        <button class="link small" onclick={() => (selection.anchor = selection.cursor)}>
          Start the range at the cursor
        </button>
      </p>
    {/if}
  </Section>
{:else}
  <Section name="Changes"><p class="dim">This trace has no state to diff: it holds effects only.</p></Section>
{/if}
{#if selection.detail}
  <Causes detail={selection.detail} start={selection.within} />
  {#if record && id !== undefined && (!session.branch.hasState || Object.values(record.effect).some((value) => typeof value === 'object' || String(value).length > 40))}
    <Section name="Payload">
      <ValueTree tree="effect" root={{ effect: id }} active={inspection.tab === 'changes'} />
    </Section>
  {/if}
  <Rolls detail={selection.detail} />
{/if}
<Probes />
