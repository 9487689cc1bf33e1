<!-- @component A problem, if there is one. The message of a bug of ours has its stack, so that is never brief. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Problem } from '../../src/server/api.ts';
  import { equal } from '../../src/values/equal.ts';
  import SourceLink from './SourceLink.svelte';

  interface Props {
    problem: Problem | undefined;
    note?: string;
    /** Shows a mistake as one line, as suits a field that is being typed in. */
    brief?: boolean;
    children?: Snippet;
  }
  let { problem, note, brief = false, children }: Props = $props();
  const links = $derived((problem?.chain ?? []).map(({ kind, name }) => `${kind} ${name}`));
  const route = $derived((links.length > 8 ? [...links.slice(0, 4), '…', ...links.slice(-3)] : links).join(' → '));

  /** A function that calls itself from one line is listed once. */
  function folded(stack: NonNullable<Problem['stack']>) {
    const firsts = [...stack.keys()].filter((index) => !equal(stack[index], stack[index - 1]));
    return firsts.map((index) => ({ ...stack[index]!, repeats: equal(stack[index], stack[index + 1]) }));
  }
</script>

{#if problem && brief && problem.code !== 'INTERNAL'}
  <p class="warn small wrap" role="alert">{problem.message}</p>
{:else if problem}
  {const { code, message, file, line, stack } = $derived(problem)}
  {const frames = $derived(stack && stack.length > 1 ? folded(stack) : [])}
  <div class="problem" role="alert">
    <div class="grow">
      <p class="wrap">
        {#if code !== 'BAD_INPUT'}<strong class="bad mono">{code}</strong>{/if}
        {message}
        {#if file && (file !== frames[0]?.file || line !== frames[0].line)}<SourceLink
            at={{ file, line: line ?? 1 }}
            whole
          />{/if}
      </p>
      {#if route}<p class="dim small">{route}</p>{/if}
      {#if frames.length > 0}
        <ol class="stack small" aria-label="Stack">
          {#each frames as frame, i (i)}
            <li>
              {#if frame.name}<span class="mono wrap">{frame.name}</span>{/if}
              <SourceLink at={frame} whole />
              {#if frame.repeats}<span class="dim">(calls itself)</span>{/if}
            </li>
          {/each}
        </ol>
      {/if}
      {#if note}<p class="dim small">{note}</p>{/if}
    </div>
    {@render children?.()}
  </div>
{/if}

<style>
  .problem {
    display: flex;
    flex: none;
    align-items: baseline;
    gap: 10px;
    max-height: 30vh;
    padding: 7px 14px 7px 11px;
    overflow: auto;
    border-left: 3px solid var(--bad);
    background: var(--bad-ground);
  }
  .stack {
    display: flex;
    flex-wrap: wrap;
    gap: 0 6px;
    margin: 2px 0;
    padding: 0;
    list-style: none;
  }
  .stack li + li::before {
    color: var(--dim);
    content: 'called by ';
  }
  strong {
    font-weight: 650;
  }
</style>
