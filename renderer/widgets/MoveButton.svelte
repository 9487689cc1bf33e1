<!-- @component Sends one of the game's moves. It reads as the move's label, or else as its type and values. -->
<script lang="ts">
  import type { Move } from '../../src/server/api.ts';
  import { describeTagged } from '../../src/values/format.ts';
  import { useSession } from '../state/context.ts';
  import { isStrayClick } from '../state/keys.ts';
  import { moveKey } from '../state/offers.ts';
  import { briefPayload, labelFailure, labelText } from '../state/words.ts';

  let { move }: { move: Move } = $props();
  const { player } = useSession();
  const { command, label, labelProblem } = $derived(move);
  const title = $derived(
    [label && labelText(label), describeTagged(command, 200), labelProblem && labelFailure(labelProblem)]
      .filter(Boolean)
      .join('\n'),
  );
</script>

<button
  class="button"
  {title}
  onclick={(event) => isStrayClick(event) || player.sendOffered(command, moveKey(command), 'move')}
>
  {#if label !== undefined}<span class="clip label">{labelText(label)}</span>
  {:else}{command.type} <span class="mono dim">{briefPayload(command)}</span>{/if}
  {#if labelProblem}<span class="bad">no label</span>{/if}
</button>

<style>
  .label {
    max-width: 40ch;
  }
</style>
