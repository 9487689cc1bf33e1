<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import { chooseToCompare } from '../../state/files.ts';
  import { count } from '../../state/words.ts';
  import Modal from '../../widgets/Modal.svelte';

  const session = useSession();
  const { workspace } = session;
  const others = $derived(session.info.branches.filter(({ id }) => id !== session.branch.id));

  function chooseTrace(): void {
    workspace.dialog = undefined;
    chooseToCompare(session);
  }
</script>

<Modal title="Compare {session.branch.name} with">
  <div class="stack">
    <div>
      {#each others as { id, name, steps, otherCode } (id)}
        <button class="option" data-first onclick={() => (session.compareWith(id), (workspace.dialog = undefined))}>
          <span class="grow clip">{name}</span><span class="dim small">
            {count(steps, 'step')}{otherCode ? ', other code' : ''}
          </span>
        </button>
      {:else}
        <p class="dim">
          There is no other branch yet.{session.playable ? ' Sending a command in the past starts one.' : ''}
        </p>
      {/each}
    </div>
    <p><button class="button" data-first onclick={chooseTrace}>A trace file…</button></p>
  </div>
</Modal>
