<script lang="ts">
  import type { Read } from '../../../src/trace/step.ts';
  import { describeTagged, formatValue } from '../../../src/values/format.ts';
  import { formatPath } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import { locationOfCall, momentOfCall, placeOf } from '../../state/step-links.ts';
  import { figure } from '../../state/words.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import Capped from '../../widgets/Capped.svelte';
  import CopyMenu from '../../widgets/CopyMenu.svelte';
  import Cue from '../../widgets/Cue.svelte';
  import Empty from '../../widgets/Empty.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import Section from '../../widgets/Section.svelte';
  import SourceLink from '../../widgets/SourceLink.svelte';
  import VirtualList, { FIRST_PAGE } from '../../widgets/VirtualList.svelte';
  import Reactions from './Reactions.svelte';
  import Rolls from './Rolls.svelte';

  const session = useSession();
  const { selection, inspection, code } = session;
  const detail = $derived(inspection.tab === 'rule' ? selection.detail : undefined);
  const record = $derived(detail?.effects[selection.within.effect ?? -1]);
  const index = $derived(record ? (record.call ?? -1) : (selection.within.call ?? detail?.error?.call ?? 0));
  const call = $derived(detail?.calls[index]);
  const location = $derived(detail && locationOfCall(session.locations, detail, index));
  let page = $state.raw(FIRST_PAGE);
  const answer = session.ask('reads', () =>
    detail && call && session.playable && detail.step <= session.branch.steps
      ? [session.branch.id, detail.step, index, ...page]
      : undefined,
  );
  const reads = $derived(answer.value);
  const followUps = $derived(
    (detail?.calls ?? []).flatMap((made, at) => (made.kind === 'rule' && made.parent === index ? { at, ...made } : [])),
  );

  function follow({ from, path }: Read): void {
    session.explainPlace({ from, path, at: momentOfCall(detail!, index) });
  }
</script>

{#if detail && call}
  <p class="line title">
    <span class="dim">{call.kind}</span><strong class="grow clip">{call.name}</strong><SourceLink
      at={location}
      open={() => code.show({ target: { step: detail.step, call: index } })}
    />
  </p>
  {#if !record && index === detail.error?.call}<p class="failure bad wrap">It failed: {detail.error.message}</p>{/if}
  <ProblemBox problem={session.locationsAnswer.problem} />
  {#if record && session.locations}
    <p class="line">
      <span class="dim">apply</span><span class="grow clip">{record.effect.type}</span><SourceLink
        at={session.locations.apply.get(record.effect.type)}
        open={() => code.show({ target: { effect: selection.place.effect! } })}
      />
    </p>
  {/if}
  <Section name="Read">
    {#snippet aside()}{#if reads}<span class="dim small">{figure(reads.total)}</span>{/if}{/snippet}
    {#if !session.playable}
      <p class="dim">Reads are found by running the step again, which needs the game.</p>
      {#if session.branch.hasState}<p><ActionButton action="choose-game">Choose the game…</ActionButton></p>{/if}
    {:else if reads?.total}
      <VirtualList
        total={reads.total}
        rows={reads.reads}
        start={answer.args![3]}
        onpage={(next) => (page = next)}
        style="max-height: 30vh"
      >
        {#snippet row(read)}
          {const path = $derived(formatPath(read.path))}
          <div class="line">
            <button class="row grow mono" title="Why was {path} this?" onclick={() => follow(read)}>
              <span class="grow clip">
                {#if read.from === 'derived'}<span class="dim">derived.</span>{/if}{path}
              </span>
              {#if read.whole}<span class="dim">all of it</span>{:else}<span>{formatValue(read.value, 18)}</span>{/if}
            </button>
            <CopyMenu path={read.path} values={[{ name: 'value', preview: read, root: undefined, path: read.path }]} />
          </div>
        {/snippet}
      </VirtualList>
    {:else if reads}
      <p class="dim">Nothing from the state.</p>
    {:else}
      <ProblemBox problem={answer.problem} brief />
    {/if}
  </Section>
  <Rolls {detail} call={index} />
  {#if call.presentation?.length}
    <Section name="Cues">
      <Capped items={call.presentation} first={8}>{#snippet item(cue)}<Cue {cue} />{/snippet}</Capped>
    </Section>
  {/if}
  {#if followUps.length > 0}
    <Section name="Follow-ups">
      <Capped items={followUps} first={8} keyOf={({ at }) => at}>
        {#snippet item({ at, command, rejected })}
          <button class="line" onclick={() => selection.jump(placeOf(detail, { call: at }))}>
            <span class="mono grow clip">{describeTagged(command!)}</span>
            {#if rejected !== undefined}<span class="warn small">rejected</span>{/if}
          </button>
        {/snippet}
      </Capped>
    </Section>
  {/if}
  <Reactions {detail} current={index} />
{:else}
  <Empty title="No rule ran here">
    Choose a command’s step, or a box in the source tree, to see what it read and rolled.
  </Empty>
{/if}

<style>
  .title {
    margin-top: 8px;
  }
  .failure {
    padding: 0 14px;
  }
</style>
