<script lang="ts">
  import { parsePath } from '../../../src/values/parse-path.ts';
  import { ANY_KEY, formatPath } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import { sendablePath } from '../../state/inspection.svelte.ts';
  import { compareCursors, type TracePlace } from '../../state/step-links.ts';
  import { count, cursorText } from '../../state/words.ts';
  import AddField from '../../widgets/AddField.svelte';
  import CopyMenu from '../../widgets/CopyMenu.svelte';
  import Empty from '../../widgets/Empty.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import Section from '../../widgets/Section.svelte';
  import Causes from './Causes.svelte';
  import DerivedWhy from './DerivedWhy.svelte';
  import WriteRow from './WriteRow.svelte';

  const session = useSession();
  const { inspection, selection, probes } = session;
  const asked = $derived(inspection.tab === 'why' ? inspection.whyPath : undefined);
  const path = $derived(inspection.whyFrom === 'state' ? asked : undefined);
  const text = $derived(path ? formatPath(path) : '');
  let wanted = $derived((void text, 15));
  const answer = session.ask(
    'why',
    () => path && [session.branch.id, inspection.whyAt, sendablePath(path), wanted, inspection.whyRemoved],
  );
  const now = session.ask('watch', () => path && [session.branch.id, inspection.whyAt, sendablePath(path)]);
  const value = $derived(inspection.whyRemoved ? undefined : now.value?.rows[0]);
  const isMany = $derived(path?.includes(ANY_KEY));
  const writes = $derived(answer.value?.writes ?? []);
  const shown = $derived(
    writes.find(
      ({ cursor }) => cursor.step === selection.place.step && compareCursors(cursor, selection.cursor) >= 0,
    ) ?? writes[0],
  );
  const chosen = $derived(writes.find(({ cursor }) => compareCursors(cursor, selection.cursor) === 0) ?? shown);
  const elsewhere = session.ask('step', () =>
    chosen && chosen.cursor.step !== selection.place.step && chosen.cursor.step <= session.branch.steps
      ? [session.branch.id, chosen.cursor.step]
      : undefined,
  );
  const detail = $derived([selection.detail, elsewhere.value].find((each) => each?.step === chosen?.cursor.step));

  /** Moves the cursor, while Why goes on looking back from the same moment. */
  function go(place: TracePlace): void {
    const at = inspection.whyAt;
    selection.jump(place);
    inspection.pinWhy(at);
  }

  function ask(typed: string): void {
    void session.explain(parsePath(typed));
  }
</script>

<div class="ask"><AddField label="Why a path" placeholder="Type a path to ask about" submit={ask} /></div>
{#if path}
  <div class="subject">
    <div class="row">
      <p class="mono wrap grow"><strong>{text}</strong> {value && !isMany ? `= ${value.text}` : ''}</p>
      {#if value && !isMany}
        <CopyMenu {path} values={[{ name: 'value', preview: value, root: { state: inspection.whyAt }, path }]} />
      {/if}
    </div>
    {#if chosen?.from}
      <p class="small wrap">{chosen.name}: moved from {formatPath(chosen.from)} to {formatPath(chosen.path)}</p>
    {/if}
    <p class="row">
      <span class="grow dim small">
        {isMany && now.value ? `${count(now.value.total, 'place')} at` : value || !now.value ? 'at' : 'is absent at'}
        {cursorText(inspection.whyAt)}
      </span>
      <button class="quiet" aria-pressed={probes.watches.includes(text)} onclick={() => probes.toggleWatch(text)}>
        Watch
      </button>
      <button class="quiet" onclick={() => inspection.reveal(path)}>Show in State</button>
    </p>
  </div>
  <ProblemBox problem={answer.problem ?? now.problem ?? elsewhere.problem} />
  {#if detail && chosen?.cursor.effect !== undefined}
    {const { cursor, name, path: wrote } = $derived(chosen)}
    {const effect = $derived(cursor.effect!)}
    {#if session.playable}
      <Section name="In the code">
        <button class="line to-code" onclick={() => (go(cursor), session.code.show({ target: { made: effect } }))}>
          The line that made {name}
        </button>
        <button class="line to-code" onclick={() => (go(cursor), session.code.show({ target: { effect, wrote } }))}>
          The line that wrote the value
        </button>
      </Section>
    {/if}
    <Causes {detail} start={{ effect: chosen.cursor.effect - detail.firstEffect }} {go} />
  {/if}
  {#if answer.value?.undone}
    {const write = $derived(answer.value.undone)}
    <Section name="Undone by the failure">
      <WriteRow {write} asked={text} current={false} onclick={() => session.explain(path, write.cursor)} />
    </Section>
  {/if}
  <Section name="Writes, newest first">
    {#each writes as write, index (index)}
      <WriteRow {write} asked={text} current={write === chosen} onclick={() => go(write.cursor)} />
    {:else}
      {#if answer.value}<p class="dim">
          {value ? 'None: it has been this since the start.' : 'None. Check the path in State.'}
        </p>{/if}
    {/each}
    {#if answer.value?.more}<button class="line dim small" onclick={() => (wanted *= 4)}>Earlier writes…</button>{/if}
  </Section>
{:else if asked && session.playable}
  <DerivedWhy path={asked} at={inspection.whyAt} />
{:else}
  <Empty title="Why is a value what it is?">
    Click one in Changes, in State or in the game to reach the effect that wrote it.
  </Empty>
{/if}

<style>
  .ask {
    padding-top: 6px;
  }
  .to-code {
    color: var(--accent);
    overflow-wrap: anywhere;
  }
  .subject {
    padding: 8px 14px 0;
  }
  .subject .row {
    gap: 0;
  }
</style>
