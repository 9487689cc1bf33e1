<!-- @component Makes a line a breakpoint, and edits its condition. -->
<script lang="ts">
  import type { Problem, SourceLocation } from '../../../src/server/api.ts';
  import { useSession } from '../../state/context.ts';
  import { problemIn } from '../../state/problems.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  let { at }: { at: SourceLocation } = $props();
  const session = useSession();
  const { lineBreakpoints } = session;
  const breakpoint = $derived(lineBreakpoints.on(at));
  const condition = $derived(breakpoint?.condition ?? '');
  let typed = $derived(condition);
  let problem = $state.raw<Problem>();
  // A refusal is about one line of one version of the code.
  $effect(() => {
    void [at, session.version];
    problem = undefined;
  });

  async function save(): Promise<void> {
    const { file, line } = at;
    if (typed.trim() === condition) return;
    problem = await problemIn(() => lineBreakpoints.set({ file, line, condition: typed.trim() }));
  }
</script>

<form onsubmit={(event) => (event.preventDefault(), save())}>
  <div class="row">
    <label class="row small">
      <input type="checkbox" checked={breakpoint !== undefined} onchange={() => lineBreakpoints.toggle(at)} />
      Breakpoint
    </label>
    <input
      class="grow mono"
      aria-label="Condition"
      aria-invalid={problem !== undefined}
      placeholder="Only if this is true"
      spellcheck="false"
      bind:value={typed}
      oninput={() => (problem = undefined)}
      onblur={save}
    />
    <ActionButton action="continue-back" class="quiet" aria-label="Run back to a breakpoint">‹</ActionButton>
    <ActionButton action="continue" class="quiet" aria-label="Run to the next breakpoint">›</ActionButton>
  </div>
  <ProblemBox {problem} brief />
</form>

<style>
  form {
    padding: 4px 4px 4px 10px;
    border-top: 1px solid var(--line);
    font-family: var(--sans);
  }
  label {
    flex: none;
    gap: 5px;
    min-width: 135px;
  }
  [type='checkbox'] {
    margin: 0;
  }
  .mono {
    padding-block: 1px;
  }
  form :global(.quiet + .quiet) {
    margin-left: -8px;
  }
</style>
