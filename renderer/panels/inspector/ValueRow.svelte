<!-- @component One value in a tree. In the state, it leads to its Why, and can be watched or edited. -->
<script lang="ts">
  import type { Root, ValueRow } from '../../../src/server/api.ts';
  import { formatPath } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import { promptForValue } from '../../state/prompts.ts';
  import CopyMenu from '../../widgets/CopyMenu.svelte';

  interface Props {
    row: ValueRow;
    root: Root;
    label: string;
    depth: number;
    inState: boolean;
    changed?: boolean | undefined;
    /** Given for a value that has children. */
    open?: boolean | undefined;
    ontoggle?: () => void;
  }
  let { row, root, label, depth, inState, changed, open, ontoggle }: Props = $props();
  const session = useSession();
  const { probes, inspection } = session;
  const path = $derived(formatPath(row.path));
  const revealed = $derived(inState && inspection.revealed !== undefined && formatPath(inspection.revealed) === path);
</script>

<div
  class="line mono"
  style:padding-left="{8 + depth * 12}px"
  aria-current={revealed}
  {@attach revealed && ((line: HTMLElement) => line.scrollIntoView({ block: 'center' }))}
>
  {#if open === undefined}
    <span class="key leaf clip" title={path}>{label}</span>
  {:else}
    <button class="key clip" title={path} aria-expanded={open} onclick={ontoggle}>{label}</button>
  {/if}
  {#if inState}
    <button
      class="value grow"
      aria-label="{path} is {row.text}. Why?"
      title={row.text}
      onclick={() => session.explain(row.path)}
    >
      <span class={['clip', { changed, dim: row.size > 0 && !changed }]}>{row.text}</span>
    </button>
    <span class="tools">
      <button
        class="quiet"
        aria-label="Watch {path}"
        aria-pressed={probes.watches.includes(path)}
        onclick={() => probes.toggleWatch(path)}
      >
        watch
      </button>
      {#if session.playable}
        <button class="quiet" aria-label="Edit {path}" onclick={() => promptForValue(session, row.path)}>edit</button>
      {/if}
    </span>
  {:else if 'derived' in root}
    <button
      class="value grow"
      aria-label="derived.{path} is {row.text}. Why?"
      onclick={() => session.explainPlace({ from: 'derived', path: row.path, at: root.derived })}
    >
      <span class={['wrap', { dim: row.size > 0 }]}>{row.text}</span>
    </button>
  {:else}
    <span class="value grow"><span class={['wrap', { dim: row.size > 0 }]}>{row.text}</span></span>
  {/if}
  <CopyMenu path={row.path} values={[{ name: 'value', preview: row, root, path: row.path }]} />
</div>

<style>
  .line {
    min-height: 24px;
    align-items: baseline;
    padding-block: 3px;
    padding-right: 2px;
    gap: 6px;
  }
  .key {
    flex: none;
    max-width: 62%;
    outline-offset: 1px;
  }
  .leaf {
    padding-left: 14px;
  }
  .value {
    display: flex;
    justify-content: flex-end;
  }
  .line > :global(.copy) {
    order: 3;
    align-self: start;
    margin: -2px 0 -2px -6px;
  }
  .value > span {
    padding: 0 4px;
    border-radius: 4px;
  }
  button.value:hover > span {
    text-decoration: underline;
  }
  .changed {
    background: var(--good-ground);
    color: var(--good);
  }
  .tools {
    display: none;
    margin-block: -3px;
    font-family: var(--sans);
  }
  .line:is(:hover, :focus-within) .tools {
    display: flex;
    order: 1;
  }
  .line:is(:hover, :focus-within) .value {
    order: 2;
  }
</style>
