<!-- @component One of Why's answers: a write, or a move from another place. -->
<script lang="ts">
  import type { ChangeRow, Writer } from '../../../src/server/api.ts';
  import { describeMove } from '../../../src/trace/describe.ts';
  import { formatPath } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import CopyMenu from '../../widgets/CopyMenu.svelte';
  import Delta from '../../widgets/Delta.svelte';

  interface Props {
    write: Writer & ChangeRow;
    /** The path that was asked about, which a row need not repeat. */
    asked: string;
    current: boolean;
    onclick: () => void;
  }
  let { write, asked, current, onclick }: Props = $props();
  const { colors } = useSession();
  const { cursor, name, path, from, before, after } = $derived(write);
  const place = $derived(formatPath(path));
</script>

<div class={['line', { current }]}>
  <button class="write grow" aria-current={current} {onclick}>
    <span class="row">
      <span class="mono wrap" style:color={cursor.effect === undefined ? undefined : colors.ofEffect(name)}>
        {name}
      </span>
      {#if !from || before?.text !== after?.text}<Delta change={write} />{/if}
    </span>
    {#if from}<span class="mono small wrap">{place} {describeMove(from, write.amongTwins)}</span>{/if}
    <span class="dim small">
      turn {write.turn} · step {cursor.step}{place === asked || from ? '' : ` · ${place}`}
      {#if write.undone}<span class="bad">· undone</span>{/if}
    </span>
  </button>
  <CopyMenu
    {path}
    values={[
      { name: 'value', preview: after, root: { state: cursor }, path },
      { name: 'old value', preview: before, root: undefined, path },
    ]}
  />
</div>

<style>
  .line {
    align-items: start;
    gap: 0;
    padding: 3px 2px 3px 14px;
  }
  .current {
    background: var(--selected);
  }
  .write {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    overflow-wrap: anywhere;
  }
  .row {
    flex-wrap: wrap;
    gap: 1px 8px;
  }
</style>
