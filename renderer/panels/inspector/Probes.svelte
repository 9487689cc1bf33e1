<!-- @component Watches and breakpoints. -->
<script lang="ts">
  import { formatPath } from '../../../src/values/path.ts';
  import { parsePath } from '../../../src/values/parse-path.ts';
  import { useSession } from '../../state/context.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import AddField from '../../widgets/AddField.svelte';
  import Section from '../../widgets/Section.svelte';
  import BreakpointRow from './BreakpointRow.svelte';
  import WatchRows from './WatchRows.svelte';

  const session = useSession();
  const { probes, workspace } = session;

  async function addBreakpoint(text: string): Promise<void> {
    await workspace.api.checkBreakpoint(session.branch.id, text);
    probes.add('breakpoints', text);
  }
</script>

{#if session.branch.hasState}
  <Section name="Watches">
    {#each probes.watches as path (path)}<WatchRows {path} />{/each}
    <AddField
      label="Add a watch"
      placeholder="A path in the state"
      submit={(text) => probes.add('watches', formatPath(parsePath(text)))}
    />
  </Section>
{/if}
<Section name="Breakpoints">
  {#snippet aside()}
    {#if probes.breakpoints.length > 0}
      <span class="row runs">
        <ActionButton action="continue-back" class="quiet">‹ Run back</ActionButton>
        <ActionButton action="continue" class="quiet">Run on ›</ActionButton>
      </span>
    {/if}
  {/snippet}
  {#each probes.breakpoints as text (text)}<BreakpointRow {text} />{/each}
  <AddField label="Add a breakpoint" placeholder="A path, hp < 5 or a filter" submit={addBreakpoint} />
</Section>

<style>
  .runs {
    gap: 2px;
    margin-left: auto;
  }
</style>
