<!-- @component One fetched page of a list of changes, of any length. -->
<script lang="ts">
  import type { ChangeRow, Page } from '../../src/server/api.ts';
  import { formatPath } from '../../src/values/path.ts';
  import Delta from './Delta.svelte';
  import VirtualList from './VirtualList.svelte';

  interface Props {
    changes: Page<ChangeRow>;
    start: number;
    height: string;
    onpage: (page: [number, number]) => void;
    onpick: (change: ChangeRow) => void;
  }
  let { changes, start, height, onpage, onpick }: Props = $props();
</script>

<VirtualList total={changes.total} rows={changes.rows} {start} {onpage} style="max-height: {height}">
  {#snippet row(change)}
    {const path = $derived(formatPath(change.path))}
    <button class="line" title="Why did {path} change?" onclick={() => onpick(change)}>
      <span class="mono clip">{path}</span>
      <Delta before={change.before} after={change.after} />
    </button>
  {/snippet}
</VirtualList>
