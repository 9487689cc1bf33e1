<script lang="ts">
  import { formatPath } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import { figure } from '../../state/words.ts';
  import CopyMenu from '../../widgets/CopyMenu.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  let { path }: { path: string } = $props();
  const session = useSession();
  let most = $state(8);
  const answer = session.ask('watch', () => [session.branch.id, session.selection.cursor, path, most]);
  const { rows, total } = $derived(answer.value ?? { rows: [], total: 0 });
</script>

{#each rows.length > 0 ? rows : [undefined] as row, index (index)}
  <div class="line">
    {#if row}
      <button class="row grow mono" title="Why is it this?" onclick={() => session.explain(row.path)}>
        <span class="grow clip">{formatPath(row.path)}</span><span class="value clip">{row.text}</span>
      </button>
      <CopyMenu
        path={row.path}
        values={[{ name: 'value', preview: row, root: { state: answer.args![1] }, path: row.path }]}
      />
    {:else}
      <span class="grow mono clip">{path}</span>{#if answer.value}<span class="dim small">
          not in the state here
        </span>{/if}
    {/if}
    <button class="quiet" aria-label="Stop watching {path}" onclick={() => session.probes.toggleWatch(path)}>✕</button>
  </div>
{/each}
{#if total > rows.length}
  <button class="line dim small" onclick={() => (most = most * 2 + 100)}>
    {figure(total - rows.length)} more of {path}…
  </button>
{/if}
<ProblemBox problem={answer.problem} />

<style>
  .value {
    max-width: 50%;
  }
</style>
