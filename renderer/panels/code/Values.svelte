<!-- @component What stands beside a line: which pass is on show, and its values. One from the state leads to its Why. -->
<script lang="ts">
  import type { Pass } from '../../state/code/shown-runs.ts';
  import { useSession } from '../../state/context.ts';
  import { figure } from '../../state/words.ts';
  import { pathText, type Chip } from './chips.ts';

  let { chips, passes, tabindex }: { chips: Chip[]; passes: Pass[]; tabindex: number } = $props();
  const FIRST = 6;
  const session = useSession();
  const { code } = session;
  let all = $derived((void code.shown, false));
  // What a line ended with matters more than the last of its many reads.
  const isCut = $derived(!all && chips.length > FIRST + 1);
</script>

{#snippet words({ label, text, path }: Chip)}
  <span class="label">{label}</span>{text === undefined ? '' : ` ${text}`}{#if path}&nbsp;<span class="label path">
      {path}
    </span>{/if}
{/snippet}

{#snippet chip(each: Chip)}
  {#if each.place}
    <button
      class={['chip', each.tone, { plain: !each.path }]}
      {tabindex}
      title="Why was {pathText(each.place)} this?"
      onclick={() => session.explainPlace(each.place!)}
    >
      {@render words(each)}
    </button>
  {:else}
    <span class={['chip', each.tone]}>{@render words(each)}</span>
  {/if}
{/snippet}

{#each passes as { kind, starts, index, total, before }, key (key)}
  {#snippet arrow(way: 1 | -1)}
    <button
      {tabindex}
      aria-label="{way > 0 ? 'Next' : 'Previous'} {kind}"
      disabled={starts[index + way] === undefined}
      onclick={() => code.goTo(starts[index + way])}
    >
      {way > 0 ? '›' : '‹'}
    </button>
  {/snippet}
  <span class="chip pass">
    {@render arrow(-1)}{kind}
    {figure(before + index + 1)} of {figure(total)}{kind === 'call' && code.call?.cut ? '+' : ''}{@render arrow(1)}
  </span>
{/each}
{#each isCut ? chips.slice(0, FIRST - 2) : chips as each, index (index)}{@render chip(each)}{/each}
{#if isCut}
  <button class="chip" {tabindex} onclick={() => (all = true)}>{chips.length - FIRST} more…</button>
  {#each chips.slice(-2) as each, index (index)}{@render chip(each)}{/each}
{/if}

<style>
  .chip {
    display: inline-block;
    max-width: 100%;
    margin: 1px 4px 1px 0;
    padding: 0 5px;
    border-radius: 4px;
    background: var(--chip);
    font-size: 10.5px;
    line-height: 17px;
    overflow-wrap: anywhere;
    text-indent: 0;
    vertical-align: top;
  }
  .label {
    color: var(--dim);
  }
  .path,
  .plain .label {
    color: var(--accent);
    text-decoration: underline dotted;
    text-underline-offset: 2px;
  }
  button.chip:hover .label {
    text-decoration-style: solid;
  }
  .good {
    background: var(--good-ground);
  }
  .bad {
    background: var(--bad-ground);
  }
  .warn {
    background: var(--warn-ground);
  }
  :is(.good, .bad, .warn).chip .label {
    color: inherit;
  }
  .pass {
    padding: 0;
    white-space: nowrap;
  }
  .pass button {
    width: 18px;
    color: var(--accent);
    text-align: center;
  }
</style>
