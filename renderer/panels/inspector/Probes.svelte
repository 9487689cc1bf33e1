<!-- @component Watches and breakpoints. -->
<script lang="ts">
  import type { Outcome } from '../../../src/server/api.ts';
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
  const { server } = session.workspace;

  function addWatch(text: string): Outcome {
    const path = formatPath(parsePath(text));
    if (!probes.watches.includes(path)) probes.toggleWatch(path);
    return { ok: true, value: undefined };
  }

  /** Text that starts with a field of the state is a path or a condition on one. Anything else is a filter. */
  async function addBreakpoint(text: string): Promise<Outcome<unknown>> {
    const field = /^[^.[\s<>=!~]+(?=$|[.[\s<>=!~])/.exec(text)?.[0] ?? '';
    const found = await server.watch(session.branch.id, selection.cursor, field);
    const isPath = field !== '' && found.ok && found.value.total > 0;
    const checked = await server.checkFilter(
      isPath ? `changed:${text.replace(/\s*([<>=!~]+)\s*/, '$1')}` : text,
      session.branch.id,
    );
    if (checked.ok) probes.addBreakpoint(isPath ? { path: text } : { filter: text });
    if (checked.ok && checked.value) session.workspace.note = checked.value;
    return checked;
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
