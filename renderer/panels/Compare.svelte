<!-- @component Two branches at the selected step: their trees side by side, and the difference in state. -->
<script lang="ts">
  import type { BranchId, StepDetail } from '../../src/server/api.ts';
  import type { CauseLink } from '../../src/trace/causes.ts';
  import { equal } from '../../src/values/equal.ts';
  import TreeChart from '../charts/TreeChart.svelte';
  import { useSession } from '../state/context.ts';
  import { placeOf } from '../state/step-links.ts';
  import { count, cursorText } from '../state/words.ts';
  import ChangeList from '../widgets/ChangeList.svelte';
  import Empty from '../widgets/Empty.svelte';
  import Panel from '../widgets/Panel.svelte';
  import ProblemBox from '../widgets/ProblemBox.svelte';
  import Section from '../widgets/Section.svelte';
  import { FIRST_PAGE } from '../widgets/VirtualList.svelte';

  let { other }: { other: BranchId } = $props();
  const session = useSession();
  const { selection } = session;
  const theirs = $derived(session.branchById(other) ?? session.branch);
  const step = $derived(selection.place.step);
  const lengths = (): unknown => [theirs.revision, theirs.steps, session.branch.steps];
  let page = $state.raw(FIRST_PAGE);

  const comparison = session.ask('compare', () => [other, session.branch.id], lengths);
  const theirStep = session.ask('step', () => (step > 0 && step <= theirs.steps ? [other, step] : undefined), lengths);
  const difference = session.ask('compareState', () => [other, session.branch.id, step, ...page], lengths);
  const first = $derived(comparison.value?.step);
  const agreeAt = (index: number): boolean =>
    equal(theirStep.value?.effects[index]?.effect, selection.detail?.effects[index]?.effect);
  const marked = $derived.by((): CauseLink => {
    const unlike = selection.detail?.effects.findIndex((_, index) => !agreeAt(index)) ?? -1;
    return first === step ? { effect: comparison.value?.effect ?? (unlike < 0 ? undefined : unlike) } : {};
  });
  const own = $derived((selection.within.effect ?? selection.within.call) === undefined ? marked : selection.within);

  /** The effects that are not the same on both sides, so that the rest can fade. */
  function differing({ effects, firstEffect }: StepDetail): Set<number> | undefined {
    const ids = effects.flatMap((_, index) => (agreeAt(index) ? [] : firstEffect + index));
    return ids.length > 0 ? new Set(ids) : undefined;
  }
</script>

{#snippet side(name: string, detail: StepDetail | undefined, selected: CauseLink, onpick: (link: CauseLink) => void)}
  <div class="column side" role="group" aria-label={name}>
    <h3 class="line clip">{name}</h3>
    <ProblemBox problem={detail?.error} />
    {#if detail?.rejected !== undefined}<p class="line warn">Rejected: {detail.rejected}</p>{/if}
    {#if detail}<TreeChart {detail} matches={differing(detail)} {selected} {onpick} />{:else}
      <Empty title={step === 0 ? 'The start' : 'No such step'}>
        {step === 0 ? 'No command has run.' : 'This run is shorter.'}
      </Empty>
    {/if}
  </div>
{/snippet}

<Panel name="Compare">
  {#snippet aside()}
    {#if first !== undefined && first !== step}
      <button class="quiet" onclick={() => selection.jump({ step: first })}>Go to the first difference</button>
    {/if}
    <button class="quiet" aria-label="Close the comparison" onclick={() => (session.centre = { kind: 'step' })}>
      ✕
    </button>
  {/snippet}
  <ProblemBox problem={comparison.problem ?? theirStep.problem ?? selection.problem ?? difference.problem} />
  <p class="summary wrap" role="status">{comparison.value?.summary}</p>
  <div class="sides">
    {@render side(theirs.name, theirStep.value, marked, () =>
      session.workspace.attempt(() => session.workspace.api.selectBranch(other)),
    )}
    {@render side(session.branch.name, selection.detail, own, (link) =>
      selection.select(placeOf(selection.detail!, link)),
    )}
  </div>
  {#if difference.value}
    <Section name="State after {cursorText({ step })}">
      {#snippet aside()}
        <span class="dim small">
          {count(difference.value!.total, 'difference')}, {theirs.name} → {session.branch.name}
        </span>
      {/snippet}
      <ChangeList
        changes={difference.value}
        start={difference.args![3]}
        height="22vh"
        onpage={(next) => (page = next)}
        onpick={({ path }) => session.explain(path, { step })}
      />
    </Section>
  {/if}
</Panel>

<style>
  .summary {
    flex: none;
    max-height: 70px;
    padding: 0 14px 8px;
    overflow: hidden;
  }
  .sides {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
    min-height: 0;
    border-block: 1px solid var(--line);
  }
  .side + .side {
    border-left: 1px solid var(--line);
  }
  h3 {
    flex: none;
    min-height: 30px;
    font-weight: 600;
  }
</style>
