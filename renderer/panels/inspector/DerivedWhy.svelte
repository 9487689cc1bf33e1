<!-- @component Why a derived value is what it is: what its derive read, each of which has a Why of its own. -->
<script lang="ts">
  import type { Cursor } from '../../../src/server/api.ts';
  import type { Path } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import { cursorText, figure } from '../../state/words.ts';
  import Capped from '../../widgets/Capped.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import Section from '../../widgets/Section.svelte';
  import { pathText } from '../code/chips.ts';

  let { path, at }: { path: Path; at: Cursor } = $props();
  const session = useSession();
  const derive = $derived(String(path[0]));
  const answer = session.ask('deriveReads', () => [session.branch.id, derive, at]);
  const call = $derived(answer.value?.name === derive ? answer.value : undefined);
  const siblings = session.ask('children', () => [session.branch.id, { derived: at }, path.slice(0, -1), 0, 100]);
  const name = $derived(pathText({ from: 'derived', path, at }));
  const value = $derived(
    siblings.value?.rows.find((row) => pathText({ from: 'derived', path: row.path, at }) === name),
  );
</script>

<div class="subject">
  <p class="mono wrap"><strong>{name}</strong> {value ? `= ${value.text}` : ''}</p>
  <p class="row">
    <span class="grow dim small">derived at {cursorText(at)}</span>
    <button class="quiet" onclick={() => session.code.show({ target: { derive, at } })}>Show its lines</button>
  </p>
</div>
<ProblemBox problem={answer.problem} />
{#if call}
  <Section name="What {derive} read">
    <Capped items={call.reads} first={30}>
      {#snippet item({ place, text })}
        <button class="line mono" title="Why was {pathText(place!)} this?" onclick={() => session.explainPlace(place!)}>
          <span class="grow wrap">{pathText(place!)}</span><span class="wrap">{text}</span>
        </button>
      {/snippet}
    </Capped>
    {#if call.reads.length === 0}<p class="dim">Nothing from the state.</p>{/if}
    {#if call.moreReads}<p class="dim small">These are its first {figure(call.reads.length)} reads.</p>{/if}
  </Section>
{/if}

<style>
  .subject {
    padding: 8px 14px 0;
  }
</style>
