<script lang="ts">
  import type { StepDetail } from '../../../src/server/api.ts';
  import { drawsOf, lapsedRolls } from '../../../src/trace/forced-rolls.ts';
  import { formatValue } from '../../../src/values/format.ts';
  import { useSession } from '../../state/context.ts';
  import { promptForRoll } from '../../state/prompts.ts';
  import { rollText } from '../../state/words.ts';
  import Capped from '../../widgets/Capped.svelte';
  import Section from '../../widgets/Section.svelte';

  /** With `call`, only that call's rolls are listed. */
  let { detail, call }: { detail: StepDetail; call?: number } = $props();
  const session = useSession();
  const all = $derived(drawsOf(detail));
  const lapsed = $derived(new Set(lapsedRolls(detail).map(({ index }) => index)));
  const listed = $derived(
    all.map((each, index) => ({ ...each, index })).filter(({ by }) => call === undefined || by === call),
  );
</script>

{#if listed.length > 0}
  <Section name={call === undefined ? 'Rolls in this step' : 'Rolled'}>
    <Capped items={listed} first={8}>
      {#snippet item({ name, roll, index })}
        <svelte:element
          this={session.playable ? 'button' : 'div'}
          class="line mono"
          role={session.playable ? 'button' : undefined}
          title={session.playable ? 'Force another result' : undefined}
          onclick={() => session.playable && promptForRoll(session, detail, index)}
        >
          <span class="grow wrap">{call === undefined ? name : ''} {rollText(roll)}</span>
          {#if roll.forced}<span class="warn small">forced</span>{/if}
          {#if lapsed.has(index)}<span class="warn small">not forced</span>{/if}
          <span>{formatValue(roll.result, 16)}</span>
        </svelte:element>
      {/snippet}
    </Capped>
  </Section>
{/if}
