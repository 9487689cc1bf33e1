<!-- @component Panes with draggable dividers, whose sizes are remembered under `name`. -->
<script lang="ts">
  import { Pane, PaneGroup, PaneResizer } from 'paneforge';
  import type { Snippet } from 'svelte';
  import { useWorkspace } from '../state/context.ts';

  interface Props {
    name: string;
    direction: 'horizontal' | 'vertical';
    /** Each with its opening size, in percent. */
    parts: [Snippet, number][];
  }
  let { name, direction, parts }: Props = $props();
  const { preferences } = useWorkspace();
</script>

<PaneGroup {direction} autoSaveId={name} storage={preferences} keyboardResizeBy={3}>
  {#each parts as [part, size], index (index)}
    {#if index > 0}<PaneResizer class="divider" aria-label="Resize {name}" />{/if}
    <Pane defaultSize={size} minSize={12} class="column">{@render part()}</Pane>
  {/each}
</PaneGroup>

<style>
  :global(.divider) {
    position: relative;
    z-index: 2;
    flex: 0 0 1px;
    background: var(--line);
  }
  :global(.divider::after) {
    content: '';
    position: absolute;
    inset: -3px;
  }
  :global(.divider:is(:hover, :focus-visible, [data-active='pointer'])) {
    outline: 1px solid var(--accent);
    outline-offset: 0;
    background: var(--accent);
  }
</style>
