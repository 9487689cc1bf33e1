<!-- @component Where a restore took the game. -->
<script lang="ts">
  import type { StepDetail } from '../../../src/server/api.ts';
  import { useSession } from '../../state/context.ts';
  import { cursorText } from '../../state/words.ts';
  import Section from '../../widgets/Section.svelte';

  let { detail }: { detail: StepDetail } = $props();
  const { selection } = useSession();
  const { restoredTo: step, turn } = $derived(detail);
</script>

<Section name="Restore">
  {#if step === undefined}
    <p class="dim">The game went back to turn {turn}, to a checkpoint from a moment that is not in this run.</p>
  {:else}
    <p class="dim">
      The game is again as it was {step > 0 ? 'after' : 'at'}
      <button class="link" onclick={() => selection.jump({ step })}>{cursorText({ step })}</button>, in turn {turn}.
    </p>
  {/if}
</Section>
