<!-- @component What the user must know just now, above the panes. Nothing here hides what is open. -->
<script lang="ts">
  import { equal } from '../../../src/values/equal.ts';
  import { useWorkspace } from '../../state/context.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import BranchNotices from './BranchNotices.svelte';
  import Notice from './Notice.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  const session = $derived(workspace.session);
  const broken = $derived(session?.info.game?.problem);
  const recover = (id: string) => () => workspace.attempt(() => api.recover(id));
</script>

<aside aria-label="Notices">
  {#if workspace.disconnected}
    <p class="notice row warn" role="alert">
      The debugger’s server has stopped. Your steps are on disk: run vera open again to get them back.
    </p>
  {/if}
  {#if workspace.problem}
    <ProblemBox problem={workspace.problem}>
      <button class="quiet" aria-label="Dismiss" onclick={() => (workspace.problem = undefined)}>✕</button>
    </ProblemBox>
  {/if}
  {#if broken && !equal(broken, workspace.problem)}
    <ProblemBox problem={broken} note="The last good code still runs. The next good save is loaded by itself." />
  {/if}
  {#each workspace.recoverable.slice(0, 2) as { id, name, savedAt } (id)}
    <Notice
      text="A run of {name} was cut short on {new Date(savedAt).toLocaleString()}."
      action={{ label: 'Recover', run: recover(id) }}
      ondismiss={() => api.dismissCrash(id).catch(workspace.report)}
    />
  {/each}
  {#if session && workspace.replaced}
    <Notice
      text="The run of {workspace.replaced.name} that was open is kept under Earlier runs."
      action={{ label: 'Go back to it', run: recover(workspace.replaced.id) }}
    />
  {/if}
  {#if session}<BranchNotices {session} />{/if}
  {#if session && workspace.live?.fileProblem}<p class="notice row wrap" role="alert">
      {workspace.live.fileProblem}
    </p>{/if}
  {#if workspace.progress}
    {const { label, fraction } = $derived(workspace.progress)}
    <div class="progress floating row" role="status">
      <span class="clip">{label}</span>
      {#if fraction === undefined}<progress aria-label={label}></progress>{:else}
        <progress aria-label={label} value={fraction}></progress>
      {/if}
      <button class="button" onclick={() => api.cancel()}>Cancel</button>
    </div>
  {/if}
</aside>

<style>
  aside :global(.notice) {
    min-height: 32px;
    padding: 3px 14px 3px 11px;
    border-bottom: 1px solid var(--line);
    border-left: 3px solid var(--warn);
    background: var(--warn-ground);
  }
  .progress {
    position: fixed;
    right: 14px;
    bottom: 56px;
    max-width: 560px;
    padding: 8px 8px 8px 14px;
  }
  progress {
    flex: none;
    accent-color: var(--accent-fill);
  }
</style>
