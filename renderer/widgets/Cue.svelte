<!-- @component One item of presentation: its words where it has any, or else its data. -->
<script lang="ts">
  import { describeTagged, formatValue } from '../../src/values/format.ts';
  import { shortened } from '../state/words.ts';
  import { isTagged } from '../../src/values/tagged.ts';

  let { cue }: { cue: unknown } = $props();
  const text = $derived(typeof cue === 'object' && cue !== null && 'text' in cue ? cue.text : cue);
</script>

{#if typeof text === 'string'}<p class="wrap">{shortened(text, 2000)}</p>{:else}
  <p class="wrap mono dim">{isTagged(cue) ? describeTagged(cue, 200) : formatValue(cue, 200)}</p>
{/if}
