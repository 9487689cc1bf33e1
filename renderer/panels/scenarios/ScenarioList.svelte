<script lang="ts">
  import { onMount } from 'svelte';
  import type { Problem, ScenarioRow } from '../../../src/server/api.ts';
  import { useSession } from '../../state/context.ts';
  import { problemIn } from '../../state/problems.ts';
  import { count } from '../../state/words.ts';
  import Empty from '../../widgets/Empty.svelte';
  import Modal from '../../widgets/Modal.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import UnmetBox from './UnmetBox.svelte';

  let { saved }: { saved?: ScenarioRow | undefined } = $props();
  const { workspace, player } = useSession();
  const { api } = workspace;
  let listed = $state.raw<ScenarioRow[]>();
  let results = $state.raw<ScenarioRow[]>([]);
  let problem = $state.raw<Problem>();
  let running = $state(false);

  const latest = $derived(new Map([...(saved ? [saved] : []), ...results].map((row) => [row.file, row])));
  const failed = (row: ScenarioRow): number => Number(Boolean(row.failures?.length));
  const rows = $derived((listed ?? []).map((row) => latest.get(row.file) ?? row).sort((a, b) => failed(b) - failed(a)));
  const failures = $derived(rows.filter(failed).length);
  const passes = $derived(rows.filter((row) => row.failures?.length === 0).length);

  onMount(async () => {
    problem = await problemIn(async () => (listed = await api.scenarios()));
  });

  async function run(files?: string[]): Promise<void> {
    if (running) return;
    running = true;
    problem = await problemIn(async () => (results = [...results, ...(await api.runScenarios(files))]));
    running = false;
  }

  function open(file: string): void {
    workspace.dialog = undefined;
    void workspace.attempt(() => player.addSteps(() => api.openScenario(file)));
  }
</script>

<Modal title="Scenarios" width={720}>
  <div class="stack">
    <ProblemBox {problem} />
    {#if listed?.length === 0}
      <Empty title="This game has no scenarios yet">Play a few steps, then choose Save as test.</Empty>
    {:else if listed}
      <div class="row">
        <p class="grow dim wrap" role="status">
          {#if running}Running…{:else if saved && results.length === 0}Saved {saved.file}{:else}{count(
              rows.length,
              'scenario',
            )}{passes + failures > 0 ? `: ${passes} passed, ${failures} failed` : ''}{/if}
        </p>
        <button class={['button', { primary: !running }]} onclick={() => (running ? api.cancel() : run())}>
          {running ? 'Cancel' : 'Run all'}
        </button>
      </div>
      <ul aria-label="Scenarios">
        {#each rows as row (row.file)}
          <li>
            <div class="row">
              <span class={['result small', row.failures ? (failed(row) ? 'bad' : 'good') : 'dim']}>
                {!row.failures ? 'not run' : failed(row) ? '✕ failed' : '✓ passed'}
              </span>
              <span class="grow clip" title={row.file}>{row.name}</span>
              {#if !failed(row) || row.openable}
                <button class="quiet" onclick={() => open(row.file)}>{failed(row) ? 'Open failure' : 'Open'}</button>
              {/if}
              <button class="quiet" aria-label="Run {row.name}" onclick={() => run([row.file])}>Run</button>
            </div>
            {#if row.failures?.length}<UnmetBox unmet={row.failures} />{/if}
          </li>
        {/each}
      </ul>
    {:else if !problem}
      <p class="dim">Looking for scenarios…</p>
    {/if}
  </div>
</Modal>

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    border-top: 1px solid var(--line);
  }
  li > .row {
    min-height: 30px;
  }
  .result {
    flex: none;
    width: 60px;
  }
</style>
