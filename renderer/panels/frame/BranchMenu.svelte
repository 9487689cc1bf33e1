<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import { count } from '../../state/words.ts';
  import Menu from '../../widgets/Menu.svelte';

  const session = useSession();
  const { workspace } = session;
  const { api } = workspace;
  const groups = $derived([
    session.info.branches.map(({ id, name, steps, forkedFrom, otherCode }) => ({
      label: name,
      hint:
        count(steps, 'step') + (forkedFrom ? `, from step ${forkedFrom.step}` : '') + (otherCode ? ', other code' : ''),
      checked: id === session.branch.id,
      run: () => workspace.attempt(() => api.selectBranch(id)),
    })),
    [
      { label: 'Compare…', run: () => workspace.actions.run('compare') },
      {
        label: 'Remove this branch',
        disabled: session.info.branches.length < 2,
        run: () => workspace.attempt(() => api.removeBranch(session.branch.id)),
      },
    ],
    session.info.removed.toReversed().map(({ id, name, steps }) => ({
      label: `Restore “${name}”`,
      hint: count(steps, 'step'),
      run: () => workspace.attempt(() => api.restoreBranch(id)),
    })),
  ]);
</script>

<Menu name="Branch: {session.branch.name}" {groups}>
  <span class="row"><span class="name clip">{session.branch.name}</span><span class="dim small">▾</span></span>
</Menu>

<style>
  .row {
    gap: 5px;
  }
  .name {
    max-width: 120px;
  }
</style>
