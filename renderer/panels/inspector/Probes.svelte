<!-- @component Watches and breakpoints. -->
<script lang="ts">
  import { formatPath } from '../../../src/values/path.ts';
  import { parsePath } from '../../../src/values/parse-path.ts';
  import { useSession } from '../../state/context.ts';
  import { breakpointText } from '../../state/probes.svelte.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import AddField from '../../widgets/AddField.svelte';
  import Section from '../../widgets/Section.svelte';
  import WatchRows from './WatchRows.svelte';

  const session = useSession();
  const { probes, selection } = session;
  const { api } = session.workspace;

  function addWatch(text: string): void {
    const path = formatPath(parsePath(text));
    if (!probes.watches.includes(path)) probes.toggleWatch(path);
  }

  /** Text that starts with a field of the state is a path or a condition on one. Anything else is a filter. */
  async function addBreakpoint(text: string): Promise<void> {
    const field = /^[^.[\s<>=!~]+(?=$|[.[\s<>=!~])/.exec(text)?.[0] ?? '';
    // Text that is no path at all is refused here. It is then read as a filter, which gives its own reason.
    const found = await api.watch(session.branch.id, selection.cursor, field).catch(() => undefined);
    const isPath = field !== '' && Boolean(found?.total);
    const hint = await api.checkFilter(
      isPath ? `changed:${text.replace(/\s*([<>=!~]+)\s*/, '$1')}` : text,
      session.branch.id,
    );
    probes.addBreakpoint(isPath ? { path: text } : { filter: text });
    if (hint) session.workspace.note = hint;
  }
</script>

{#if session.branch.hasState}
  <Section name="Watches">
    {#each probes.watches as path (path)}<WatchRows {path} />{/each}
    <AddField label="Add a watch" placeholder="A path in the state" submit={addWatch} />
  </Section>
{/if}
<Section name="Breakpoints">
  {#snippet aside()}
    {#if probes.breakpoints.length > 0}
      <ActionButton action="continue-back" class="quiet">‹ Run back</ActionButton>
      <ActionButton action="continue" class="quiet">Run on ›</ActionButton>
    {/if}
  {/snippet}
  {#each probes.breakpoints as breakpoint (breakpointText(breakpoint))}
    {const text = $derived(breakpointText(breakpoint))}
    <div class="line">
      <span class="mono grow clip">{text}</span>
      <button
        class="quiet"
        aria-label="Remove the breakpoint {text}"
        onclick={() => probes.removeBreakpoint(breakpoint)}
      >
        ✕
      </button>
    </div>
  {/each}
  <AddField label="Add a breakpoint" placeholder="A path, path < 5, or a filter" submit={addBreakpoint} />
</Section>
