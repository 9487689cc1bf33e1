<script lang="ts">
  import { untrack } from 'svelte';
  import Debugger from './panels/frame/Debugger.svelte';
  import Dialogs from './panels/dialogs/Dialogs.svelte';
  import DropTarget from './panels/frame/DropTarget.svelte';
  import Notices from './panels/frame/Notices.svelte';
  import Welcome from './panels/frame/Welcome.svelte';
  import Waiting from './panels/live/Waiting.svelte';
  import { provideWorkspace } from './state/context.ts';
  import { chooseToOpen, openContent, openPath } from './state/files.ts';
  import { isTyping } from './state/keys.ts';
  import type { WorkspaceState } from './state/workspace.svelte.ts';
  import ActionButton from './widgets/ActionButton.svelte';
  import Empty from './widgets/Empty.svelte';

  let props: { workspace: WorkspaceState } = $props();
  const workspace = provideWorkspace(untrack(() => props.workspace));
  const { actions } = workspace;
  const shell = window.veraShell;
  const title = $derived(workspace.session ? `${workspace.session.info.name} – VERA debugger` : 'VERA debugger');

  actions.provide({
    open: { run: () => chooseToOpen(workspace) },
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
  {onpaste}
/>

<div class="column app">
  {#if workspace.session}
    {#key workspace.session}<Debugger session={workspace.session} />{/key}
  {:else}
    <Notices />
    {#if workspace.live?.expected || workspace.live?.following}<Waiting live={workspace.live} />
    {:else if workspace.standalone}
      {#if workspace.ready && workspace.problem}
        <Empty title="No trace is open">
          Drop one on this page.
          {#snippet next()}<ActionButton action="open" />{/snippet}
        </Empty>
      {/if}
    {:else if workspace.ready}<Welcome />{/if}
    <Dialogs />
  {/if}
  <DropTarget />
</div>

<style>
  .app {
    height: 100%;
  }
</style>
