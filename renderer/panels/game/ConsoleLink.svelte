<!-- @component Leads from a printed line to the step that printed it, on that step's own branch. -->
<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import { branchOfRun } from '../../state/step-links.ts';

  let { step, run }: { step: number; run: number | undefined } = $props();
  const session = useSession();
  const { workspace, selection } = session;
  const branch = $derived(branchOfRun(session.info.branches, run));
  const elsewhere = $derived(branch && branch.id !== session.branch.id ? ` on ${branch.name}` : '');

  async function go(): Promise<void> {
    // Selecting a branch of older code replays it, which may hand the old run to another branch.
    for (let tries = 0; tries < 2 && elsewhere; tries++) await workspace.api.selectBranch(branch!.id);
    selection.jump({ step });
  }
</script>

{#if branch && step <= branch.steps}
  <button class="link" aria-label="Step {step}{elsewhere}" onclick={() => workspace.attempt(go)}>
    {step}{elsewhere}
  </button>
{:else}
  <span class="dim" title="The run that printed this is no longer open.">{step}</span>
{/if}

<style>
  button,
  span {
    margin-right: 4px;
  }
</style>
