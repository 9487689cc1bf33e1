<!-- @component What is true just now of the branches on show. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { SessionInfo } from '../../../src/server/api.ts';
  import type { SessionState } from '../../state/session.svelte.ts';
  import { figure } from '../../state/words.ts';
  import Notice from './Notice.svelte';

  let { session }: { session: SessionState } = $props();
  const { workspace, branch, info, centre } = $derived(session);
  const old = $derived(branch.reloaded && session.branchById(branch.reloaded.old));
  const compared = $derived(centre.kind === 'compare' ? session.branchById(centre.other) : undefined);
  const facts = $derived(new Set([...info.notices, ...(compared?.notes ?? [])]));
  /** The branch that the user has just removed. Earlier removals are undone from the branch menu. */
  let removed = $state.raw<SessionInfo['removed'][number]>();
  let removals = untrack(() => info.removed.length);
  $effect(() => {
    const { length } = info.removed;
    if (length !== removals) removed = length > removals ? info.removed.at(-1) : undefined;
    removals = length;
  });
</script>

{#if removed?.by === 'user'}
  {const { id, name } = $derived(removed)}
  {#key id}
    <Notice
      text="Removed the branch “{name}”."
      action={{ label: 'Undo', run: () => workspace.attempt(() => workspace.api.restoreBranch(id)) }}
    />
  {/key}
{/if}
{#key `${branch.id} ${branch.revision} ${info.game?.version}`}
  {#if branch.otherCode}
    <Notice
      text="This run was made by another version of the game. Before playing on, its steps are run again on today’s code."
      action={branch.fixed ? undefined : { label: 'Replay now', run: () => workspace.actions.run('reload') }}
    />
  {:else if old && branch.reloaded}
    {const step = $derived(branch.reloaded.firstDifference)}
    {const lead = $derived(
      old.id === branch.forkedFrom?.branch ? `The steps of “${old.name}” were run again on today’s code.` : 'Reloaded.',
    )}
    <Notice
      text="{lead} {step === 0
        ? 'The starting state'
        : `Step ${figure(step)}`} is the first thing that differs from the old run."
      action={{ label: 'Show old beside new', run: () => session.compareWith(old.id) }}
    />
  {/if}
{/key}
{#each facts as text (text)}<Notice {text} />{/each}
