<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import { count } from '../../state/words.ts';
  import Empty from '../../widgets/Empty.svelte';
  import Panel from '../../widgets/Panel.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import Findings from './Findings.svelte';
  import WiringGraph from './WiringGraph.svelte';

  const session = useSession();
  const { workspace, checking } = session;
  const checked = $derived(checking.source === 'check' ? checking.result : undefined);
  const played = session.ask(
    'wiring',
    () => (checked ? undefined : [session.branch.id]),
    () => session.branch.steps,
  );
  const audit = $derived(checked?.wiring ?? played.value);
  const derives = $derived(audit?.parts.filter(({ kind }) => kind === 'derive') ?? []);

  function keepScroll(element: HTMLElement): void {
    if (audit) element.scrollTop = checking.scrollTop;
  }
</script>

<Panel name="Wiring">
  {#snippet aside()}
    <button class="quiet" aria-pressed={!checked} onclick={() => (checking.source = 'branch')}> This branch </button>
    {#if checking.result}
      <button class="quiet" aria-pressed={!!checked} onclick={() => (checking.source = 'check')}>Last check</button>
    {/if}
    {#if session.playable}
      <form class="row" onsubmit={(event) => (event.preventDefault(), checking.run())}>
        <label>Seed <input bind:value={checking.seed} inputmode="numeric" required /></label>
        <label>Games <input bind:value={checking.runs} type="number" min="1" placeholder="auto" /></label>
        <button class="button primary" disabled={checking.running}>
          {checking.running ? 'Checking…' : 'Run check'}
        </button>
      </form>
    {/if}
    <button class="quiet" aria-label="Close the wiring" onclick={() => (session.centre = { kind: 'step' })}>✕</button>
  {/snippet}
  <div class="scroll" onscroll={(event) => (checking.scrollTop = event.currentTarget.scrollTop)} {@attach keepScroll}>
    {#if checked}<Findings
        result={checked}
        {checking}
        outdated={checked.version !== workspace.session?.info.game?.version}
      />{/if}
    {#if !checked && audit}
      <p class="line dim">
        What the {count(audit.steps, 'step')} of this branch reached.{session.playable
          ? ' The check plays thousands more.'
          : ''}
      </p>
    {/if}
    {#if derives.length > 0}
      <p class="derives small">
        <span class="caption">Derives</span>
        {#each derives as { id, name, count: times, gap, intended } (id)}
          <span class={{ bad: gap && !intended }}>
            {name} <span class="dim">{gap ? 'never read' : `computed ${count(times, 'time')}`}</span>
          </span>
        {/each}
      </p>
    {/if}
    {#if audit && audit.parts.length > 0}
      <WiringGraph {audit} strict={!!checked} onopen={(part) => checking.openPart(part)} />
    {:else if audit}
      <Empty title="No wiring to show">This trace has no steps. Choose its game, or open another trace.</Empty>
    {:else if played.problem}
      <ProblemBox problem={played.problem} />
    {:else}
      <Empty title="Counting the steps…">A long trace takes a few seconds.</Empty>
    {/if}
  </div>
</Panel>

<style>
  form {
    flex: none;
    margin: 0 4px 0 10px;
  }
  label {
    white-space: nowrap;
  }
  input {
    width: 58px;
    padding: 2px 6px;
    color: var(--text);
  }
  .button {
    height: 24px;
  }
  .derives {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 14px;
    padding: 4px 14px 8px;
    border-bottom: 1px solid var(--line);
  }
</style>
