<!-- @component What the user must know just now, above the panes. Nothing here hides what is open. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { equal } from '../../../src/values/equal.ts';
  import { useWorkspace } from '../../state/context.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  const session = $derived(workspace.session);
  const broken = $derived(session?.info.game?.problem);
  const reloaded = $derived(session?.branch.reloaded);
  const dismissed = new SvelteSet<string>();
  const reloadKey = $derived(`reload ${session?.branch.id} ${session?.branch.revision}`);
  const notices = $derived((session?.info.notices ?? []).filter((text) => !dismissed.has(text)));
</script>

{#snippet close(run: () => unknown)}<button class="quiet" aria-label="Dismiss" onclick={run}>✕</button>{/snippet}

<aside aria-label="Notices">
  {#if workspace.disconnected}
    <p class="notice row warn" role="alert">
      The debugger’s server has stopped. Your steps are on disk: run vera open again to get them back.
    </p>
  {/if}
  {#if workspace.problem}
    <ProblemBox problem={workspace.problem}>{@render close(() => (workspace.problem = undefined))}</ProblemBox>
  {/if}
  {#if broken && !equal(broken, workspace.problem)}
    <ProblemBox problem={broken} note="The last good code still runs. The next good save is loaded by itself." />
  {/if}
  {#each workspace.recoverable.slice(0, 2) as { id, name, savedAt } (id)}
    <p class="notice row">
      <span class="grow clip">A run of {name} was cut short on {new Date(savedAt).toLocaleString()}.</span>
      <button class="button" onclick={() => workspace.attempt(() => api.recover(id))}>Recover</button>
      <button class="button" onclick={() => api.discard(id)}>Discard</button>
    </p>
  {/each}
  {#if session && reloaded && session.branchById(reloaded.old) && !dismissed.has(reloadKey)}
    <p class="notice row" role="status">
      <span class="grow">
        Reloaded. {reloaded.firstDifference === 0 ? 'The starting state' : `Step ${reloaded.firstDifference}`} is the first
        thing that differs from the old run.
      </span>
      <button class="button" onclick={() => session.compareWith(reloaded.old)}>Show old beside new</button>
      {@render close(() => dismissed.add(reloadKey))}
    </p>
  {/if}
  {#if session && workspace.live?.fileProblem}<p class="notice row wrap" role="alert">
      {workspace.live.fileProblem}
    </p>{/if}
  {#each notices as text, index (index)}
    <p class="notice row" role="status">
      <span class="grow wrap">{text}</span>{@render close(() => dismissed.add(text))}
    </p>
  {/each}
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
  .notice {
    min-height: 32px;
    padding: 3px 14px 3px 11px;
    border-bottom: 1px solid var(--line);
    border-left: 3px solid var(--warn);
    background: var(--warn-ground);
  }
  .notice .button {
    height: 24px;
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
