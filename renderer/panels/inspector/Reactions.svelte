<!-- @component The reactions that the source tree does not show, for the selected effect or else the whole step. -->
<script lang="ts">
  import type { StepDetail } from '../../../src/server/api.ts';
  import { useSession } from '../../state/context.ts';
  import { answeringCalls, placeOf } from '../../state/step-links.ts';
  import Capped from '../../widgets/Capped.svelte';
  import Section from '../../widgets/Section.svelte';

  let { detail, current }: { detail: StepDetail; current: number } = $props();
  const session = useSession();
  const { selection } = session;
  const { effect } = $derived(selection.within);
  const called = $derived(
    detail.calls.flatMap((call, at) =>
      call.kind === 'reaction' && (effect === undefined || call.trigger === effect)
        ? { at, name: call.name, trigger: detail.effects[call.trigger ?? -1]?.effect.type }
        : [],
    ),
  );
  const answered = $derived(answeringCalls(detail));
  const failed = $derived(called.filter(({ at }) => at === detail.error?.call && !answered.has(at)));
  const silent = $derived(called.filter(({ at }) => at !== detail.error?.call && !answered.has(at)));

  /** Why no reaction was called for an effect of this type. */
  function whyNone(type: string): string {
    if (!session.branch.hasState) return `No effect in this trace came from a reaction to this ${type}.`;
    const listeners = session.locations?.reactions.get(type)?.size;
    if (detail.error && listeners !== 0) return `The step failed before any reaction to this ${type} was called.`;
    return listeners ? `No reaction listened to ${type} when this ran.` : `No reaction listens to ${type}.`;
  }
</script>

{#snippet list(name: string, items: typeof called)}
  {#if items.length > 0}
    <Section {name}>
      <Capped {items} first={8} keyOf={({ at }) => at}>
        {#snippet item({ at, name, trigger })}
          <button
            class="line"
            aria-current={at === current}
            onclick={() => selection.jump(placeOf(detail, { call: at }))}
          >
            <span class="grow clip">↳ {name}</span><span class="dim small clip">on {trigger}</span>
          </button>
        {/snippet}
      </Capped>
    </Section>
  {/if}
{/snippet}

{@render list('Called, and failed', failed)}
{@render list('Called, but returned nothing', silent)}
{#if effect !== undefined && called.length === 0}
  <Section name="Reactions"><p class="dim wrap">{whyNone(detail.effects[effect]!.effect.type)}</p></Section>
{/if}
