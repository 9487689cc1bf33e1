<script lang="ts">
  import type { Problem, SourceLocation } from '../../src/server/api.ts';
  import { useSession } from '../state/context.ts';
  import { problemIn } from '../state/problems.ts';
  import ProblemBox from './ProblemBox.svelte';

  let { at, height }: { at: SourceLocation; height: string } = $props();
  const session = useSession();
  const { api } = session.workspace;
  let unopened = $state.raw<Problem>();
  const source = session.ask(
    'source',
    () => [at],
    () => session.info.game?.problem,
  );
  const excerpt = $derived(source.value);

  function showLine(line: HTMLElement): void {
    void excerpt;
    line.closest('pre')!.scrollTop = line.offsetTop - 3;
  }
</script>

{#if excerpt}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <pre
    style:max-height={height}
    style:--gutter="{String(excerpt.firstLine + excerpt.lines.length).length + 2}ch"
    tabindex="0"><code
      >{#each excerpt.lines as text, index (index)}{const number = $derived(excerpt.firstLine + index)}<span
          class={{ marked: number === excerpt.line }}
          data-line={number}
          {@attach number === excerpt.line && showLine}>{text}</span
        >{/each}</code
    ></pre>
{:else}
  <ProblemBox problem={source.problem} brief />
{/if}
<div class="row">
  <span class="grow clip dim mono">{at.file}:{at.line}</span>
  <button class="quiet" onclick={async () => (unopened = await problemIn(() => api.openInEditor(at)))}>
    Open in editor ↗
  </button>
</div>
<ProblemBox problem={unopened} brief />

<style>
  pre {
    position: relative;
    margin-bottom: 4px;
    padding: 6px 0;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--card);
    tab-size: 2;
  }
  code {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    font-size: 11.5px;
  }
  /* Long lines wrap, as the pane is narrow and a fault is as often at the end of one. */
  code span {
    padding-left: calc(var(--gutter) + 3ch);
    text-indent: calc(-1 * var(--gutter) - 3ch);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  code span::before {
    content: attr(data-line);
    display: inline-block;
    width: var(--gutter);
    padding-right: 1ch;
    color: var(--dim);
    text-align: right;
    text-indent: 0;
  }
  .marked {
    background: var(--selected);
  }
</style>
