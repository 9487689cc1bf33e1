<!-- @component Every session that can be opened again. `alone` says so where there is none, for a dialog. -->
<script lang="ts">
  import { useWorkspace } from '../../state/context.ts';
  import { query } from '../../state/query.svelte.ts';
  import { count } from '../../state/words.ts';
  import Empty from '../../widgets/Empty.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  let { alone = false }: { alone?: boolean } = $props();
  const workspace = useWorkspace();
  const { api } = workspace;
  const runs = query(
    () => true,
    () => [workspace.recoverable.length, workspace.replaced?.id, workspace.connections],
    () => api.earlierRuns(),
  );
  const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

  function recover(id: string): void {
    workspace.dialog = undefined;
    void workspace.attempt(() => api.recover(id));
  }
</script>

<ProblemBox problem={runs.problem} />
{#if runs.value?.length}
  <section aria-label="Earlier runs">
    {#if !alone}<h2 class="caption">Earlier runs</h2>{/if}
    <div class="runs">
      {#each runs.value as { id, name, seed, steps, branches, crashed, savedAt } (id)}
        <button
          class="option"
          {@attach (button) => void (alone && id === runs.value?.[0]?.id && button.focus())}
          onclick={() => recover(id)}
        >
          <span class="name clip">{name}</span>
          <span class="grow wrap">
            seed {seed}, {count(steps, 'step')}{branches > 1 ? `, ${branches} branches` : ''}{crashed
              ? ', cut short'
              : ''}
          </span>
          <span class="dim small when">{WHEN.format(savedAt)}</span>
        </button>
      {/each}
    </div>
    <p class="dim small">Past 2 GB or 1,000 runs, the oldest are deleted.</p>
  </section>
{:else if alone && runs.value}
  <Empty title="No earlier runs">
    A run is listed here once it has been closed, or something else has been opened.
  </Empty>
{/if}

<style>
  h2,
  p {
    margin: 4px 9px;
  }
  .runs {
    max-height: var(--runs-height, 42vh);
    overflow: auto;
  }
  .option {
    outline-offset: -2px;
    text-align: left;
  }
  .name {
    flex: none;
    width: 22%;
  }
  .when {
    flex: none;
  }
</style>
