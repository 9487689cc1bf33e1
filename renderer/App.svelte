<script lang="ts">
  import { untrack } from 'svelte';
  import Debugger from './panels/frame/Debugger.svelte';
  import Dialogs from './panels/dialogs/Dialogs.svelte';
  import Notices from './panels/frame/Notices.svelte';
  import Welcome from './panels/frame/Welcome.svelte';
  import Waiting from './panels/live/Waiting.svelte';
  import { provideWorkspace } from './state/context.ts';
  import { chooseFile, openContent, openDropped, openPath } from './state/files.ts';
  import { isTyping } from './state/keys.ts';
  import type { WorkspaceState } from './state/workspace.svelte.ts';

  let props: { workspace: WorkspaceState } = $props();
  const workspace = provideWorkspace(untrack(() => props.workspace));
  const { actions } = workspace;
  const shell = window.veraShell;
  const title = $derived(workspace.session ? `${workspace.session.info.name} – VERA debugger` : 'VERA debugger');
  let dragging = $state(false);

  actions.provide({
    open: { run: () => chooseFile(workspace, 'Open a game, a trace or a save', 'any', workspace.api.open) },
    'earlier-runs': { run: () => (workspace.dialog = { kind: 'earlier-runs' }) },
    attach: { run: () => (workspace.dialog = { kind: 'attach' }), enabled: () => workspace.live },
    palette: { run: () => (workspace.dialog = { kind: 'palette' }) },
    help: { run: () => (workspace.dialog = { kind: 'help' }) },
  });

  shell?.onAction((id) => actions.run(id));
  $effect(() => shell?.setMenu(actions.list));
  $effect(() => {
    if (workspace.ready) shell?.onOpenPath((path) => openPath(workspace, path));
  });

  function ondragover(event: DragEvent): void {
    dragging = event.dataTransfer?.types.includes('Files') ?? false;
    if (dragging) event.preventDefault();
  }

  function ondrop(event: DragEvent): void {
    dragging = false;
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openDropped(workspace, file);
  }

  function onpaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData('text/plain');
    if (text?.trim() && !isTyping(event) && !workspace.dialog) openContent(workspace, 'pasted text', text);
  }
</script>

<svelte:head><title>{title}</title></svelte:head>
<svelte:window
  onerror={(event) => 'error' in event && event.error && workspace.report(event.error)}
  onunhandledrejection={({ reason }) => workspace.report(reason)}
  onkeydown={(event) => actions.press(event)}
  ondragleave={(event) => (dragging = event.relatedTarget !== null)}
  {ondragover}
  {ondrop}
  {onpaste}
/>

<div class="column app">
  {#if workspace.session}
    {#key workspace.session}<Debugger session={workspace.session} />{/key}
  {:else}
    <Notices />
    {#if workspace.live?.expected || workspace.live?.following}<Waiting live={workspace.live} />
    {:else if workspace.ready}<Welcome />{/if}
    <Dialogs />
  {/if}
  {#if dragging}<div class="drop">Drop a game, a trace or a save to open it</div>{/if}
</div>

<style>
  .app {
    height: 100%;
  }
  .drop {
    position: fixed;
    inset: 10px;
    z-index: 30;
    display: grid;
    place-content: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--ground) 88%, transparent);
    font-size: 18px;
    pointer-events: none;
  }
</style>
