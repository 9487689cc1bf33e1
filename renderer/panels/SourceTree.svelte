<script lang="ts">
  import { lapsedRolls } from '../../src/trace/forced-rolls.ts';
  import { formatValue } from '../../src/values/format.ts';
  import { depthOf } from '../charts/tree-model.ts';
  import TreeChart from '../charts/TreeChart.svelte';
  import { useSession } from '../state/context.ts';
  import { marksFor } from '../state/marks.ts';
  import { answeringCalls, placeOf } from '../state/step-links.ts';
  import { count, figure } from '../state/words.ts';
  import ActionButton from '../widgets/ActionButton.svelte';
  import Empty from '../widgets/Empty.svelte';
  import EnlargeButton from '../widgets/EnlargeButton.svelte';
  import Panel from '../widgets/Panel.svelte';
  import ProblemBox from '../widgets/ProblemBox.svelte';
  import UnmetBox from './scenarios/UnmetBox.svelte';

  const session = useSession();
  const { selection, filter } = session;
  const detail = $derived(selection.detail);
  const { steps, from, options } = $derived(session.branch);
  const found = session.ask('matchesIn', () =>
    selection.place.step > 0 && filter.active ? [session.branch.id, selection.place.step, filter.active] : undefined,
  );
  const matches = $derived(found.value && new Set(found.value));
  const marks = marksFor(session, () => (detail ? [detail.step] : []));
  const mark = $derived(detail && marks.of(detail.step));
  const lapsed = $derived(detail ? lapsedRolls(detail) : []);
  const summary = $derived.by(() => {
    if (!detail) return '';
    const answered = answeringCalls(detail);
    const reactions = detail.calls.filter(({ kind }, index) => kind === 'reaction' && answered.has(index)).length;
    const depth = depthOf(detail);
    const cascade = reactions > 0 ? ` · ${count(reactions, 'reaction')}${depth > 0 ? ` · depth ${depth}` : ''}` : '';
    return `step ${figure(detail.step)} · ${count(detail.effects.length, 'effect')}${cascade}`;
  });
</script>

<Panel name="Source tree">
  {#snippet aside()}
    <span class="summary" title={summary}>
      {#each summary.split(/(?= · )/) as part (part)}<span>{part}</span>{/each}
    </span>
    {#if session.playable && detail}
      {#if detail.command}<ActionButton action="edit-command" class="quiet" once>Edit</ActionButton>{/if}
      <ActionButton action="skip-step" class="quiet" once>Skip</ActionButton>
    {/if}
    <EnlargeButton pane="Source tree" action="enlarge-tree" />
  {/snippet}
  <ProblemBox problem={selection.problem ?? found.problem} />
  {#if detail}
    {#if detail.error}<div class="column failure">
        <ProblemBox
          problem={detail.error}
          note={detail.edit ? undefined : 'This step was undone. The tree shows how far it got.'}
        />
      </div>{/if}
    {#if detail.unmet}<div class="unmet"><UnmetBox unmet={detail.unmet} /></div>{/if}
    {#if detail.rejected !== undefined}<p class="remark warn wrap">Rejected: {detail.rejected}</p>{/if}
    {#if detail.edit?.gap !== undefined}
      <p class="remark warn">
        {count(detail.edit.gap, 'step')} never arrived. This edit holds what they changed in all.
      </p>
    {/if}
    {#each lapsed as { index, value } (index)}
      <p class="remark warn">
        Roll {index + 1} was forced to {formatValue(value)}, which no longer applies: the step does not make that roll
        now, or it cannot give that result.
      </p>
    {/each}
    {#if mark && marks.baseline}
      <p class="remark small">
        <span class="warn">Plays differently.</span>
        <button class="link" onclick={() => (session.centre = { kind: 'compare', other: marks.baseline!.id })}>
          Compare with “{marks.baseline.name}”
        </button>
      </p>
    {/if}
    <TreeChart
      {detail}
      selected={selection.within}
      {matches}
      onpick={(link) => selection.select(placeOf(detail, link))}
    />
  {:else if selection.place.step === 0}
    <Empty title="The start, before any command">
      {#if from}It begins {from === 'save' ? 'at a player’s save' : 'in the middle of a game'}.{/if}
      {#if options}The game was set up with <code>{options}</code>.{/if}
      {#if steps > 0 || session.playable}
        {steps > 0 ? 'Choose a step, or press ↓,' : 'Send a command'} to see all that it causes.
      {/if}
    </Empty>
  {/if}
</Panel>

<style>
  /* In a low pane the error scrolls, and leaves the tree some room. */
  .failure {
    flex: none;
    max-height: 55%;
  }
  .failure :global(.problem) {
    flex: 0 1 auto;
  }
  /* The parts that do not fit wrap out of sight. */
  .summary {
    display: flex;
    flex-wrap: wrap;
    justify-content: flex-end;
    height: 1lh;
    overflow: hidden;
    white-space: pre;
  }
  /* This holds the first line, so that the first part can wrap too. */
  .summary::before {
    height: 1lh;
    content: '';
  }
  .remark {
    padding: 0 14px 6px;
  }
  .unmet {
    flex: none;
    max-height: 50%;
    overflow: auto;
  }
</style>
