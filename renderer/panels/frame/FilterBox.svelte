<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  const session = useSession();
  const { filter, workspace } = session;
  const domain = $derived(session.branch.domains[0]);
  let input: HTMLInputElement;
  workspace.actions.provide({ search: { run: () => (input.focus(), input.select()) } });

  function onkeydown({ key, shiftKey }: KeyboardEvent): void {
    if (key === 'Enter') void filter.goToMatch(shiftKey ? -1 : 1);
    if (key === 'Escape') input.blur();
  }
</script>

<div class="box">
  <input
    type="search"
    aria-label="Filter"
    aria-invalid={filter.hint !== undefined}
    placeholder="Filter: {domain ? `domain:${domain} ` : ''}turn>5"
    title="Enter goes to the next match, and Shift Enter to the one before"
    spellcheck="false"
    bind:this={input}
    bind:value={filter.text}
    {onkeydown}
  />
  {#if filter.hint}<div class="hint floating">
      <ProblemBox problem={filter.hint} brief />{#if filter.kept}<p class="dim small wrap">
          Still filtering by <code>{filter.kept}</code>
        </p>{/if}
    </div>{/if}
</div>

<style>
  .box {
    position: relative;
    flex: 0 1 240px;
    min-width: 100px;
  }
  input {
    width: 100%;
    height: 27px;
    text-overflow: ellipsis;
  }
  .hint {
    position: absolute;
    top: 32px;
    right: 0;
    width: max-content;
    max-width: 380px;
    padding: 6px 10px;
  }
</style>
