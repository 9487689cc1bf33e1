<!-- @component The chain from an effect or a call up to its command. -->
<script lang="ts">
  import { causesOf, type CauseLink } from '../../../src/trace/causes.ts';
  import { describeTagged } from '../../../src/values/format.ts';
  import type { StepDetail } from '../../../src/server/api.ts';
  import { useSession } from '../../state/context.ts';
  import { locationOfCall, placeOf, type TracePlace } from '../../state/step-links.ts';
  import Capped from '../../widgets/Capped.svelte';
  import Section from '../../widgets/Section.svelte';
  import SourceLink from '../../widgets/SourceLink.svelte';

  const session = useSession();
  let {
    detail,
    start,
    go = (place) => session.selection.jump(place),
  }: { detail: StepDetail; start: CauseLink; go?: (place: TracePlace) => void } = $props();
  const chain = $derived(causesOf(detail, start));
</script>

{#if chain.length > 0}
  <Section name="Caused by">
    <Capped items={chain} first={12}>
      {#snippet item({ effect, call })}
        {const tagged = $derived(detail.effects[effect ?? -1]?.effect)}
        {const source = $derived(detail.calls[call ?? -1])}
        {#if tagged}
          <button class="line" title={describeTagged(tagged, 200)} onclick={() => go(placeOf(detail, { effect }))}>
            <span class="mono grow wrap" style:color={session.colors.ofEffect(tagged.type)}>{tagged.type}</span>
            <span class="dim small">#{detail.firstEffect + effect!}</span>
          </button>
        {/if}
        {#if source}
          <div class="line source">
            <button
              class="grow dim name"
              title={source.name}
              onclick={() => (go(placeOf(detail, { call })), (session.inspection.tab = 'rule'))}
            >
              {source.kind}
              {source.name}{source.kind === 'reaction' && source.guessed ? ' (trigger guessed)' : ''}
            </button>
            <SourceLink
              at={locationOfCall(session.locations, detail, call!)}
              open={() => (go(placeOf(detail, { call })), session.code.show(undefined))}
            />
          </div>
        {/if}
      {/snippet}
    </Capped>
    {#if detail.command}
      <button class="line" onclick={() => go({ step: detail.step })}>
        <span class="mono grow wrap">{describeTagged(detail.command)}</span>
        <span class="dim small">step {detail.step}</span>
      </button>
    {/if}
  </Section>
{/if}

<style>
  .source {
    padding-left: 26px;
  }
  .name {
    overflow-wrap: anywhere;
  }
  .small {
    white-space: nowrap;
  }
</style>
