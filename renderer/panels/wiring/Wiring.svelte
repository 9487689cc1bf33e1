<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import { count } from '../../state/words.ts';
  import Empty from '../../widgets/Empty.svelte';
  import Panel from '../../widgets/Panel.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import Findings from './Findings.svelte';
  import SuiteFindings from './SuiteFindings.svelte';
  import WiringGraph from './WiringGraph.svelte';

  const session = useSession();
  const { workspace, checking, suite } = session;
  const ofScenarios = $derived(checking.source === 'scenarios');
  const report = $derived(ofScenarios ? suite.report : undefined);
  const version = $derived(workspace.session?.info.game?.version);
  const checked = $derived(checking.source === 'check' ? checking.result : undefined);
  const played = session.ask(
    'wiring',
    () => (checked || ofScenarios ? undefined : [session.branch.id]),
    () => session.branch.steps,
  );
  const audit = $derived(ofScenarios ? report?.coverage?.wiring : (checked?.wiring ?? played.value));
  const derives = $derived(audit?.parts.filter(({ kind }) => kind === 'derive') ?? []);

  function keepScroll(element: HTMLElement): void {
    if (audit) element.scrollTop = checking.scrollTop;
  }
</script>

<Panel name="Wiring">
  {#snippet aside()}
    <div class="row controls">
      <button class="quiet" aria-pressed={!checked && !ofScenarios} onclick={() => (checking.source = 'branch')}>
        This branch
      </button>
      {#if checking.result}
        <button class="quiet" aria-pressed={!!checked} onclick={() => (checking.source = 'check')}>Last check</button>
      {/if}
      {#if session.info.game}
        <button class="quiet" aria-pressed={ofScenarios} onclick={() => (checking.source = 'scenarios')}>
          The scenarios
        </button>
      {/if}
      {#if ofScenarios}
        <div class="row runs">
          <button class="button" disabled={!!suite.running} onclick={() => suite.run('coverage')}>
            {suite.running === 'coverage' ? 'Measuring…' : 'Run coverage'}
          </button>
          <button class="button primary" disabled={!!suite.running} onclick={() => suite.run('mutants')}>
            {suite.running === 'mutants' ? 'Mutating…' : 'Run mutants'}
          </button>
        </div>
      {:else if session.playable}
        <form class="row" onsubmit={(event) => (event.preventDefault(), checking.run())}>
          <label>Seed <input bind:value={checking.seed} inputmode="numeric" required /></label>
          <label>Games <input bind:value={checking.runs} type="number" min="1" placeholder="auto" /></label>
          <button class="button primary" disabled={checking.running}>
            {checking.running ? 'Checking…' : 'Run check'}
          </button>
        </form>
      {/if}
    </div>
    <button class="quiet" aria-label="Close the wiring" onclick={() => (session.centre = { kind: 'step' })}>✕</button>
  {/snippet}
  <div class="scroll" onscroll={(event) => (checking.scrollTop = event.currentTarget.scrollTop)} {@attach keepScroll}>
    {#if checked}<Findings result={checked} {checking} outdated={checked.version !== version} />{/if}
    {#if report}<SuiteFindings {report} outdatedBy={suite.outdatedBy} />{/if}
    {#if !checked && !ofScenarios && audit}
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
      <WiringGraph
        {audit}
        missed={report?.mutants?.missed ?? []}
        strict={!!checked}
        onopen={(part) => checking.openPart(part)}
      />
    {:else if ofScenarios}
      {#if !report}
        <Empty title={suite.running ? 'Running the scenarios…' : 'How well do the scenarios test this game?'}>
          Coverage shows what they never reach. Mutants break the game one way at a time, to show what they never
          notice.
        </Empty>
      {/if}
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
  .controls {
    flex-wrap: wrap;
    justify-content: flex-end;
    gap: 4px;
    padding-block: 4px;
    white-space: nowrap;
  }
  form,
  .runs {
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
