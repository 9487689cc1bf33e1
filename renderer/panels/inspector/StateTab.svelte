<script lang="ts">
  import { tick } from 'svelte';
  import { formatPath } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import { cursorText, figure } from '../../state/words.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import Section from '../../widgets/Section.svelte';
  import UndoneNote from '../../widgets/UndoneNote.svelte';
  import ValueRow from './ValueRow.svelte';
  import ValueTree from './ValueTree.svelte';

  const session = useSession();
  const { selection, inspection } = session;
  const active = $derived(inspection.tab === 'state');
  const cursor = $derived(selection.cursor);
  const text = $derived(inspection.search.trim());
  const found = session.ask('searchState', () => (active && text ? [session.branch.id, cursor, text] : undefined));
  const changes = session.ask('changes', () => {
    const { step, effect } = cursor;
    // After a failed step, what it changed has been put back.
    const shows = effect !== undefined || !selection.detail?.error;
    return active && step > 0 && shows
      ? [session.branch.id, effect === undefined ? { step } : { effect }, 0, 300]
      : undefined;
  });
  const changed = $derived(
    new Set(changes.value?.rows.flatMap(({ path }) => path.map((_, index) => formatPath(path.slice(0, index + 1))))),
  );
  let input: HTMLInputElement;

  session.workspace.actions.provide({
    'search-state': { run: () => ((inspection.tab = 'state'), tick().then(() => input.focus())) },
  });
</script>

<div class="search">
  <input
    type="search"
    aria-label="Search the state"
    placeholder="Search keys and values"
    spellcheck="false"
    bind:this={input}
    bind:value={inspection.search}
  />
</div>
<UndoneNote
  inside="Undone: the step failed, so this state did not last."
  after="The step failed and was undone, so this is the state before it."
/>
<ProblemBox problem={found.problem ?? changes.problem} />
{#if text && found.value}
  {const { rows, total } = $derived(found.value)}
  <Section name="Found at {cursorText(cursor)}">
    {#each rows as row, index (index)}<ValueRow
        {row}
        root={{ state: found.args![1] }}
        label={formatPath(row.path)}
        depth={-0.5}
        inState
      />{:else}
      <p class="dim">No key or value holds that text.</p>
    {/each}
    {#if total > rows.length}<p class="dim small">
        {figure(total - rows.length)} more. Type more to narrow it down.
      </p>{/if}
  </Section>
{:else}
  <Section name="At {cursorText(cursor)}">
    <ValueTree tree="state" root={{ state: cursor }} {active} {changed} />
  </Section>
  {#if session.info.game?.derives.length}
    <Section name="Derived"><ValueTree tree="derived" root={{ derived: cursor }} {active} /></Section>
  {/if}
{/if}

<style>
  .search {
    position: sticky;
    top: 0;
    z-index: 1;
    padding: 8px 14px 2px;
    background: var(--ground);
  }
  input {
    width: 100%;
  }
</style>
