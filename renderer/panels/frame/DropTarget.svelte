<!-- @component Takes a file that is dropped anywhere. While something is open, the right third compares with it. -->
<script lang="ts">
  import { useWorkspace } from '../../state/context.ts';
  import { compareWithFile, openDropped } from '../../state/files.ts';

  const workspace = useWorkspace();
  let over = $state<'open' | 'compare'>();

  const zoneOf = ({ clientX }: DragEvent) => (workspace.session && clientX > (innerWidth * 2) / 3 ? 'compare' : 'open');

  function ondragover(event: DragEvent): void {
    over = event.dataTransfer?.types.includes('Files') ? zoneOf(event) : undefined;
    if (over) event.preventDefault();
  }

  function ondrop(event: DragEvent): void {
    over = undefined;
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    if (zoneOf(event) === 'compare') compareWithFile(workspace.session!, file);
    else openDropped(workspace, file);
  }
</script>

<svelte:window ondragleave={(event) => event.relatedTarget ?? (over = undefined)} {ondragover} {ondrop} />

{#if over}
  <div class="zones">
    <p class={{ over: over === 'open' }} style="flex: 2">
      Drop {workspace.standalone ? 'a trace' : 'a game, a trace'} or a save to open it
    </p>
    {#if workspace.session}<p class={{ over: over === 'compare' }} style="flex: 1">
        Drop a trace to compare with it
      </p>{/if}
  </div>
{/if}

<style>
  .zones {
    position: fixed;
    inset: 0;
    z-index: 30;
    display: flex;
    gap: 10px;
    padding: 10px;
    background: color-mix(in srgb, var(--ground) 88%, transparent);
    pointer-events: none;
  }
  p {
    display: grid;
    place-content: center;
    border: 2px dashed var(--line-strong);
    border-radius: 12px;
    font-size: 18px;
  }
  .over {
    border-color: var(--accent);
    background: color-mix(in srgb, var(--selected) 70%, transparent);
  }
</style>
