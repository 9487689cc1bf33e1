<script lang="ts">
  import type { StepRow } from '../../src/server/api.ts';
  import { EDIT_DOES_NOT_FIT } from '../../src/trace/step-error.ts';
  import { useSession } from '../state/context.ts';
  import { marksFor } from '../state/marks.ts';
  import { count, figure } from '../state/words.ts';
  import Empty from '../widgets/Empty.svelte';
  import Panel from '../widgets/Panel.svelte';
  import ProblemBox from '../widgets/ProblemBox.svelte';
  import VirtualList, { FIRST_PAGE } from '../widgets/VirtualList.svelte';

  const RANDOM_MOVES = 100;
  const session = useSession();
  const { selection, filter } = session;
  const length = (): number => session.branch.steps;
  let page = $state.raw(FIRST_PAGE);
  const answer = session.ask('steps', () => [session.branch.id, ...page, filter.active], length);
  const filteredRow = session.ask(
    'rowOf',
    () => (filter.active ? [session.branch.id, selection.place.step, filter.active] : undefined),
    () => answer.value?.total,
  );
  const start = $derived(answer.args?.[1] ?? 0);
  const { rows, total, hidden } = $derived(answer.value ?? { rows: [], total: 0, hidden: 0 });
  const reveal = $derived(filter.active ? filteredRow.value : Math.max(0, selection.place.step - 1));
  const marks = marksFor(session, () => rows.map(({ step }) => step));

  function resultOf({ error, unmet, fault, rejected, gap, kind, effects }: StepRow): string {
    if (error?.code === EDIT_DOES_NOT_FIT) return 'no longer fits';
    if (error) return error.chain.findLast((link) => link.kind === 'invariant')?.name ?? error.code;
    if (unmet) return fault ?? 'test failed';
    if (rejected !== undefined) return `rejected: ${rejected}`;
    return gap !== undefined ? 'gap' : kind === 'edit' || kind === 'restore' ? kind : figure(effects);
  }
</script>

<Panel name="Steps">
  {#snippet aside()}
    <button class="quiet" aria-pressed={selection.place.step === 0} onclick={() => selection.select({ step: 0 })}>
      Start
    </button>
    <span class="clip">{figure(selection.place.step)} of {figure(length())}</span>{/snippet}
  {#if filter.active}
    <p class="line small warn hides">
      <span class="grow">The filter hides {count(hidden, 'step')}{answer.value?.partial ? ' so far' : ''}.</span>
      <button class="quiet" onclick={() => (filter.text = '')}>Clear</button>
    </p>
  {/if}
  <ProblemBox problem={answer.problem ?? filteredRow.problem} />
  {#if length() === 0}
    <Empty title="No steps yet">
      {session.branch.feed?.connected
        ? 'Play the running game, and its steps appear here.'
        : session.playable
          ? 'Send a command from the bar below.'
          : session.fileKind === 'save'
            ? 'A save holds only the state.'
            : 'This trace holds none.'}
      {#snippet next()}
        {#if session.workspace.actions.enabled('play-random') && !session.branch.feed}
          <button class="button random" onclick={({ detail }) => detail > 1 || session.player.playRandom(RANDOM_MOVES)}>
            Play {RANDOM_MOVES} random moves
          </button>
        {/if}
      {/snippet}
    </Empty>
  {/if}
  <!-- The arrow keys choose a step, so Tab stops once here and not at each of what may be a million. -->
  <VirtualList
    role="group"
    aria-label="List of steps"
    tabindex={total > 0 ? 0 : -1}
    {total}
    {rows}
    {start}
    {reveal}
    following={selection.following}
    headed={(step) => step.startsTurn}
    onpage={(next) => (page = next)}
    style="flex: {total > 0 ? 1 : 0}"
  >
    {#snippet row(step)}
      {const failed = $derived(step.error !== undefined || step.unmet)}
      {const result = $derived(resultOf(step))}
      {const unfit = $derived(step.error?.code === EDIT_DOES_NOT_FIT)}
      {const mark = $derived(marks.of(step.step))}
      {const label = $derived(
        `Step ${step.step}: ${step.name} ${step.payload} (${result})` +
          `${mark ? ', plays differently' : ''}${step.lapsed ? ', a forced roll no longer applies' : ''}`,
      )}
      {#if step.startsTurn}<h3 class="line turn dim small">Turn {step.turn}</h3>{/if}
      <button
        class={['line step', { bad: failed, dim: step.rejected !== undefined, warn: step.gap !== undefined }]}
        tabindex="-1"
        aria-current={step.step === selection.place.step}
        aria-label={label}
        title={mark ? `${label}. ${mark}` : label}
        onclick={() => selection.select({ step: step.step })}
      >
        <span class="number dim small" style:min-width="{String(length()).length}ch">{step.step}</span>
        <span class="name clip">
          {failed
            ? '✕ '
            : step.kind === 'restore'
              ? '↶ '
              : step.kind === 'edit' && step.gap === undefined
                ? '✎ '
                : ''}{step.name}
        </span>
        <span class="payload mono dim clip">{step.payload}</span>
        {#if (mark || step.lapsed) && !unfit}<span class="mark warn small">
            {step.lapsed ? 'not forced' : 'differs'}
          </span>{/if}
        <span class={['result small clip', { dim: !failed, unfit }]}>{result === step.name ? '' : result}</span>
      </button>
    {/snippet}
  </VirtualList>
</Panel>

<style>
  .random {
    flex: 0 1 auto;
    height: auto;
    padding: 4px 10px;
    white-space: normal;
  }
  .line {
    flex: none;
    gap: 6px;
  }
  .hides {
    padding-bottom: 4px;
  }
  .step {
    padding-right: 10px;
  }
  .number {
    flex: none;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  .step[aria-current='true'] {
    box-shadow: inset 3px 0 var(--accent);
  }
  .turn {
    padding-top: 5px;
  }
  .name {
    flex: 0 1 auto;
    min-width: 0;
  }
  .payload {
    flex: 1 1 0;
    font-size: 11.5px;
  }
  .mark {
    flex: none;
  }
  .result {
    flex: none;
    max-width: 48%;
    font-variant-numeric: tabular-nums;
  }
  .bad .result.unfit {
    flex: none;
  }
  .bad .result {
    /* The command's name keeps its room, and the error's code takes what is left. */
    flex: 0 10000 auto;
    max-width: none;
  }
</style>
