<!-- @component The selected step beside the same step of another branch: their trees, and the difference in state. -->
<script lang="ts">
  import type { BranchId, BranchInfo, StepDetail, StepPair } from '../../src/server/api.ts';
  import type { CauseLink } from '../../src/trace/causes.ts';
  import { equal } from '../../src/values/equal.ts';
  import TreeChart from '../charts/TreeChart.svelte';
  import { useSession } from '../state/context.ts';
  import { placeOf } from '../state/step-links.ts';
  import { count, cursorText, figure } from '../state/words.ts';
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
  const first = $derived(
    comparison.args?.[0] === other && comparison.args[1] === session.branch.id ? comparison.value?.pair : undefined,
  );
  /** A step that only the other branch has cannot be selected, so it is shown while the step before it is. */
  let picked = $state.raw<{ pair: StepPair; of: string }>();
  const subject = $derived([other, session.branch.id, theirs.revision, session.branch.revision].join());
  const chosen = $derived(picked?.of === subject ? picked.pair : first);
  const compared = session.ask(
    'compareAt',
    () => [other, session.branch.id, chosen?.only === 'a' && chosen.b === step ? chosen : step],
    lengths,
  );
  const here = $derived(
    compared.args?.[0] === other && compared.args[1] === session.branch.id ? compared.value : undefined,
  );
  const pair = $derived(here?.pair);
  const theirStep = session.ask('step', () => (pair?.a && pair.only !== 'b' ? [other, pair.a] : undefined), lengths);
  const ownStep = $derived(pair?.only === 'a' ? undefined : selection.detail);
  const difference = session.ask('compareState', () => pair && [other, session.branch.id, pair, ...page], lengths);
  const summary = $derived.by(() => {
    if (!here?.pair) return 'Looking for the same step…';
    if (here.summary) return here.summary;
    if (here.total === 0 && !here.partial) return 'The two are the same.';
    return here.pair.b === 0 ? 'The two start the same.' : 'This step plays the same on both.';
  });
  const tally = $derived.by(() => {
    if (!here || here.total === 0) return '';
    const all = here.number ? `${figure(here.number)} of ${figure(here.total)}` : count(here.total, 'difference');
    return `${here.number ? 'Difference ' : ''}${all}${here.partial ? ' so far' : ''}`;
  });
  const agreeAt = (index: number): boolean =>
    equal(theirStep.value?.effects[index]?.effect, ownStep?.effects[index]?.effect);
  const marked = $derived.by((): CauseLink => {
    if (!here?.summary || pair?.only) return {};
    const unlike = ownStep?.effects.findIndex((_, index) => !agreeAt(index)) ?? -1;
    return { effect: here.effect ?? (unlike < 0 ? undefined : unlike) };
  });
  const own = $derived((selection.within.effect ?? selection.within.call) === undefined ? marked : selection.within);

  function goTo(to: StepPair | undefined): void {
    if (!to) return;
    picked = { pair: to, of: subject };
    selection.jump({ step: to.b });
  }

  /** Makes the other branch the current one, at the step that was clicked. */
  async function crossOver(link: CauseLink): Promise<void> {
    const place = placeOf(theirStep.value!, link);
    const { revision } = theirs;
    const id = other;
    await session.workspace.api.selectBranch(id);
    // A branch of older code has been replayed by now, so its effects may have other ids.
    selection.select(session.branchById(id)?.revision === revision ? place : { step: place.step });
  }

  /** The effects that are not the same on both sides, so that the rest can fade. */
  function differing({ effects, firstEffect }: StepDetail): Set<number> | undefined {
    const ids = effects.flatMap((_, index) => (agreeAt(index) ? [] : firstEffect + index));
    return ids.length > 0 ? new Set(ids) : undefined;
  }
</script>

{#snippet side(
  branch: BranchInfo,
  detail: StepDetail | undefined,
  selected: CauseLink,
  onpick: (link: CauseLink) => void,
)}
  <div class="column side" role="group" aria-label={branch.name}>
    <h3 class="line">
      <span class="clip" title={branch.name}>{branch.name}</span>
      {#if detail}<span class="dim small number">step {figure(detail.step)}</span>{/if}
    </h3>
    {#if branch.otherCode}<p class="line warn small">Made by other code than today’s.</p>
    {:else if session.info.game && branch.version === undefined}
      <p class="line dim small">Recorded elsewhere, perhaps by other code.</p>
    {/if}
    <ProblemBox problem={detail?.error} />
    {#if detail?.rejected !== undefined}<p class="line warn">Rejected: {detail.rejected}</p>{/if}
    {#if detail}<TreeChart {detail} matches={differing(detail)} {selected} {onpick} />
    {:else if pair?.only}<Empty title="No such step">Only the other branch has this one.</Empty>
    {:else if step === 0}<Empty title="The start">No command has run.</Empty>{/if}
  </div>
{/snippet}

{#snippet arrow(label: string, sign: string, to: StepPair | undefined)}
  <!-- Not disabled at the last one, which would take the focus away. -->
  <button class={['quiet', { dim: !to }]} aria-label={label} title={label} aria-disabled={!to} onclick={() => goTo(to)}>
    {sign}
  </button>
{/snippet}

<Panel name="Compare">
  {#snippet aside()}
    {#if tally}
      <span class="clip">{tally}</span>
      {@render arrow('Go to the first difference', '⇤', here?.number === 1 ? undefined : first)}
      {@render arrow('Previous difference', '←', here?.previous)}
      {@render arrow('Next difference', '→', here?.next)}
    {/if}
    <button class="quiet" aria-label="Close the comparison" onclick={() => (session.centre = { kind: 'step' })}>
      ✕
    </button>
  {/snippet}
  <ProblemBox problem={compared.problem ?? theirStep.problem ?? selection.problem ?? difference.problem} />
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a long one scrolls) -->
  <p class="summary wrap" role="status" tabindex="0">{summary}</p>
  <div class="sides">
    {@render side(theirs, theirStep.value, marked, (link) => session.workspace.attempt(() => crossOver(link)))}
    {@render side(session.branch, ownStep, own, (link) => selection.select(placeOf(ownStep!, link)))}
  </div>
  {#if difference.value}
    <Section
      name="State {pair?.only === 'a'
        ? 'after that step'
        : step > 0
          ? `after ${cursorText({ step })}`
          : 'at the start'}"
    >
      {#snippet aside()}
        <span class="dim small">
          {count(difference.value!.total, 'difference')}, {theirs.name} → {session.branch.name}
        </span>
      {/snippet}
      <ChangeList
        changes={difference.value}
        start={difference.args![3]}
        share={0.22}
        onpage={(next) => (page = next)}
        onpick={({ path }) => session.explain(path, { step })}
        rootOf={(_, side) => (side === 'after' ? { state: { step: difference.args![2].b } } : undefined)}
      />
    </Section>
  {/if}
</Panel>

<style>
  .summary {
    flex: none;
    max-height: 70px;
    padding: 0 14px 8px;
    overflow: auto;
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
  .number {
    flex: none;
    font-weight: 400;
  }
</style>
